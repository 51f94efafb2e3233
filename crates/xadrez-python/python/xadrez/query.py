"""Conditions on games, to be joined with ``&``, ``|`` and ``~``.

A text that is no condition raises `ValueError` at once.

>>> (tag("WhiteElo>=2500") | tag("BlackElo>=2500")) & ~ends("checkmate")
((tag('WhiteElo>=2500') | tag('BlackElo>=2500')) & ~ends('checkmate'))
"""

import os
from collections.abc import Callable
from typing import Any

from xadrez import Board, _extras

__all__ = ["Condition", "ends", "has", "opening", "plies", "reaches", "tag"]

_MAX_DEPTH = 100
_SIGNS = {"all_of": " & ", "any_of": " | "}


class Condition:
    """What a game must be like. The functions of this module make one. It may nest 100 deep."""

    def __init__(self, kind: str, *arguments: Any) -> None:
        self._kind, self._arguments = kind, arguments
        parts = [part for part in arguments if isinstance(part, Condition)]
        self._depth: int = 1 + max((part._depth for part in parts), default=0)
        if self._depth > _MAX_DEPTH:
            raise ValueError(f"a condition may nest {_MAX_DEPTH} deep at most")
        make = getattr(_extras.Filter, kind)
        self._native: _extras.Filter = (
            make([part._native for part in parts]) if parts else make(*arguments)
        )

    def __reduce__(self) -> tuple[Callable[..., "Condition"], tuple[Any, ...]]:
        return Condition, (self._kind, *self._arguments)

    def _join(self, kind: str, other: "Condition") -> "Condition":
        if not isinstance(other, Condition):
            raise TypeError(f"a condition cannot be joined with {other!r}")
        # A long chain stays flat.
        sides = (side._arguments if side._kind == kind else (side,) for side in (self, other))
        return Condition(kind, *(part for side in sides for part in side))

    def __and__(self, other: "Condition") -> "Condition":
        return self._join("all_of", other)

    def __or__(self, other: "Condition") -> "Condition":
        return self._join("any_of", other)

    def __invert__(self) -> "Condition":
        return Condition("none_of", self)

    def __bool__(self) -> bool:
        raise TypeError("join conditions with &, | and ~, not with and, or and not")

    def __repr__(self) -> str:
        texts = [repr(argument) for argument in self._arguments]
        if self._kind in _SIGNS:
            return f"({_SIGNS[self._kind].join(texts)})"
        return f"~{texts[0]}" if self._kind == "none_of" else f"{self._kind}({', '.join(texts)})"


def tag(condition: str) -> Condition:
    """A test of a tag: "White=Tal", "Event~open", "Result!=1-0", "WhiteElo>=2500", "Date<1950"."""
    return Condition("tag", condition)


def reaches(
    position: Board | str | None = None,
    *,
    material: str | None = None,
    pattern: str | None = None,
    either_side: bool = False,
    for_plies: int = 0,
) -> Condition:
    """The main line has a position of which all that is given holds.

    `position` is a board, a FEN, a placement alone or "startpos moves e4 c5". `material` is like
    "KRBvKR" or "KRP*vKRP*", and `pattern` like "Pd4 !Pc !Pe". `either_side` also takes it with the
    colours changed, and with `for_plies` it must last so many plies more.
    """
    text = position.fen() if isinstance(position, Board) else position
    return Condition("reaches", text, material, pattern, either_side, for_plies)


def ends(status: str) -> Condition:
    """The last position is "checkmate", "stalemate", "threefold" or another status."""
    return Condition("ends", status)


def has(kind: str) -> Condition:
    """The main line has an "underpromotion", "en-passant", "castling" or another kind of move."""
    return Condition("has", kind)


def plies(at_least: int = 0, at_most: int | None = None) -> Condition:
    """The main line has such a length."""
    return Condition("plies", at_least, at_most)


def opening(text: str, names: str | os.PathLike[str] | None = None) -> Condition:
    """The opening has this ECO code, or this text in its name.

    `names` is a file or folder of openings, by default that in ``XADREZ_OPENINGS``. Raises
    `OSError` if it cannot be read.
    """
    path = names or os.environ.get("XADREZ_OPENINGS")
    if not path:
        raise ValueError("give the names of openings, or set XADREZ_OPENINGS")
    return Condition("opening", text, os.path.abspath(path))
