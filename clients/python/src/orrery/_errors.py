"""The exception for what a world refuses."""

from __future__ import annotations

from typing import Any


class OrreryError(Exception):
    """A command was refused, and changed nothing.

    Attributes:
        code: Such as "bad_value" or "not_found".
        message: It names the cause and the way out.
        field: The field that is to blame, if one is.
        index: The entry of a list that is to blame, if one is.
        line: The line of the rules, or of a scene's file, that is to blame, if one is.
    """

    def __init__(
        self, code: str, message: str, field: str | None = None, index: int | None = None, line: int | None = None
    ) -> None:
        super().__init__(code, message, field, index, line)
        self.code, self.message, self.field, self.index, self.line = code, message, field, index, line

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def refusal(error: dict[str, Any]) -> OrreryError:
    """Makes the exception for a reply's `error`."""
    return OrreryError(error["code"], error["message"], error.get("field"), error.get("index"), error.get("line"))
