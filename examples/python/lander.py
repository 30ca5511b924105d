"""A lunar lander as a Gymnasium environment, OrreryLander-v0. Run it to see a pilot land 64 of them."""

from pathlib import Path

import numpy as np
from environments import mean_return, register
from gymnasium import spaces

WEIGHT, THRUST_MAX, TORQUE_MAX = 162.0, 400.0, 120.0
STANDING_HEIGHT, PAD_HALF_WIDTH = 1.0, 2.0
CRASH_SPEED, LANDED_SPEED = 1.5, 0.05


class Lander:
    """An observation is x, y, vx, vy, angle and spin. An action is the throttle and the torque, each from -1 to 1.

    Coming nearer to rest on the pad earns a little. Standing there earns 100. Hitting the ground hard, tipping over or
    flying away costs 100.
    """

    scene = Path(__file__).with_suffix(".jsonl")
    observe = ["lander"]
    act = [("lander", "force.x"), ("lander", "force.y"), ("lander", "torque")]
    steps = 900

    def __init__(self):
        self.limits = np.array([25, 25, 50, 50, np.pi, 50], dtype=np.float32)
        self.observation_space = spaces.Box(-self.limits, self.limits)
        self.action_space = spaces.Box(-1, 1, (2,))

    def start(self, random, count):
        return random.uniform([-4, 9, -1, -1, -0.2, -0.2], [4, 11, 1, 0, 0.2, 0.2], (count, 1, 6))

    def control(self, actions, states):
        throttle, torque = actions.clip(-1, 1).T
        thrust, angle = THRUST_MAX * (throttle + 1) / 2, states[:, 0, 4]
        return np.stack([-thrust * np.sin(angle), thrust * np.cos(angle), TORQUE_MAX * torque], axis=1)

    def view(self, states):
        return states[:, 0].astype(np.float32).clip(-self.limits, self.limits)

    def judge(self, before, after):
        x, y, vx, vy, angle, spin = after[:, 0].T
        jolt = np.linalg.norm(after[:, 0, 2:4] - before[:, 0, 2:4], axis=1)  # Only the ground changes a speed so fast.
        lost = (jolt > CRASH_SPEED) | (abs(angle) > 1) | (abs(x) > 18) | (y > 20)
        at_rest = (np.hypot(vx, vy) < LANDED_SPEED) & (abs(spin) < LANDED_SPEED)
        landed = ~lost & at_rest & (abs(x) < PAD_HALF_WIDTH) & (y < STANDING_HEIGHT + 0.02)
        return distance(before) - distance(after) + 100.0 * landed - 100.0 * lost, landed | lost


def distance(states):
    """Tells how far each lander is from standing still in the middle of the pad."""
    x, y, vx, vy, angle, _ = states[:, 0].T
    return np.hypot(x, y - STANDING_HEIGHT) + np.hypot(vx, vy) + abs(angle)


def pilot(observations):
    """Leans towards the pad, sinks once it is above it, and cuts the engine on the ground."""
    x, y, vx, vy, angle, spin = observations.T
    height = y - STANDING_HEIGHT
    lean = (0.2 * x + 0.6 * vx).clip(-0.4, 0.4)
    climb = 0.4 * (abs(x) - height) - 0.2
    thrust = np.where(height < 0.02, 0, WEIGHT + 200 * (climb.clip(-1.5, 1) - vy))
    return np.stack([2 * thrust / THRUST_MAX - 1, 4 * (lean - angle) - 2 * spin], axis=1).clip(-1, 1)


register("OrreryLander-v0", Lander)

if __name__ == "__main__":
    print(f"mean return: {mean_return('OrreryLander-v0', pilot):.1f}")
