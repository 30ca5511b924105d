"""Orrery's 2D physics: in this process as `World` and `Worlds`, or on a server by `connect`."""

from . import types
from ._connection import Connection, connect
from ._errors import OrreryError
from ._session import Session
from ._world import World
from ._worlds import Worlds

__all__ = ["Connection", "OrreryError", "Session", "World", "Worlds", "connect", "types"]
