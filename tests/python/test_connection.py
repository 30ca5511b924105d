"""What only a world on a server does."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import pytest
from support import PATIENCE_S, refused, serve

import orrery

TOKEN = "5f0c1d7e9a3b48c2a6e1f4d80b7c2e95"


@contextmanager
def mock_server(answer):
    """Gives the address of a server that sends this to its one client, and then waits for it to leave."""

    def serve_one():
        with listener.accept()[0] as client:
            client.recv(1000)
            client.sendall(answer)
            while client.recv(1000):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        served = pool.submit(serve_one)
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        served.result(PATIENCE_S)


def test_a_running_world_streams_snapshots_while_another_thread_sends_commands(server):
    with orrery.connect(server.address) as world, ThreadPoolExecutor(1) as pool:
        snapshots = (event for event in world.events(PATIENCE_S) if event["event"] == "snapshot")
        first = pool.submit(lambda: list(islice(snapshots, 3)))
        world.add(pos=(0, 8), vel=(0, -0.001), gravity_scale=0)
        world.configure(sleep=False)
        world.subscribe()
        world.resume()
        ticks = [snapshot["tick"] for snapshot in first.result(PATIENCE_S)]
        assert ticks[0] < ticks[1] < ticks[2]


def test_untaken_snapshots_hold_up_no_reply(server):
    with orrery.connect(server.address) as world:
        world.add(pos=(0, 8), vel=(0.1, 0), gravity_scale=0)
        world.subscribe()
        for _ in range(50):
            world.step()
        assert [event["tick"] for event in world.events() if event["event"] == "snapshot"] == list(range(1, 51))


def test_closing_wakes_a_thread_that_waits_for_events(server):
    with ThreadPoolExecutor(1) as pool, orrery.connect(server.address) as world:
        events = pool.submit(list, world.events(None))
        world.ping()
    assert events.result(PATIENCE_S) == []


def test_a_connection_that_is_dropped_by_python_ends_its_threads(server):
    before = set(threading.enumerate())
    world = orrery.connect(server.address)
    threads = set(threading.enumerate()) - before
    del world
    for thread in threads:
        thread.join(PATIENCE_S)
    assert [thread.is_alive() for thread in threads] == [False, False]


def test_a_server_that_has_gone_is_a_connection_error(server):
    with orrery.connect(server.address) as world:
        server.kill()
        with pytest.raises(ConnectionError):
            list(world.events(PATIENCE_S))
        with pytest.raises(ConnectionError):
            world.ping()


def test_a_token_and_a_world_are_taken_or_refused():
    with serve(ORRERY_TOKENS=f"admin {TOKEN}") as server:
        with refused("unauthorized", "token"):
            orrery.connect(server.address, token="wrong" * 8)
        with refused("not_found", "world"):
            orrery.connect(server.address, token=TOKEN, world="moon")
        with orrery.connect(server.address, token=TOKEN) as maker:
            maker.create(world="moon", scene="cradle", paused=True)
            with orrery.connect(server.address, token=TOKEN, world="moon") as visitor:
                assert visitor.stats()["hash"] == maker.stats()["hash"]


@pytest.mark.parametrize("address", ["ws://localhost:7070", "localhost:port", "localhost:70700", "", "a/b", "a@b"])
def test_a_malformed_address_is_explained(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        orrery.connect(address)


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad Request\r\n", b"[1]\n"])
def test_another_kind_of_server_is_a_connection_error(answer):
    with mock_server(answer) as address, pytest.raises(ConnectionError, match="no Orrery server"):
        orrery.connect(address)


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(TimeoutError):
        orrery.connect(f"127.0.0.1:{listener.getsockname()[1]}", timeout=0.01)
