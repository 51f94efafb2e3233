"""Writing games in the layout of python-chess."""

from __future__ import annotations

import abc
from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, TextIO, TypeVar

from xadrez._compat import left_out
from xadrez._compat.board import Board, move_number
from xadrez._compat.comments import without_braces
from xadrez._compat.headers import tag_line

if TYPE_CHECKING:
    from xadrez._compat.nodes import ChildNode, Game, GameNode

ResultT = TypeVar("ResultT")


class Exporter(abc.ABC, Generic[ResultT]):
    """Lays out games. Lines are shorter than `columns`, unless a comment is too long for one."""

    def __init__(
        self,
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        self.columns = columns
        self.headers = headers
        self.comments = comments
        self.variations = variations
        self._line = ""
        self._needs_number = True

    def __init_subclass__(cls) -> None:
        # An exporter of python-chess is a visitor. Methods that nothing calls must not go unseen.
        for name in vars(cls):
            if name.startswith(("visit_", "begin_", "end_", "write_")):
                raise NotImplementedError(left_out.message(name, left_out.NO_VISITORS))

    @abc.abstractmethod
    def result(self) -> ResultT:
        """What `accept` returns."""

    @abc.abstractmethod
    def _emit(self, line: str) -> None: ...

    def _begin(self) -> None:
        self._needs_number = True

    def _flush(self) -> None:
        if self._line:
            self._emit(self._line.rstrip())
        self._line = ""

    def _word(self, word: str) -> None:
        if self.columns is not None and len(self._line) + len(word) >= self.columns:
            self._flush()
        self._line += word + " "

    def _glyphs(self, nags: Iterable[int]) -> None:
        if self.comments:
            for nag in sorted(nags):
                self._word(f"${nag}")

    def _remarks(self, comments: list[str]) -> None:
        if self.comments and comments:
            self._word(" ".join(f"{{ {without_braces(text)} }}" for text in comments if text))
            self._needs_number = True

    def _move(self, node: ChildNode, board: Board) -> None:
        self._remarks(node.starting_comments)
        self._glyphs(node.starting_nags)
        if board.turn or self._needs_number:
            self._word(move_number(board))
        self._word(board.san(node.move))
        self._needs_number = False
        self._glyphs(node.nags)
        self._remarks(node.comments)

    def _tree(self, start: GameNode, board: Board, has_variations: bool) -> None:
        """Writes all that follows `start`, whose position is on `board`, without recursion."""
        # A task is a node to go on from, a variation to open, or the bracket that closes one.
        tasks: list[tuple[GameNode | None, ChildNode | None, Board]] = [(start, None, board)]
        while tasks:
            node, variation, board = tasks.pop()
            if variation is not None:
                self._word("(")
                self._needs_number = True
                self._move(variation, board)
                board.push(variation.move)
                tasks += [(None, None, board), (variation, None, board)]
            elif node is None:
                self._word(")")
                self._needs_number = True
            elif node.variations:
                main, *others = node.variations
                self._move(main, board)
                tasks.append((main, None, board))
                if has_variations and self.variations:
                    tasks += [(None, other, board.copy(stack=False)) for other in others[::-1]]
                board.push(main.move)

    def _game(self, game: Game, start: GameNode) -> ResultT:
        """Writes the tags and notes of `game`, and the moves that follow `start`."""
        self._begin()
        if self.headers and game.headers:
            for name, value in game.headers.items():
                self._emit(tag_line(name, value))
            self._emit("")
        self._glyphs(game.nags)
        self._remarks(game.comments)
        if start.variations:
            self._tree(start, game.board(), True)
        self._word(game.headers.get("Result", "*"))
        self._flush()
        self._emit("")
        return self.result()

    def _moves(self, start: GameNode, first: ChildNode | None, has_variations: bool) -> ResultT:
        """Writes the move of `first`, if any, and those that follow `start`."""
        self._begin()
        if first is not None:
            self._move(first, first.parent.board())
        self._tree(start, start.board(), has_variations)
        self._flush()
        return self.result()


def checked(visitor: Exporter[ResultT]) -> Exporter[ResultT]:
    """Refuses a visitor that is no exporter."""
    if not isinstance(visitor, Exporter):
        raise NotImplementedError(left_out.message("visitors", left_out.NO_VISITORS))
    return visitor


class StringExporter(Exporter[str]):
    """Collects PGN: `game.accept(StringExporter(comments=False))` returns it."""

    def __init__(
        self,
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        super().__init__(columns=columns, headers=headers, comments=comments, variations=variations)
        self._lines: list[str] = []

    def _emit(self, line: str) -> None:
        self._lines.append(line)

    def result(self) -> str:
        """All that has been written."""
        return "\n".join(self._lines).rstrip()

    def __str__(self) -> str:
        return self.result()


class FileExporter(Exporter[int]):
    """Writes PGN to a text file, with a blank line after each game."""

    def __init__(
        self,
        handle: TextIO,
        *,
        columns: int | None = 80,
        headers: bool = True,
        comments: bool = True,
        variations: bool = True,
    ) -> None:
        super().__init__(columns=columns, headers=headers, comments=comments, variations=variations)
        self.handle = handle
        self._written = 0

    def _begin(self) -> None:
        super()._begin()
        self._written = 0

    def _emit(self, line: str) -> None:
        self.handle.write(line + "\n")
        self._written += len(line) + 1

    def result(self) -> int:
        """The number of characters in the last game."""
        return self._written
