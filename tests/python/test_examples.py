"""The programs in examples/python, and the benchmark. They need Gymnasium, Matplotlib and pymunk."""

import importlib
import re
import runpy
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import ROOT

EXAMPLES = ROOT / "examples/python"
sys.path.insert(0, str(EXAMPLES))
cart_pole, lander, environments = map(importlib.import_module, ["cart_pole", "lander", "environments"])

each_environment = pytest.mark.parametrize("name", ["OrreryCartPole-v0", "OrreryLander-v0"])


def output_of(path, arguments, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [str(path), *map(str, arguments)])
    runpy.run_path(str(path), run_name="__main__")
    return capsys.readouterr().out


@each_environment
def test_gymnasium_accepts_the_environment(name):
    check_env(gymnasium.make(name).unwrapped)


@each_environment
def test_the_vector_environment_does_what_gymnasium_makes_of_the_single_one(name):
    ours, theirs = gymnasium.make_vec(name, 1), gymnasium.make_vec(name, 1, vectorization_mode="sync")
    assert isinstance(ours, environments.Many)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    ours.action_space.seed(3)
    endings = 0
    for _ in range(400):
        actions = ours.action_space.sample()
        result = ours.step(actions)
        np.testing.assert_equal(result, theirs.step(actions))
        endings += result[2][0]
    assert endings > 0


@each_environment
def test_many_environments_keep_to_their_spaces_and_end_their_episodes_in_time(name):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(name, 16, max_episode_steps=20))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    for _ in range(42):
        assert envs.step(envs.action_space.sample())[0] in envs.observation_space
    assert len(envs.length_queue) >= 32 and max(envs.length_queue) == 20


def test_the_controllers_succeed_where_doing_one_thing_fails():
    assert environments.mean_return("OrreryCartPole-v0", cart_pole.balance, 16) == 500
    assert environments.mean_return("OrreryCartPole-v0", lambda _: np.ones(16), 16) < 15
    assert environments.mean_return("OrreryLander-v0", lander.pilot, 16) > 100
    assert environments.mean_return("OrreryLander-v0", lambda _: np.tile([-1.0, 0], (16, 1)), 16) < -80


def test_the_trajectory_is_plotted_and_rises_as_a_thrown_ball_does(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MPLBACKEND", "agg")
    output = output_of(EXAMPLES / "trajectory.py", [tmp_path / "path.png"], monkeypatch, capsys)
    in_vacuum, in_air = map(float, re.findall(r"rises to (\S+) m", output))
    assert in_air < in_vacuum == pytest.approx(0.5 + 9**2 / (2 * 9.81), rel=0.01)
    assert (tmp_path / "path.png").read_bytes().startswith(b"\x89PNG")


def test_the_benchmark_balances_the_poles_of_both_engines(monkeypatch, capsys):
    arguments = ["--count", 4, "--steps", 100, "--runs", 1]
    output = output_of(ROOT / "bench/peers/cart_poles.py", arguments, monkeypatch, capsys)
    assert [line.split()[0] for line in output.splitlines()[1:]] == ["orrery.Worlds"] + 3 * ["pymunk,"]
