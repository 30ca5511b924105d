"""A world on a server."""

from __future__ import annotations

import weakref
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlsplit

from ._errors import OrreryError
from ._sender import has
from ._session import Session
from ._stream import Stream
from ._world import World
from .types import Event

_DEFAULT_PORT = 7070
_PAUSE_TIMEOUT_S = 5


def _host_and_port(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.netloc == address and parts.username is None:
            return parts.hostname, _DEFAULT_PORT if parts.port is None else parts.port
    raise ValueError(f'an address is HOST or HOST:PORT, such as "localhost:7070", and not {address!r}')


class Connection(Session):
    """One TCP connection to a server, as `connect` makes it. Any number of threads may use it at once."""

    def __init__(self, address: str, *, world: str | None, token: str | None, timeout: float | None) -> None:
        self._address, self._token, self._current = address, token, "main"
        self._stream = Stream(_host_and_port(address), timeout)
        weakref.finalize(self, self._stream.close)
        try:
            self.hello(token=token)
            if world is not None:
                self.use(world=world)
        except BaseException:
            self.close()
            raise

    def _exchange(self, command: Mapping[str, Any], line: bytes) -> dict[str, Any]:
        try:
            reply = self._stream.exchange(line)
        except KeyboardInterrupt:
            if has(command, "cmd", "step"):
                self._end_step(command.get("world") or self._current)
            raise
        if "world" in reply and not has(command, "cmd", "fork"):
            self._current = reply["world"]
        return reply

    def _end_step(self, world: str) -> None:
        """Only another connection's `pause` ends a step and leaves this connection open."""
        with suppress(OSError, OrreryError):
            with connect(self._address, token=self._token, timeout=_PAUSE_TIMEOUT_S) as other:
                other.pause(world=world)

    def events(self, timeout: float | None = 0) -> Iterator[Event]:
        while event := self._stream.take_event(timeout):
            yield cast(Event, event)

    def close(self) -> None:
        self._stream.close()

    def _repr_svg_(self) -> str:
        with World(self.save()["scene"]) as copy:
            return copy._repr_svg_()


def connect(
    address: str = "localhost:7070",
    *,
    world: str | None = None,
    token: str | None = None,
    timeout: float | None = None,
) -> Connection:
    """Connects to a server. The result has the methods of a `World`.

    Args:
        address: HOST or HOST:PORT. An IPv6 address goes in brackets.
        world: The world to `use`, in place of "main".
        token: The token, if the server needs one.
        timeout: The most seconds to wait for the connection, and for each reply, before raising TimeoutError.
    """
    return Connection(address, world=world, token=token, timeout=timeout)
