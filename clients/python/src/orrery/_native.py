"""Loads the C library. native/exports.h is the other side of each declaration here."""

from __future__ import annotations

import ctypes
import json
import sys
import warnings
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import OrreryError


class Error(ctypes.Structure):
    _fields_ = [
        ("code", c_char_p),
        ("index", c_int64),
        ("line", c_int64),
        ("is_fatal", c_bool),
        ("field", c_char * 72),
        ("message", c_char * 400),
    ]

    def exception(self, prefix: str = "") -> OrreryError:
        field, message = self.field.decode(errors="replace"), self.message.decode(errors="replace")
        index = self.index if self.index >= 0 else None
        return OrreryError(self.code.decode(), prefix + message, field or None, index, self.line or None)


_ERROR = POINTER(Error)

# Each function has its result, and then its arguments.
_FUNCTIONS: dict[str, list[Any]] = {
    "py_world_create": [c_void_p, c_char_p, c_size_t, _ERROR],
    "py_world_destroy": [None, c_void_p],
    "py_world_submit": [c_char_p, c_void_p, c_char_p, c_size_t],
    "py_world_work": [c_char_p, c_void_p],
    "py_world_interrupt": [None, c_void_p],
    "py_world_take_events": [c_char_p, c_void_p],
    "py_world_take_said": [c_char_p, c_void_p],
    "py_world_draw": [c_char_p, c_void_p],
    "py_worlds_create": [c_void_p, c_char_p, c_size_t, c_size_t, c_size_t, _ERROR],
    "py_worlds_destroy": [None, c_void_p],
    "py_worlds_step": [c_int64, c_void_p, c_void_p, c_uint64, c_void_p, _ERROR],
    "py_worlds_reset": [c_bool, c_void_p, c_void_p, c_void_p, c_void_p, _ERROR],
    "py_worlds_save": [c_char_p, c_void_p, c_size_t],
    "py_worlds_take_said": [c_char_p, c_void_p],
}


def _load() -> ctypes.CDLL:
    path = Path(__file__).with_name("liborrery_python.so")
    if not path.exists():
        raise ImportError(f"{path} has not been built; install the package with pip")
    try:
        loaded = ctypes.CDLL(str(path))
    except OSError as cause:
        raise ImportError(
            f"{cause}. Orrery needs the system's cJSON, Nettle and zlib: on Debian, libcjson1, libnettle8 and zlib1g"
        ) from None
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


library = _load()


class Handle:
    """Owns an object of the library's. A call holds a reference to it, so nothing can be freed under a call."""

    def __init__(self, address: int, destroy: Callable[[c_void_p], None]) -> None:
        self._as_parameter_ = c_void_p(address)
        self._destroy = destroy

    def __del__(self) -> None:
        self._destroy(self._as_parameter_)


def pass_on(said: bytes | None) -> None:
    """Shows what rules have printed on stderr, and turns each of their errors into a warning."""
    for line in said.splitlines() if said else ():
        world, is_error, text = json.loads(line)
        text = text if world == "main" else f"world {world}: {text}"
        if is_error:
            warnings.warn(text, RuntimeWarning)
        else:
            print(text, file=sys.stderr)
