"""What a World and a Connection have in common."""

import inspect
import pickle
import types
import typing
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from support import PATIENCE_S, hash_of, refused, run

import orrery

# What the table's examples refer to, and something for each kind of event to tell of.
STAGE = [
    {"cmd": "configure", "history": 10},
    {"cmd": "subscribe", "events": ["collide", "separate", "sensor", "break", "sleep", "player_join", "player_leave"]},
    {"cmd": "join", "player": "ann"},
    {"cmd": "add", "name": "ball", "pos": [0, 5]},
    {"cmd": "add", "pos": [4, 1], "restitution": 0.9},
    {"cmd": "add", "shape": "box", "type": "static", "sensor": True, "pos": [4, 0]},
    {"cmd": "add", "name": "ann", "shape": "capsule", "character": True, "pos": [-4, 2]},
    {"cmd": "link", "a": 2, "anchor": [4, 3], "break_force": 0.001},
    {"cmd": "step", "ticks": 150},
    {"cmd": "grab", "body": "ball"},
]


def fits(value, kind):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if typing.is_typeddict(kind):
        keys = typing.get_type_hints(kind)
        has_keys = isinstance(value, dict) and kind.__required_keys__ <= value.keys() <= keys.keys()
        return has_keys and all(fits(value[key], keys[key]) for key in value)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin in (list, dict):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(fits(item, parts[-1]) for item in items)
    return kind is typing.Any or type(value) is kind or (kind is float and type(value) is int)


def test_each_command_is_a_method_with_the_fields_and_words_of_its_help(session):
    commands = session.help()["commands"]
    assert len(commands) > 40
    for command in commands:
        method = getattr(session, command["name"])
        fields = {field["name"] for field in session.help(command=command["name"])["fields"]} - {"cmd"}
        assert {name.removesuffix("_") for name in inspect.signature(method).parameters} == fields
        assert " ".join(method.__doc__.split()).startswith(command["summary"])


def test_the_replies_to_the_examples_and_the_events_fit_their_types():
    events, refusals = {}, set()
    for name in [command["name"] for command in orrery.World().help()["commands"]]:
        world = orrery.World()
        example = world.help(command=name)["example"]
        if name != "create":
            world.create(world="moon")
            world.use(world="main")
        for command in STAGE:
            world.send(command)
        try:
            reply = world.send(example)
            assert fits(reply, typing.get_type_hints(getattr(world, name))["return"]), reply
        except orrery.OrreryError:
            refusals.add(name)
        events.update({event["event"]: event for event in world.events()})
    assert refusals <= {"issue"}
    assert {"world", "change", "snapshot", "collide", "sensor", "break", "message"} <= events.keys()
    for event in events.values():
        assert fits(event, orrery.types.Event), event
    assert not fits({"ok": True, "tick": 0.5}, orrery.types.WakeReply)


def test_a_script_gives_the_replies_and_the_hash_of_orrery_run(session):
    script = [command for command in STAGE if command["cmd"] != "subscribe"]
    script += [{"cmd": "move", "to": [2, 7]}, {"cmd": "step", "ticks": 200, "observe": True}]
    replies = [session.send(command) for command in script]
    assert replies == run(script)
    assert replies[-1]["hash"] == hash_of(session)


def test_a_refusal_has_the_code_field_and_index_and_changes_nothing(session):
    before = hash_of(session)
    with refused("unknown_field", "raduis", 'did you mean "radius"'):
        session.add(raduis=1)
    with refused("missing_field", "body"):
        session.push(impulse=(1, 0))
    with refused("not_found", "body"):
        session.get(body="nobody")
    with refused("bad_value", "radius") as caught:
        session.add(bodies=[{}, {"radius": -1}])
    assert caught.value.index == 1
    assert vars(pickle.loads(pickle.dumps(caught.value))) == vars(caught.value)
    assert hash_of(session) == before


@pytest.mark.parametrize("value", [(float("nan"), 0), np.array([np.inf, 0]), {1, 2}, b"xy", 1j])
def test_what_json_cannot_hold_is_refused_by_its_field(value):
    with refused("bad_value", "vel"):
        orrery.World().add(pos=(0, 1), vel=value)


def test_keywords_have_an_underscore_and_numpy_values_are_taken(session):
    ball = session.add(pos=np.array([0, 5]), radius=np.float32(0.25), sensor=np.bool_(False), mass=None)["body"]
    hit = session.raycast(from_=(0, 8), to=(0, 1))["hit"]
    assert (hit["body"], hit["point"]) == (ball, [0, 5.25])
    assert session.fork(as_="other")["world"] == "other"
    session.set(body=np.int64(ball), vel=(3, None))
    assert session.get(body=ball)["body"]["vel"] == [3, 0]


def test_events_and_snapshots_come_in_order_and_once(session):
    session.add(pos=(0, 2))
    session.subscribe(rate=10, events=["collide"])
    session.step(ticks=60)
    events = list(session.events())
    assert [event["event"] for event in events] == ["world"] + 5 * ["snapshot"] + ["collide"] + 5 * ["snapshot"]
    assert events[-1]["bodies"][0]["pos"][1] == pytest.approx(0.5, abs=0.01)
    assert list(session.events()) == []
    with refused("bad_value", "format"):
        session.subscribe(format="Binary")


def test_threads_each_get_their_own_replies(session):
    def add_and_read(number):
        body = session.add(name=f"b{number}", pos=(number % 10 - 5, number // 10 + 1), radius=0.1)["body"]
        session.step(ticks=3)
        return session.get(body=body)["body"]["name"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_read, range(60), timeout=PATIENCE_S)) == [f"b{number}" for number in range(60)]
    assert session.stats()["tick"] == 180


def test_a_closed_session_says_so(session):
    session.close()
    session.close()
    for use in (session.ping, session._repr_svg_):
        with pytest.raises(ValueError, match="closed"):
            use()
    assert list(session.events(None)) == []


def test_the_picture_is_of_the_current_world_and_names_stay_text(session):
    name = '</text><script>alert("é")</script> & ]]>'
    session.create(world="other")
    session.add(name=name)
    picture = ElementTree.fromstring(session._repr_svg_())
    assert [element.tag.split("}")[1] for element in picture] == ["rect", "path", "text"]
    assert picture[2].text == name
