"""Many copies of one world, stepped together."""

from __future__ import annotations

import json
import operator
import os
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._encoding import encode
from ._errors import OrreryError
from ._native import Error, Handle, library, pass_on
from ._world import Scene, World
from .types import Ref

_STATE_COLUMNS = 6


def _whole(name: str, value: int, least: int) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, and not a {type(value).__name__}") from None
    if not least <= whole < 2**53:
        raise ValueError(f"{name} must be from {least} to 2**53, and is {whole}")
    return whole


def _listed(name: str, values: Sequence[Any]) -> list[Any]:
    if isinstance(values, (str, int)):
        raise TypeError(f"{name} must be a list, and not a {type(values).__name__}")
    return list(values)


class _Buffer:
    """An array that C reads or writes. No caller's code ever has it, so it cannot change during a call."""

    def __init__(self, name: str, shape: tuple[int, ...], dtype: type[np.generic]) -> None:
        self.name = name
        self.array: NDArray[Any] = np.zeros(shape, dtype)
        self.address: int = self.array.ctypes.data

    def fill(self, values: ArrayLike | None) -> int | None:
        """Gives the address of a copy of the values, or None for None."""
        if values is None:
            return None
        array = np.asarray(values)
        if array.shape != self.array.shape:
            raise ValueError(f"{self.name} must have the shape {self.array.shape}, and has {array.shape}")
        try:
            np.copyto(self.array, array, "same_kind")
        except TypeError:
            wanted = "booleans" if self.array.dtype == np.bool_ else "real numbers"
            raise TypeError(f"{self.name} must hold {wanted}, and its dtype is {array.dtype}") from None
        return self.address


class Worlds:
    """Copies of one scene, which are stepped together in C, without the GIL.

    A state is x, y, vx, vy, angle and spin. `step` and `reset` give a new float64 array of the shape
    (count, len(observe), 6), in which a body that is gone has NaN. If either refuses its input, no world has changed.

    Args:
        count: How many worlds.
        scene: What each starts as, as for `World`.
        rules: The path of a Lua script that each gets, as for `World`.
        observe: The ids or names of the bodies whose states are given.
        act: What each column of the actions does, as (body or link, field). The fields are "force.x", "force.y" and
            "torque" of `force`; "impulse.x", "impulse.y" and "angular" of `push`; "speed" and "jump" of `drive`; and
            of `set`, a body's "vel.x", "vel.y" and "spin" and a link's "motor_speed" and "target".
        threads: How many threads share the worlds. The results are the same on any number.
    """

    def __init__(
        self,
        count: int,
        scene: Scene | None = None,
        *,
        rules: str | os.PathLike[str] | None = None,
        observe: Sequence[Ref] = (),
        act: Sequence[tuple[Ref, str]] = (),
        threads: int = 1,
    ) -> None:
        count, threads = _whole("count", count, 1), _whole("threads", threads, 1)
        observe, act = _listed("observe", observe), _listed("act", act)
        with World(scene, rules=rules) as world:
            definition = encode({"scene": world.save()["scene"], "observe": observe, "act": act})
        error = Error()
        address = library.py_worlds_create(definition, len(definition), count, threads, error)
        if not address:
            raise error.exception()
        self._handle: Handle | None = Handle(address, library.py_worlds_destroy)
        self._lock = threading.Lock()
        self._error = error
        self._actions = _Buffer("actions", (count, len(act)), np.float64)
        self._mask = _Buffer("mask", (count,), np.bool_)
        self._wanted = _Buffer("states", (count, len(observe), _STATE_COLUMNS), np.float64)
        self._states = _Buffer("states", self._wanted.array.shape, np.float64)

    def __len__(self) -> int:
        return len(self._mask.array)

    def step(self, actions: ArrayLike | None = None, ticks: int = 1) -> NDArray[np.float64]:
        """Applies each world's row of `actions` once, runs the ticks, and gives the states.

        `actions` has the shape (count, len(act)), or is None for no action. A force, a torque, a character's speed and
        a link's settings hold until they are replaced. An action on a body or link that is gone does nothing.
        """
        ticks = _whole("ticks", ticks, 0)
        with self._lock:
            handle, into = self._open_handle(), self._states.address
            left = library.py_worlds_step(handle, self._actions.fill(actions), ticks, into, self._error)
            while left > 0:
                left = library.py_worlds_step(self._open_handle(), None, left, into, self._error)
            if left < 0:
                raise self._failure()
            states, said = self._states.array.copy(), library.py_worlds_take_said(handle)
        pass_on(said)
        return states

    def reset(self, mask: ArrayLike | None = None, states: ArrayLike | None = None) -> NDArray[np.float64]:
        """Takes worlds back to the scene, and gives the states of all.

        Args:
            mask: Booleans of the shape (count,), which choose the worlds. None chooses all.
            states: The states that the observed bodies then get, in the shape that `step` gives. The rows of worlds
                that are not chosen are not read.
        """
        with self._lock:
            handle, chosen, wanted = self._open_handle(), self._mask.fill(mask), self._wanted.fill(states)
            if not library.py_worlds_reset(handle, chosen, wanted, self._states.address, self._error):
                raise self._failure()
            return self._states.array.copy()

    def world(self, index: int) -> World:
        """Gives a copy of one world as it is now, to draw, to question or to go on with alone."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no world {index} among {len(self)}")
        with self._lock:
            saved = library.py_worlds_save(self._open_handle(), operator.index(index) % len(self))
        if saved is None:
            raise MemoryError("there is no memory for a copy of the world")
        return World(json.loads(saved))

    def close(self) -> None:
        """Frees the worlds. Any later call raises ValueError. Any thread may call this, and more than once."""
        self._handle = None

    def __enter__(self) -> Worlds:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> None:
        raise TypeError("Worlds cannot be pickled or copied, but the World that world(index) gives can")

    def _open_handle(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise ValueError("the worlds are closed")
        return handle

    def _failure(self) -> OrreryError:
        if self._error.is_fatal:  # Memory ran out in some worlds and not in others.
            self.close()
        return self._error.exception()
