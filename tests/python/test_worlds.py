"""Many worlds in one call."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import CART_POLE, PATIENCE_S, hash_of, refused

import orrery

GADGETS = [
    {"cmd": "configure", "bounds": {"min": [-20, 0], "max": [20, 20]}},
    {"cmd": "add", "name": "ball", "pos": [0, 5], "force": [0, 3]},
    {"cmd": "add", "name": "ann", "shape": "capsule", "character": True, "pos": [-8, 1]},
    {"cmd": "add", "name": "paddle", "shape": "box", "type": "kinematic", "pos": [8, 5], "vel": [0.5, 0.25]},
    {"cmd": "add", "name": "arm", "shape": "box", "pos": [4, 10]},
    {"cmd": "link", "name": "joint", "kind": "hinge", "a": 4, "anchor": [4, 11], "max_motor_force": 50, "frequency": 2},
    {"cmd": "add", "name": "rock", "type": "static", "pos": [15, 15]},
]

# Each action, and the command that it stands for.
ACTIONS = {
    ("ball", "force.x"): lambda world, v: world.force(body="ball", force=(v, 3)),
    ("ball", "force.y"): lambda world, v: world.force(body="ball", force=(0, v)),
    ("ball", "torque"): lambda world, v: world.force(body="ball", torque=v),
    ("ball", "impulse.x"): lambda world, v: world.push(body="ball", impulse=(v, 0)),
    ("ball", "impulse.y"): lambda world, v: world.push(body="ball", impulse=(0, v)),
    (1, "angular"): lambda world, v: world.push(body="ball", angular=v),
    ("ann", "speed"): lambda world, v: world.drive(body="ann", speed=v),
    ("ann", "jump"): lambda world, v: world.drive(body="ann", jump=v),
    ("paddle", "vel.x"): lambda world, v: world.set(body="paddle", vel=(v, None)),
    ("paddle", "vel.y"): lambda world, v: world.set(body="paddle", vel=(None, v)),
    ("paddle", "spin"): lambda world, v: world.set(body="paddle", spin=v),
    ("joint", "motor_speed"): lambda world, v: world.set(link="joint", motor_speed=v),
    (1, "target"): lambda world, v: world.set(link="joint", target=v),
}


def cart_poles(count, **options):
    return orrery.Worlds(count, CART_POLE, observe=["cart", "pole"], act=[("cart", "force.x")], **options)


def hashes(worlds):
    return [hash_of(worlds.world(i)) for i in range(len(worlds))]


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action[1])
def test_an_action_is_its_command_bit_for_bit(action):
    worlds, world = orrery.Worlds(2, GADGETS, observe=["arm", "ball"], act=[action]), orrery.World(GADGETS)
    for value in (0.7, 1.3, 0.1, 2):
        states = worlds.step([[0], [value]], ticks=20)
        ACTIONS[action](world, value)
        reply = world.step(ticks=20, observe=["arm", "ball"])
    assert hashes(worlds)[0] != hashes(worlds)[1] == reply["hash"]
    for state, body in zip(states[1], reply["bodies"]):
        assert list(state) == [*body["pos"], *np.float32([*body["vel"], body["angle"], body["spin"]])]


def textbook(state, force):
    """Gives the rates of x, its speed, the lean and its rate, as in Barto, Sutton and Anderson (1983)."""
    _, speed, theta, rate = state
    gravity, pole_mass, mass, half_length = 9.8, 0.1, 1.1, 0.5
    sin, cos = np.sin(theta), np.cos(theta)
    push = (force + pole_mass * half_length * rate**2 * sin) / mass
    turning = (gravity * sin - cos * push) / (half_length * (4 / 3 - pole_mass * cos**2 / mass))
    return np.array([speed, push - pole_mass * half_length * turning * cos / mass, rate, turning])


def runge_kutta(state, force, h):
    a = textbook(state, force)
    b = textbook(state + h / 2 * a, force)
    c = textbook(state + h / 2 * b, force)
    return state + h / 6 * (a + 2 * b + 2 * c + textbook(state + h * c, force))


def test_cart_poles_follow_the_textbook_equations_within_one_percent():
    worlds, forces = cart_poles(64), np.linspace(-10, 10, 64)
    expected, actual = [np.zeros((4, 64))], [np.zeros((4, 64))]
    for _ in range(60):
        cart, pole = worlds.step(forces[:, None]).transpose(1, 2, 0)
        actual.append([cart[0], cart[2], -np.unwrap([-actual[-1][2], pole[4]], axis=0)[1], -pole[5]])
        expected.append(runge_kutta(runge_kutta(expected[-1], forces, 1 / 120), forces, 1 / 120))
    errors = abs(np.array(actual) - expected).max(axis=0) / abs(np.array(expected)).max(axis=0)
    assert errors.max() < 0.01


def test_any_number_of_threads_gives_the_same_bits():
    def play(threads):
        worlds, random = cart_poles(600, threads=threads), np.random.default_rng(1)
        for _ in range(5):
            states = worlds.step(random.uniform(-10, 10, (600, 1)), ticks=2)
            worlds.reset(random.random(600) < 0.3, states[::-1])
        return worlds.step().tobytes()

    assert play(1) == play(2) == play(7)


def test_each_world_runs_its_own_rules_on_any_thread():
    scene = [
        {"cmd": "add", "name": "ball"},
        {
            "cmd": "rules",
            "source": """function on_tick()
                state.far = (state.far or 0) + world.get{ body = "ball" }.body.pos.x
                world.push{ body = "ball", impulse = { 0, math.random() } }
            end""",
        },
    ]
    worlds, world = orrery.Worlds(8, scene, act=[("ball", "impulse.x")], threads=3), orrery.World(scene)
    world.push(body="ball", impulse=(7, 0))
    world.step(ticks=10)
    for _ in range(2):
        worlds.step(np.arange(8)[:, None], ticks=10)
        assert (len(set(hashes(worlds))), worlds.world(-1).state()) == (8, world.state())
        assert hashes(worlds)[7] == hash_of(world)
        worlds.reset()


def test_a_body_that_is_gone_is_nan_and_its_name_may_pass_to_another():
    source = """function on_tick()
        if tick == 1 then world.remove{ body = "ball" } end
        if tick == 2 then world.add{ name = "ball", pos = { 9, 9 } } end
        if tick == 4 then error("broken") end
    end"""
    scene = [{"cmd": "add", "name": "ball"}, {"cmd": "rules", "source": source}]
    worlds = orrery.Worlds(1, scene, observe=["ball"], act=[("ball", "vel.x")])
    states = np.array([worlds.step([[6]])[0, 0] for _ in range(4)])
    assert np.isnan(states[1]).all()
    assert states[[0, 2, 3], 0] == pytest.approx([0.1, 9, 9.1])
    with pytest.warns(RuntimeWarning, match="world 0: rules:4: broken"):
        worlds.step()


def test_reset_takes_the_chosen_worlds_to_the_scene_or_to_their_states():
    worlds = cart_poles(3)
    start, fresh = worlds.step(ticks=0), hashes(worlds)[0]
    moved = worlds.step(np.ones((3, 1)), ticks=10)
    assert (worlds.reset([True, False, False]) == [start[0], moved[1], moved[2]]).all()
    wanted = np.array([np.full((2, 6), np.nan), moved[0] + [1, 0, 0, 0, 0, 0], np.full((2, 6), np.nan)])
    assert (worlds.reset([False, True, False], wanted) == [start[0], wanted[1], moved[2]]).all()
    assert [worlds.world(i).stats()["tick"] for i in range(3)] == [0, 0, 10]
    assert (worlds.reset() == start).all()
    assert hashes(worlds) == 3 * [fresh]


def test_arrays_of_any_real_type_and_layout_are_taken():
    expected = cart_poles(3).step(np.array([[0.0], [2], [4]]))
    wide = np.arange(6).reshape(3, 2)
    for actions in (wide[:, :1], wide.astype(">f4")[:, :1], np.asfortranarray(wide, np.uint8)[:, :1], [[0], [2], [4]]):
        assert (cart_poles(3).step(actions) == expected).all()
    assert (expected.shape, expected.dtype) == ((3, 2, 6), np.float64)


def test_bad_input_names_its_cause_and_changes_no_world():
    worlds = orrery.Worlds(3, GADGETS, observe=["ball"], act=[("ball", "force.x"), ("ball", "impulse.y")])
    states, before = worlds.step(np.ones((3, 2))), hashes(worlds)
    for error, cause, call in [
        (ValueError, r"actions must have the shape \(3, 2\), and has \(3,\)", lambda: worlds.step(np.ones(3))),
        (TypeError, "actions must hold real numbers", lambda: worlds.step(np.ones((3, 2), complex))),
        (TypeError, "actions must hold real numbers", lambda: worlds.step(3 * [["1", None]])),
        (ValueError, "ticks must be from 0", lambda: worlds.step(ticks=-1)),
        (TypeError, "ticks must be a whole number", lambda: worlds.step(ticks=1.5)),
        (orrery.OrreryError, "10000000 ticks at most", lambda: worlds.step(np.zeros((3, 2)), ticks=10**9)),
        (TypeError, "mask must hold booleans", lambda: worlds.reset([0, 1, 2])),
        (ValueError, "mask must have the shape", lambda: worlds.reset([True])),
        (ValueError, "states must have the shape", lambda: worlds.reset(states=states[:, 0])),
        (IndexError, "no world 3", lambda: worlds.world(3)),
        (TypeError, "cannot be pickled", lambda: pickle.dumps(worlds)),
    ]:
        with pytest.raises(error, match=cause):
            call()
    # The last of these is in range, and is refused only for the speed that it would give.
    for row, field, cause in [([np.nan, 0], "force", "NaN"), ([1e20, 0], "force", "from"), ([0, 1e9], "impulse", "")]:
        with refused("bad_value", field, rf"actions\[2\]: .*{cause}") as caught:
            worlds.step([[5, 5], [5, 5], row])
        assert caught.value.index == 2
    for column, value, field in [(4, np.inf, "angle"), (0, 1e9, "pos"), (2, 2e4, "vel")]:
        wanted = states.copy()
        wanted[1, 0, column] = value
        with refused("bad_value", field, r"states\[1\]"):
            worlds.reset(states=wanted)
    assert hashes(worlds) == before
    worlds.reset()
    assert hashes(worlds)[0] == hash_of(orrery.World(GADGETS))


@pytest.mark.parametrize(
    "options, code, field, cause",
    [
        ({"observe": ["ball", "bal"]}, "not_found", "body", r'observe\[1\]: .*no body named "bal"'),
        ({"observe": ["ball", 1]}, "bad_value", "observe", r"observe\[1\]: .*repeated"),
        ({"observe": [None]}, "bad_value", "body", "id .* or the name"),
        ({"act": [("ball", "force")]}, "unknown_field", "force", "give one of: force.x, force.y"),
        ({"act": [("ball", "motor_speed")]}, "not_found", "link", 'no link named "ball"'),
        ({"act": [("rock", "force.x")]}, "bad_value", "body", r"act\[0\]: .*not dynamic"),
        ({"act": [("ball", "torque"), (1, "torque")]}, "bad_value", "act", r"act\[1\]: .*repeated"),
        ({"act": ("ball", "torque")}, "bad_value", "act", "a pair"),
    ],
)
def test_bad_names_are_refused_at_once(options, code, field, cause):
    with refused(code, field, cause):
        orrery.Worlds(1, GADGETS, **options)


def test_bad_counts_are_refused():
    for options in ({"count": 0}, {"count": 1, "threads": 0}):
        with pytest.raises(ValueError, match="must be from 1"):
            orrery.Worlds(**options)
    with pytest.raises(TypeError, match="observe must be a list"):
        orrery.Worlds(1, GADGETS, observe="ball")


def test_python_threads_take_turns_and_closed_worlds_say_so():
    with cart_poles(16) as worlds, ThreadPoolExecutor(4) as pool:
        list(pool.map(worlds.step, np.ones((40, 16, 1)), timeout=PATIENCE_S))
        assert (worlds.step(ticks=0) == cart_poles(16).step(np.ones((16, 1)), ticks=40)).all()
    for use in (worlds.step, worlds.reset, lambda: worlds.world(0)):
        with pytest.raises(ValueError, match="closed"):
            use()
