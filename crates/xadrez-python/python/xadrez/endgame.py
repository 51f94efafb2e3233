"""Endgame tables: Syzygy's files, and our own, which know the distance to mate.

A probe raises `NoTableError` if no table covers the position, `OSError` if a file is damaged, and
`ValueError` if the position is not valid.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xadrez import Board, Move, _exchange, _extras

__all__ = ["NoTableError", "Tablebase", "Value", "generate"]


class NoTableError(LookupError):
    """The table is missing, or the position has castling rights or too many men."""


@dataclass(frozen=True)
class Value:
    """What a position is worth to the side to move.

    `wdl` is 2 for a win, 1 for a win that the fifty-move rule spoils, 0 for a draw, and -1 and -2
    for the losses. `dtz` is the plies to the next capture, pawn move or mate, negative for the
    loser. `dtm` is the plies to mate, and None for a draw and from Syzygy's files.
    """

    wdl: int
    dtz: int
    dtm: int | None


class Tablebase:
    """The tables in a folder. They are opened as they are needed."""

    def __init__(
        self, folder: str | os.PathLike[str] | None = None, *, syzygy: bool = False
    ) -> None:
        """Takes our own tables, by default from where `generate` puts them.

        With `syzygy` the folder holds Syzygy's files. Several folders are parted as in ``PATH``.
        """
        if not syzygy:
            self._native = _extras.Tablebase.open(folder)
        elif folder is None:
            raise ValueError("name the folder of the Syzygy files")
        else:
            self._native = _extras.Tablebase.open_syzygy(os.fspath(folder).split(os.pathsep))
        self._arguments = (folder, syzygy)

    def __reduce__(self) -> tuple[Callable[..., "Tablebase"], tuple[Any, ...]]:
        return _reopen, self._arguments

    def probe(self, board: Board) -> Value:
        """The value of the position, with its half-move clock taken into account."""
        return Value(*self._native.probe(_exchange.position(board)))

    def probe_wdl(self, board: Board) -> int:
        """The result alone, as if the half-move clock were 0. This needs fewer files."""
        return self._native.probe_wdl(_exchange.position(board))

    def rank_moves(self, board: Board) -> list[tuple[Move, Value]]:
        """Every legal move with its value to the one who plays it, the best first."""
        ranked = self._native.rank_moves(_exchange.position(board))
        return [(Move.from_uci(text), Value(*value)) for text, value in ranked]

    def best_line(self, board: Board) -> list[Move]:
        """The best moves of both sides, to the end of the game."""
        return _exchange.moves(self._native.best_line(_exchange.position(board)))


def _reopen(folder: str | os.PathLike[str] | None, syzygy: bool) -> Tablebase:
    return Tablebase(folder, syzygy=syzygy)


def generate(
    material: str, folder: str | os.PathLike[str] | None = None, *, threads: int | None = None
) -> None:
    """Generates the table for an ending of up to five men, such as "KQvKR", and those it needs.

    After Ctrl-C the work goes on in the background until the process ends. Raises `NoTableError`
    for too many men, and `OSError` if the folder cannot be written.
    """
    _extras.generate_table(material, folder, threads)
