"""Writes Python's values as the JSON of a command."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._errors import OrreryError


def _plain(value: object) -> object:
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"JSON has no {type(value).__name__}")


_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=_plain).encode


def encode(fields: Mapping[str, Any]) -> bytes:
    """Gives one line of JSON. What JSON cannot hold, such as NaN, is refused in the name of its field."""
    try:
        return _encode(fields).encode()
    except (TypeError, ValueError):
        for name, value in fields.items():
            try:
                _encode(value)
            except (TypeError, ValueError) as cause:
                raise OrreryError("bad_value", f"{name} cannot be sent: {cause}", name) from None
        raise
