"""Makes Gymnasium environments of a task on orrery.Worlds. cart_pole.py and lander.py each define such a task.

A task has a `scene`, `observe` and `act` for Worlds; the spaces of one world; a limit of `steps`; and these functions,
each of which takes and gives arrays with a row for each world:

    start(random, count)      the states in which episodes begin
    control(actions, states)  the columns of `act`
    view(states)              the observations
    judge(before, after)      the rewards, and whether each episode has ended
"""

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

import orrery


class Many(VectorEnv):
    """All the worlds move in one call into C. One whose episode has ended begins the next in the following step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(self, task, num_envs=1, threads=1, max_episode_steps=None):
        self.task, self.num_envs = task(), num_envs
        self.max_episode_steps = max_episode_steps or task.steps
        self.single_observation_space = self.task.observation_space
        self.single_action_space = self.task.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.worlds = orrery.Worlds(num_envs, task.scene, observe=task.observe, act=task.act, threads=threads)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.states = self.worlds.reset(states=self.task.start(self.np_random, self.num_envs))
        self.steps = np.zeros(self.num_envs, dtype=int)
        self.ended = np.zeros(self.num_envs, dtype=bool)
        return self.task.view(self.states), {}

    def step(self, actions):
        before, restarting = self.states, self.ended
        self.states = self.worlds.step(self.task.control(np.asarray(actions), before))
        rewards, terminated = self.task.judge(before, self.states)
        self.steps += 1
        if restarting.any():
            self.states = self.worlds.reset(restarting, self.task.start(self.np_random, self.num_envs))
            self.steps[restarting], rewards[restarting], terminated[restarting] = 0, 0, False
        truncated = self.steps >= self.max_episode_steps
        self.ended = terminated | truncated
        return self.task.view(self.states), rewards, terminated, truncated, {}

    def close_extras(self, **kwargs):
        self.worlds.close()


class One(gymnasium.Env):
    """The same task in a single world."""

    def __init__(self, task):
        self.task = task()
        self.observation_space, self.action_space = self.task.observation_space, self.task.action_space
        self.worlds = orrery.Worlds(1, task.scene, observe=task.observe, act=task.act)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.states = self.worlds.reset(states=self.task.start(self.np_random, 1))
        return self.task.view(self.states)[0], {}

    def step(self, action):
        before = self.states
        self.states = self.worlds.step(self.task.control(np.asarray([action]), before))
        rewards, terminated = self.task.judge(before, self.states)
        return self.task.view(self.states)[0], float(rewards[0]), bool(terminated[0]), False, {}

    def close(self):
        self.worlds.close()


def register(name, task):
    """Lets gymnasium.make and gymnasium.make_vec find the task by this name."""
    gymnasium.register(name, One, vector_entry_point=Many, max_episode_steps=task.steps, kwargs={"task": task})


def mean_return(name, policy, count=64):
    """Plays one episode in each of so many worlds."""
    envs = gymnasium.make_vec(name, count)
    observations, _ = envs.reset(seed=0)
    returns, playing = np.zeros(count), np.ones(count, dtype=bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations))
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    envs.close()
    return returns.mean()
