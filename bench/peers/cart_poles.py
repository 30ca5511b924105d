"""Measures cart-pole steps for a second of CPU: orrery.Worlds beside pymunk, each on its defaults.

In a step each cart gets a force from the same NumPy controller, its world runs a tick of 1/60 s, and the states are
read into an array. Worlds gives all 12 numbers of the two bodies. The controller needs 4, and pymunk pays for each that
is read, so it is measured with both. The engines take turns.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
import pymunk

import orrery

SCENE = Path(__file__).parents[2] / "examples/python/cart_pole.jsonl"
NEEDED = np.array([0, 2, 10, 11])  # The cart's x and vx, and the pole's angle and spin.
GAINS = np.array([0.1, 0.3, -3, -1])


def on_orrery(count):
    worlds = orrery.Worlds(count, SCENE, observe=["cart", "pole"], act=[("cart", "force.x")])
    return lambda forces: worlds.step(forces[:, None]).reshape(count, -1)[:, NEEDED]


def add_cart_pole(space, y):
    cart, pole = pymunk.Body(1, pymunk.moment_for_box(1, (0.5, 0.3))), pymunk.Body(0.1, 0.1 / 12)
    cart.position, pole.position = (0, y), (0, y + 0.5)
    track = pymunk.GrooveJoint(space.static_body, cart, (-100, y), (100, y), (0, 0))
    hinge = pymunk.PivotJoint(cart, pole, (0, y))
    hinge.collide_bodies = False
    boxes = pymunk.Poly.create_box(cart, (0.5, 0.3)), pymunk.Poly.create_box(pole, (0.05, 1))
    space.add(cart, pole, *boxes, track, hinge)
    return cart, pole


def read_all(pairs):
    states = [(*body.position, *body.velocity, body.angle, body.angular_velocity) for pair in pairs for body in pair]
    return np.array(states).reshape(len(pairs), -1)[:, NEEDED]


def read_needed(pairs):
    return np.array([(cart.position.x, cart.velocity.x, pole.angle, pole.angular_velocity) for cart, pole in pairs])


def on_pymunk(count, space_count, read):
    spaces = [pymunk.Space() for _ in range(space_count)]
    for space in spaces:
        space.gravity = (0, -9.8)
    pairs = [add_cart_pole(spaces[i % space_count], 3 * (i // space_count)) for i in range(count)]

    def step(forces):
        for (cart, _), force in zip(pairs, forces.tolist()):
            cart.force = (force, 0)
        for space in spaces:
            space.step(1 / 60)
        return read(pairs)

    return step


def steps_per_second(step, count, steps):
    forces = np.linspace(-10, 10, count)
    began = time.process_time()
    for _ in range(steps):
        states = step(forces)
        forces = np.where(states @ GAINS > 0, 10.0, -10.0)
    spent = time.process_time() - began
    assert abs(states[:, 2]).max() < 0.2, "a pole has fallen"
    return count * steps / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=64, help="cart-poles (64)")
    parser.add_argument("--steps", type=int, default=500, help="steps of each in a run (500)")
    parser.add_argument("--runs", type=int, default=9, help="runs, of which the median is shown (9)")
    options = parser.parse_args()
    count = options.count
    engines = {
        "orrery.Worlds": lambda: on_orrery(count),
        "pymunk, a space each, 12 numbers": lambda: on_pymunk(count, count, read_all),
        "pymunk, a space each, 4 numbers": lambda: on_pymunk(count, count, read_needed),
        "pymunk, one space, 4 numbers": lambda: on_pymunk(count, 1, read_needed),
    }
    runs = [[steps_per_second(make(), count, options.steps) for make in engines.values()] for _ in range(options.runs)]
    print(f"{'with pymunk ' + pymunk.version:34} {'steps/s':>9} {'Orrery over it':>15}")
    for i, name in enumerate(engines):
        speed, ratio = statistics.median(run[i] for run in runs), statistics.median(run[0] / run[i] for run in runs)
        print(f"{name:34} {speed:9,.0f} {ratio:15.2f}")


if __name__ == "__main__":
    main()
