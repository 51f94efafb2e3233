"""Boards, moves and games as the text that the native half takes and gives."""

import io
from collections.abc import Iterable

from xadrez import Board, Move, pgn


def played(board: Board) -> tuple[str, bool, list[str]]:
    """The board with its moves, for the sake of repetitions and of the men's names."""
    return board.root().fen(), board.chess960, [move.uci() for move in board.move_stack]


def position(board: Board) -> tuple[str, bool, list[str]]:
    """The board's present position alone."""
    return board.fen(), board.chess960, []


def moves(texts: Iterable[str]) -> list[Move]:
    return [Move.from_uci(text) for text in texts]


def game(text: str) -> pgn.Game:
    read = pgn.read_game(io.StringIO(text))
    if read is None:
        raise ValueError("the text holds no game")
    return read
