"""Moves and games in five notations, with the piece letters of many languages.

A language is an ISO 639-1 code, ``"figurine"``, or your own letters as ``"P,N,B,R,Q,K"``.

>>> import xadrez
>>> board = xadrez.Board()
>>> moves = read_line(board, "1. P-K4 P-K4 2. Kt-KB3")
>>> write_line(board, moves, "san", language="de")
'1. e4 e5 2. Sf3'
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from xadrez import Board, Move, _exchange, _extras, pgn

__all__ = [
    "LANGUAGES",
    "Notation",
    "read_line",
    "read_move",
    "write_game",
    "write_line",
    "write_move",
]

Notation: TypeAlias = Literal["san", "long", "coordinate", "numeric", "descriptive"]

LANGUAGES: dict[str, str] = dict(_extras.languages())
"""The English name of each language, by its code."""


def read_move(
    board: Board, text: str, notation: Notation | None = None, *, language: str = "en"
) -> Move:
    """The legal move that the text means, in the given notation or else in any.

    Raises `InvalidMoveError`, `IllegalMoveError` or `AmbiguousMoveError`.
    """
    return Move.from_uci(_extras.read_move(_exchange.played(board), text, (notation, language)))


def read_line(
    board: Board, text: str, notation: Notation | None = None, *, language: str = "en"
) -> list[Move]:
    """The moves of a score, with or without numbers. Later moves may settle an ambiguous one.

    The board is left as it is. Raises as `read_move` does.
    """
    return _exchange.moves(_extras.read_line(_exchange.played(board), text, (notation, language)))


def write_move(
    board: Board, move: Move, notation: Notation = "san", *, language: str = "en"
) -> str:
    """The text of a move. Raises `IllegalMoveError` if it is not legal on the board."""
    return _extras.write_moves(_exchange.played(board), [move.uci()], (notation, language))[0]


def write_line(
    board: Board, moves: Iterable[Move], notation: Notation = "san", *, language: str = "en"
) -> str:
    """The moves with their numbers. Raises `IllegalMoveError` if one is not legal."""
    texts = [move.uci() for move in moves]
    written = _extras.write_moves(_exchange.played(board), texts, (notation, language))
    words = [f"{board.fullmove_number}..."] if written and not board.turn else []
    for ply, text in enumerate(written, 2 * board.fullmove_number + (not board.turn)):
        words.append(text if ply % 2 else f"{ply // 2}. {text}")
    return " ".join(words)


def write_game(game: pgn.Game, notation: Notation = "san", *, language: str = "en") -> str:
    """A game as PGN in another notation, with its comments and variations.

    Raises `ValueError` if the game has an illegal move.
    """
    return _extras.write_game(str(game), (notation, language))
