"""Carries commands, replies and events over a socket."""

from __future__ import annotations

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

Message = dict[str, Any]

# A command's reply is put in its slot, or None if the connection ends first.
Slot = SimpleQueue[Message | None]

# Past so many untaken snapshots the socket is read only for replies, so the server skips those that would pile up.
_SNAPSHOTS_AHEAD_MAX = 16


def _parse(line: bytes) -> Message:
    with suppress(ValueError):
        message = json.loads(line)
        if isinstance(message, dict) and ("event" in message or "ok" in message):
            return message
    if not line.endswith(b"\n"):
        raise ConnectionError("it ended in the middle of a message")
    raise ConnectionError(f"this is no Orrery server, since it sent {line[:40]!r}")


class Stream:
    """Threads of its own use the socket, so no exception in a caller, such as Ctrl-C, can cut a message in two."""

    def __init__(self, address: tuple[str, int], timeout: float | None) -> None:
        self._socket = socket.create_connection(address, timeout)
        self._socket.settimeout(None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._timeout = timeout
        self._outgoing: SimpleQueue[tuple[bytes, Slot] | None] = SimpleQueue()
        self._changed = threading.Condition()  # It guards what follows.
        self._waiting: deque[Slot] = deque()  # The commands that have been sent, and not answered.
        self._events: deque[Message] = deque()
        self._snapshots = 0  # So many of the events are snapshots.
        self._closed = False
        self._lost: str | None = None
        for work in (self._write, self._read):
            threading.Thread(target=work, name="orrery", daemon=True).start()

    def exchange(self, line: bytes) -> Message:
        """Sends a command and waits for its reply. If the wait is cut short, the reply is dropped when it comes."""
        slot: Slot = SimpleQueue()
        with self._changed:
            if self._closed or self._lost:
                raise self._ending()
            self._outgoing.put((line, slot))
        try:
            reply = slot.get(timeout=self._timeout)
        except Empty:
            raise TimeoutError(f"the server has not replied in {self._timeout} s") from None
        if reply is None:
            raise self._ending()
        return reply

    def take_event(self, timeout: float | None) -> Message | None:
        with self._changed:
            self._changed.wait_for(lambda: self._events or self._closed or self._lost, timeout)
            if self._events:
                event = self._events.popleft()
                self._snapshots -= event["event"] == "snapshot"
                self._changed.notify_all()
                return event
            if self._lost and not self._closed:
                raise self._ending()
            return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._shut_down()

    def _ending(self) -> Exception:
        return ValueError("the connection is closed") if self._closed else ConnectionError(self._lost)

    def _shut_down(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def _write(self) -> None:
        while command := self._outgoing.get():
            line, slot = command
            with self._changed:
                if self._lost:
                    slot.put(None)
                    continue
                self._waiting.append(slot)
                self._changed.notify_all()
            with suppress(OSError):  # The reader finds out why, and tells the slot.
                self._socket.sendall(line + b"\n")
        self._socket.close()

    def _read(self) -> None:
        reason = "the server closed the connection"
        try:
            with self._socket.makefile("rb") as lines:
                for line in lines:
                    reason = self._deliver(_parse(line)) or reason
        except OSError as cause:
            reason = f"the connection failed: {cause}"
        finally:
            with self._changed:
                self._lost = reason
                while self._waiting:
                    self._waiting.popleft().put(None)
                self._changed.notify_all()
            self._shut_down()
            self._outgoing.put(None)

    def _deliver(self, message: Message) -> str | None:
        """Gives the reason, if the message says why the server is about to close the connection."""
        with self._changed:
            if "ok" in message and self._waiting:
                self._waiting.popleft().put(message)
                return None
            if "event" in message:
                self._events.append(message)
                self._snapshots += message["event"] == "snapshot"
                self._changed.notify_all()
            self._changed.wait_for(lambda: self._snapshots < _SNAPSHOTS_AHEAD_MAX or self._waiting or self._closed)
        is_last = message.get("event", "closing") == "closing" and "error" in message
        return f"the server closed the connection: {message['error']['message']}" if is_last else None
