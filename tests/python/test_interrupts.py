"""Ctrl-C, and closing from another thread, in the middle of a long step."""

import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest
from support import ENDLESS, LONGEST_STEP, PATIENCE_S, hash_of

import orrery

ctrl_c = signal.default_int_handler


@contextmanager
def once_busy(action):
    """Calls `action` as a signal's handler, once this process has used a tenth of a second of CPU."""
    before = signal.signal(signal.SIGVTALRM, action)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def assert_stopped_between_ticks(world):
    tick = world.stats()["tick"]
    assert 0 < tick < LONGEST_STEP
    assert hash_of(world) == orrery.World(ENDLESS).step(ticks=tick)["hash"]
    assert world.step()["tick"] == tick + 1


def test_ctrl_c_ends_the_step_of_a_world():
    world = orrery.World(ENDLESS)
    with pytest.raises(KeyboardInterrupt), once_busy(ctrl_c):
        world.step(ticks=LONGEST_STEP)
    assert_stopped_between_ticks(world)


def test_ctrl_c_leaves_all_worlds_at_one_tick():
    worlds = orrery.Worlds(3, ENDLESS, threads=2)
    with pytest.raises(KeyboardInterrupt), once_busy(ctrl_c):
        worlds.step(ticks=LONGEST_STEP)
    assert len({hash_of(worlds.world(i)) for i in range(3)}) == 1
    assert_stopped_between_ticks(worlds.world(0))


def test_ctrl_c_ends_a_step_on_the_server(server):
    def ctrl_c_once(*arguments):
        if not next(signals):
            ctrl_c(*arguments)

    # Python misses a signal that comes just as it begins to wait, so there is one for each of the step's snapshots.
    def interrupt_while_stepping():
        for event in world.events(PATIENCE_S):
            if event["event"] == "snapshot":
                signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    signals = itertools.count()
    signal.signal(signal.SIGUSR1, ctrl_c_once)
    with ThreadPoolExecutor(1) as pool, orrery.connect(server.address) as world:
        world.create(world="other", scene=ENDLESS, paused=True)
        world.subscribe(rate=1)
        pool.submit(interrupt_while_stepping)
        with pytest.raises(KeyboardInterrupt):
            world.step(ticks=LONGEST_STEP)
        assert 0 < world.stats()["tick"] < LONGEST_STEP


@pytest.mark.parametrize("make", [lambda: orrery.World(ENDLESS), lambda: orrery.Worlds(2, ENDLESS)])
def test_closing_ends_a_step(make):
    closed_by_signal, closed_by_thread = make(), make()
    with pytest.raises(ValueError, match="closed"), once_busy(lambda *_: closed_by_signal.close()):
        closed_by_signal.step(ticks=LONGEST_STEP)
    with ThreadPoolExecutor(1) as pool:
        stepping = pool.submit(closed_by_thread.step, ticks=LONGEST_STEP)
        wait([stepping], 0.05)  # The step has most likely begun by now. If it has not, it must fail all the same.
        closed_by_thread.close()
        assert isinstance(stepping.exception(PATIENCE_S), ValueError)
