"""What only a world in the process does."""

import copy
import ctypes
import json
import pickle
import platform

import pytest
from support import CART_POLE, ROOT, hash_of, refused, run

import orrery

STEP = {"cmd": "step", "ticks": 90}


@pytest.mark.parametrize("scene", ["cradle", "platformer", str(CART_POLE), None])
def test_a_scene_has_the_hash_that_it_has_under_orrery_run(scene, tmp_path):
    if scene is None:
        scene = tmp_path / "saved"
        scene.write_text(json.dumps(orrery.World("ragdoll").save()))
    assert orrery.World(scene).step(ticks=90)["hash"] == run([STEP], "--scene", scene)[0]["hash"]


def test_rules_run_as_under_orrery_run_and_outlast_a_reset():
    scene, rules = ROOT / "scenes/car.jsonl", ROOT / "scenes/car.lua"
    script = [{"cmd": "reset"}, {"cmd": "join", "player": "ann"}, STEP, {"cmd": "state"}]
    world = orrery.World(scene, rules=rules)
    replies = [world.send(command) for command in script]
    assert replies == run(script, "--scene", scene, "--rules", rules)
    assert replies[-1]["has_rules"]


def test_rules_print_to_stderr_and_their_errors_are_warnings(capsys):
    world = orrery.World()
    world.rules(source='function on_tick()\n print("at", tick)\n error("broken")\nend', file="game.lua")
    with pytest.warns(RuntimeWarning, match="game.lua:3: broken"):
        assert world.step()["tick"] == 1
    assert capsys.readouterr().err == "at\t0\n"
    with refused("bad_value", "source") as caught:
        world.rules(source="\nfunction (")
    assert caught.value.line == 2


def test_a_bad_scene_is_refused_with_its_cause(tmp_path):
    with refused("not_found", "scene", "the built-in scenes are: demo"):
        orrery.World("cradel")
    with refused("bad_value", "mass"):
        orrery.World([{"cmd": "add", "mass": -1}])
    with pytest.raises(FileNotFoundError):
        orrery.World(tmp_path / "level.jsonl")
    (tmp_path / "level.jsonl").write_text('{"cmd":"add"}\n{"cmd":"ad"}\n')
    with refused("bad_value", "scene", 'level.jsonl:2: .*"ad"'):
        orrery.World(tmp_path / "level.jsonl")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
@pytest.mark.parametrize("scene", ["toybox", "platformer"])
def test_a_copy_goes_on_bit_for_bit_with_its_mark_and_its_scheduled_commands(duplicate, scene):
    world = orrery.World()
    world.create(world="other", scene=scene)
    world.join(player="ann")
    world.add(name="thrown", pos=(0, 7), vel=(1, 1))
    world.step(ticks=20)
    world.mark()
    world.push(world="other", body="thrown", impulse=(3, 9), at_tick=70)
    world.step(ticks=30)
    world.label = "mine"

    twin = duplicate(world)
    assert twin.label == "mine"
    ahead = twin.step(ticks=60)
    assert world.stats()["tick"] == 50
    assert world.step(ticks=60) == ahead
    assert twin.save() == world.save()
    assert (twin.reset()["tick"], hash_of(twin)) == (world.reset()["tick"], hash_of(world))


def test_a_saved_scene_that_is_not_exact_warns():
    scene = orrery.World("cradle").save()["scene"]
    scene["bodies"][-1]["mass"] = 7
    with pytest.warns(RuntimeWarning, match="bit for bit"):
        orrery.World(scene)


def test_the_rounding_of_the_program_changes_no_result_and_is_kept():
    libm, upward = ctypes.CDLL("libm.so.6"), {"x86_64": 0x800, "aarch64": 0x400000}[platform.machine()]
    expected = orrery.World("cradle").step(ticks=30)["hash"]
    assert libm.fesetround(upward) == 0
    try:
        actual, kept = orrery.World("cradle").step(ticks=30)["hash"], libm.fegetround()
    finally:
        libm.fesetround(0)
    assert (actual, kept) == (expected, upward)
