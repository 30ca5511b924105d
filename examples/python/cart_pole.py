"""The cart-pole as a Gymnasium environment, OrreryCartPole-v0. Run it to see a controller balance 64 poles."""

from pathlib import Path

import numpy as np
from environments import mean_return, register
from gymnasium import spaces

FORCE = 10.0
HALF_LENGTH = 0.5
X_MAX, THETA_MAX = 2.4, np.radians(12)


class CartPole:
    """An observation is the cart's place and speed, and the pole's lean to the right and its rate.

    The action 0 pushes left, and 1 right. Each step earns 1, until the pole leans too far or the cart leaves the track.
    """

    scene = Path(__file__).with_suffix(".jsonl")
    observe = ["cart", "pole"]
    act = [("cart", "force.x")]
    steps = 500

    def __init__(self):
        self.limits = np.array([2 * X_MAX, 50, np.pi, 50], dtype=np.float32)
        self.observation_space = spaces.Box(-self.limits, self.limits)
        self.action_space = spaces.Discrete(2)

    def start(self, random, count):
        x, speed, theta, rate = random.uniform(-0.05, 0.05, (count, 4)).T
        across, up, zero = HALF_LENGTH * np.sin(theta), HALF_LENGTH * np.cos(theta), np.zeros(count)
        cart = [x, zero, speed, zero, zero, zero]
        pole = [x + across, up, speed + up * rate, -across * rate, -theta, -rate]
        return np.array([cart, pole]).transpose(2, 0, 1)

    def control(self, actions, states):
        return np.where(actions == 1, FORCE, -FORCE)[:, None]

    def view(self, states):
        cart, pole = states[:, 0], states[:, 1]
        observations = np.stack([cart[:, 0], cart[:, 2], -pole[:, 4], -pole[:, 5]], axis=1)
        return observations.astype(np.float32).clip(-self.limits, self.limits)

    def judge(self, before, after):
        return np.ones(len(after)), (abs(after[:, 0, 0]) > X_MAX) | (abs(after[:, 1, 4]) > THETA_MAX)


def balance(observations):
    return (observations @ [0.1, 0.3, 3, 1] > 0).astype(int)


register("OrreryCartPole-v0", CartPole)

if __name__ == "__main__":
    print(f"mean return: {mean_return('OrreryCartPole-v0', balance):.1f}")
