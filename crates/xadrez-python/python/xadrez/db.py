"""A database of games in one file, as the command ``xadrez-db`` keeps it.

Every method raises `OSError` if the file cannot be used or is damaged.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from xadrez import Board, Move, _exchange, _extras, pgn
from xadrez.query import Condition
from xadrez.scan import Options, Paths, Report, Scan, _report, _Source, scan_games, scan_plies

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Continuation", "Database"]


@dataclass(frozen=True)
class Continuation:
    """A move that was played in a position, its results, and the mean rating of its players."""

    move: Move
    games: int
    white_wins: int
    draws: int
    black_wins: int
    mean_rating: int | None


def _filter(where: Condition | None) -> _extras.Filter | None:
    return None if where is None else where._native


class Database:
    """Games by their ids, which count from 1 and are never given twice. It pickles as its path."""

    path: str

    def __init__(
        self, path: str | os.PathLike[str], *, create: bool = False, threads: int | None = None
    ) -> None:
        """Opens a database. With `create`, an empty one is first made if there is no such file."""
        self.path, self._threads = os.path.abspath(path), threads
        if not create:
            os.stat(self.path)
        self._native = _extras.Database(self.path, create, threads)

    def __reduce__(self) -> tuple[Callable[..., "Database"], tuple[Any, ...]]:
        return _reopen, (self.path, self._threads)

    def __repr__(self) -> str:
        return f"Database({self.path!r})"

    def __len__(self) -> int:
        return self.count()

    def __iter__(self) -> Iterator[int]:
        return iter(self.find())

    def __contains__(self, game_id: int) -> bool:
        return game_id > 0 and self._native.contains(game_id)

    def __getitem__(self, game_id: int) -> pgn.Game:
        """Raises `KeyError` if there is no such game, and `ValueError` if it is of a variant."""
        text = self._native.get(max(game_id, 0))
        if text is None:
            raise KeyError(game_id)
        return _exchange.game(text)

    def __setitem__(self, game_id: int, game: pgn.Game) -> None:
        """Replaces a game. Raises `KeyError` if there is none with this id."""
        if not self._native.change(max(game_id, 0), str(game)):
            raise KeyError(game_id)

    def __delitem__(self, game_id: int) -> None:
        if not self._native.change(max(game_id, 0), None):
            raise KeyError(game_id)

    def add(self, *games: pgn.Game) -> list[int]:
        """Adds games, and returns their ids. If one is bad, raises `ValueError` and adds none."""
        return self._native.add([str(game) for game in games])

    def import_files(self, paths: Paths, **options: "Unpack[Options]") -> Report:
        """Adds the games of files, variants included. On an exception or Ctrl-C none is added.

        With ``unique=True`` a game is also left out if the database has it already.
        """
        source = _Source.of(paths, {**options, "unique": False})
        if any(os.path.samefile(path, self.path) for path in source.paths):
            raise ValueError("a database cannot be imported into itself")
        report = _report(self._native.add_files(source.native(), options.get("unique", False)))
        source.tell(report)
        return report

    def find(self, where: Condition | None = None) -> list[int]:
        """The ids of the games that meet the condition, in order."""
        return self._native.find(_filter(where))

    def count(self, where: Condition | None = None) -> int:
        """The number of games that meet the condition."""
        return self._native.count(_filter(where))

    def explore(self, board: Board, where: Condition | None = None) -> list[Continuation]:
        """The moves that were played in the board's position, the most common first."""
        found = self._native.explore(_exchange.position(board), _filter(where))
        return [Continuation(Move.from_uci(row[0]), *row[1:]) for row in found]

    def scan_games(
        self, where: Condition | None = None, *, columns: Sequence[str] | None = None
    ) -> Scan:
        """A table with a row for each game. Its column ``game`` is the id."""
        return scan_games(self.path, columns=columns, where=where, threads=self._threads)

    def scan_plies(
        self, where: Condition | None = None, *, columns: Sequence[str] | None = None
    ) -> Scan:
        """A table with a row for each ply."""
        return scan_plies(self.path, columns=columns, where=where, threads=self._threads)

    def verify(self) -> None:
        """Checks every checksum and replays every game."""
        self._native.verify()


def _reopen(path: str, threads: int | None) -> Database:
    return Database(path, threads=threads)
