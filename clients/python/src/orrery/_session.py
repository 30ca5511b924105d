"""What a world in this process and a world on a server have in common."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from typing import TypeVar

from ._commands import Commands
from .types import Event

Self = TypeVar("Self", bound="Session")


class Session(Commands):
    """A `World` or a `Connection`. Each command is a method, which gives the reply or raises `OrreryError`."""

    @abstractmethod
    def events(self, timeout: float | None = 0) -> Iterator[Event]:
        """Takes the events that have come, in order. Snapshots are among them.

        A `Connection` waits up to `timeout` seconds for each further event, or with None until it is closed.
        A `World` never waits, since only its own commands cause events.
        """

    @abstractmethod
    def close(self) -> None:
        """Ends the session. Any later command raises ValueError. Any thread may call this, and more than once."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
