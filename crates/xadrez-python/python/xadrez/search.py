"""The engine's search. It runs without the GIL, and Ctrl-C stops it.

>>> import xadrez
>>> analysis = Searcher().search(xadrez.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), depth=4)
>>> analysis.best_move, analysis.lines[0].mate
(Move.from_uci('a1a8'), 1)
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xadrez import Board, Move, _exchange, _extras
from xadrez.endgame import Tablebase

__all__ = ["Analysis", "Line", "Searcher"]


@dataclass(frozen=True)
class Line:
    """Moves, and their score for the side to move: either `centipawns`, or `mate` in so many moves.

    `mate` is negative if that side is mated, and 0 if it has been.
    """

    moves: list[Move]
    centipawns: int | None
    mate: int | None


@dataclass(frozen=True)
class Analysis:
    """The lines, the best first, and what they cost. A finished game has one, without moves."""

    lines: list[Line]
    depth: int
    nodes: int
    seconds: float

    @property
    def best_move(self) -> Move | None:
        """The first move of the best line, or None if there is no legal move."""
        return next(iter(self.lines[0].moves), None)


class Searcher:
    """Searches one position at a time, and remembers what it learns, though not in a pickle."""

    def __init__(
        self, *, threads: int = 1, hash_megabytes: int = 16, tablebase: Tablebase | None = None
    ) -> None:
        """Raises `MemoryError` if the system refuses the memory or the threads."""
        tables = None if tablebase is None else tablebase._native
        self._native = _extras.Searcher(threads, hash_megabytes, tables)
        self._arguments = (threads, hash_megabytes, tablebase)

    def __reduce__(self) -> tuple[Callable[..., "Searcher"], tuple[Any, ...]]:
        return _restart, self._arguments

    def search(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        mate: int | None = None,
        lines: int = 1,
        level: int | None = None,
        seed: int = 0,
    ) -> Analysis:
        """Searches until the first limit: plies, nodes, seconds, or a mate in so many moves.

        A `level` from 1 to 9 plays worse on purpose, by chances that follow from `seed`. Raises
        `ValueError` if there is no limit, or the position is not valid.
        """
        limits = {"depth": depth, "nodes": nodes, "time": time, "mate": mate}
        if all(limit is None for limit in limits.values()):
            raise ValueError("give a limit: depth, nodes, time or mate")
        settings = {**limits, "lines": lines, "level": level, "seed": seed}
        found, reached, visited, seconds = self._native.search(_exchange.played(board), settings)
        best = [Line(_exchange.moves(texts), score, plies) for texts, score, plies in found]
        return Analysis(best, reached, visited, seconds)


def _restart(threads: int, hash_megabytes: int, tablebase: Tablebase | None) -> Searcher:
    return Searcher(threads=threads, hash_megabytes=hash_megabytes, tablebase=tablebase)
