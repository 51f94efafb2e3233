"""Who can still mate, and the rulings that depend on it.

A budget is the number of positions that a search for a mate may visit, ten million by default.
Every function raises `ValueError` if the board's position is not valid.

>>> import xadrez
>>> can_mate(xadrez.Board("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"), xadrez.WHITE).answer
False
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from xadrez import Board, Move, _exchange, _extras

__all__ = ["CanMate", "Judgement", "Rules", "Ruling", "can_mate", "flag_fall", "judge"]

Rules: TypeAlias = Literal["fide", "online"]
"""The Laws of Chess, or those of servers, where a repetition or fifty moves need no claim."""


@dataclass(frozen=True)
class CanMate:
    """The answer is None if the budget ran out. After a yes, the moves lead to a mate."""

    answer: bool | None
    moves: list[Move]

    def __bool__(self) -> bool:
        if self.answer is None:
            raise ValueError("it is undecided whether a mate is possible; raise the budget")
        return self.answer


@dataclass(frozen=True)
class Judgement:
    """A status such as "ongoing", "threefold" or "dead-position", and the result as in PGN."""

    status: str
    result: str
    white_can_mate: CanMate
    black_can_mate: CanMate


@dataclass(frozen=True)
class Ruling:
    """The result as in PGN, the article of the Laws that gives it, and both in words."""

    result: str
    article: str
    text: str


def can_mate(board: Board, color: bool, *, budget: int | None = None) -> CanMate:
    """Whether any series of legal moves ends with that side giving mate."""
    return _answer(_extras.can_mate(_exchange.position(board), color, budget))


def judge(board: Board, *, rules: Rules = "fide", budget: int | None = None) -> Judgement:
    """The state of the game after the board's moves, dead positions included."""
    status, result, (white, black) = _extras.judge(_exchange.played(board), rules, budget)
    return Judgement(status, result, _answer(white), _answer(black))


def flag_fall(
    board: Board, color: bool, *, rules: Rules = "fide", budget: int | None = None
) -> Ruling:
    """The result if that side runs out of time."""
    return Ruling(*_extras.flag_fall(_exchange.played(board), color, rules, budget))


def _answer(fields: tuple[bool | None, list[str]]) -> CanMate:
    return CanMate(fields[0], _exchange.moves(fields[1]))
