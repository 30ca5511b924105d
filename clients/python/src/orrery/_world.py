"""A world in this process."""

from __future__ import annotations

import json
import os
import threading
import warnings
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from ._native import Error, Handle, library, pass_on
from ._session import Session
from .types import Command, Event

Scene = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Command]


def _file_of(scene: Scene | None) -> Path | None:
    """No built-in scene has a dot or a slash in its name."""
    if isinstance(scene, os.PathLike) or (isinstance(scene, str) and ("." in scene or "/" in scene)):
        return Path(scene)
    return None


class World(Session):
    """A world in this process. It has no clock, so only `step` moves it.

    It can be pickled and copied, and a copy goes on bit for bit. Threads that share one take turns by the command.

    Args:
        scene: A built-in scene's name, the path of a script or a saved scene, the `scene` that `save` gave, or a list
            of commands. With none, the world is an empty box from (-8, 0) to (8, 9).
        rules: The path of a Lua script that the world gets after its scene.
    """

    def __init__(self, scene: Scene | None = None, *, rules: str | os.PathLike[str] | None = None) -> None:
        self._start(scene)
        if rules is not None:
            self.rules(source=Path(rules).read_bytes().decode(), file=Path(rules).name)
            self.mark()

    def _start(self, scene: Scene | None) -> None:
        file = _file_of(scene)
        script = file.read_bytes() if file else None
        error = Error()
        address = library.py_world_create(script, len(script or b""), error)
        if not address:
            raise error.exception(f"{file}:{error.line}: " if error.line else f"{file}: " if file else "")
        self._handle: Handle | None = Handle(address, library.py_world_destroy)
        self._lock = threading.RLock()
        self._events: deque[bytes] = deque()
        pass_on(library.py_world_take_said(self._handle))
        if scene is not None and not file:
            _warn_if_inexact(self.create(world="main", if_exists="replace", scene=scene, paused=True))

    def _open_handle(self) -> Handle:
        handle = self._handle
        if handle is None:
            raise ValueError("the world is closed")
        return handle

    def _exchange(self, command: Mapping[str, Any], line: bytes) -> dict[str, Any]:
        with self._lock:
            handle = self._open_handle()
            try:
                reply = library.py_world_submit(handle, line, len(line))
                while reply is None:
                    reply = library.py_world_work(self._open_handle())
            except BaseException:
                library.py_world_interrupt(handle)
                raise
            said = library.py_world_take_said(handle)
        pass_on(said)
        if not reply:
            raise MemoryError("the world's reply was lost for lack of memory")
        return cast("dict[str, Any]", json.loads(reply))

    def events(self, timeout: float | None = 0) -> Iterator[Event]:
        while True:
            with self._lock:
                handle = self._handle
                if handle and not self._events:
                    self._events.extend((library.py_world_take_events(handle) or b"").splitlines())
                if not self._events:
                    return
                line = self._events.popleft()
            yield json.loads(line)

    def close(self) -> None:
        self._handle = None

    def _repr_svg_(self) -> str:
        with self._lock:
            picture: bytes | None = library.py_world_draw(self._open_handle())
        if picture is None:
            raise MemoryError("there is no memory for the picture")
        return picture.decode()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {
                "mark": self.save(mark=True)["scene"],
                "scene": self.save()["scene"],
                "waiting": [each["command"] for each in self.waiting()["waiting"]],
                "attributes": {name: value for name, value in vars(self).items() if name not in _OWN_ATTRIBUTES},
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._start(state["mark"])
        _warn_if_inexact(self.load(scene=state["scene"], keep_mark=True))
        for command in state["waiting"]:
            self.send({name: value for name, value in command.items() if name.lower() != "world"})
        vars(self).update(state["attributes"])


_OWN_ATTRIBUTES = ("_handle", "_lock", "_events")


def _warn_if_inexact(reply: Mapping[str, object]) -> None:
    if "inexact" in reply:
        warnings.warn(f"the saved scene will not go on bit for bit: {reply['inexact']}", RuntimeWarning)
