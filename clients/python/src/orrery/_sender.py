"""What the generated methods are built on."""

from __future__ import annotations

import functools
import keyword
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from ._encoding import encode
from ._errors import OrreryError, refusal

Method = TypeVar("Method", bound=Callable[..., Any])

_KEYWORDS = {f"{word}_": word for word in keyword.kwlist}


def has(command: Mapping[str, Any], field: str, word: str) -> bool:
    """Tells whether a field is this word. Both match in any letter case, as on the server."""
    return any(
        isinstance(value, str) and value.lower() == word and str(name).lower() == field
        for name, value in command.items()
    )


class Sender(ABC):
    @abstractmethod
    def _exchange(self, command: Mapping[str, Any], line: bytes) -> dict[str, Any]:
        """Runs a command, which `line` holds as JSON, and gives its reply."""

    def send(self, command: Mapping[str, Any]) -> dict[str, Any]:
        """Runs a whole command, such as {"cmd": "step"}, and gives its reply. A refusal raises OrreryError."""
        if not isinstance(command, Mapping):
            raise TypeError(f'a command is a dict, such as {{"cmd": "step"}}, and not a {type(command).__name__}')
        if has(command, "format", "binary"):
            raise OrreryError("bad_value", "Python reads snapshots as JSON; leave format out", "format")
        reply = self._exchange(command, encode(command))
        if not reply["ok"]:
            raise refusal(reply["error"])
        return reply


def command(declared: Method) -> Method:
    """Gives a declaration its body. The fields go as they are, so that the command's own table judges them."""

    @functools.wraps(declared)
    def method(self: Sender, /, **fields: Any) -> dict[str, Any]:
        return self.send({"cmd": declared.__name__, **{_KEYWORDS.get(name, name): fields[name] for name in fields}})

    return cast(Method, method)
