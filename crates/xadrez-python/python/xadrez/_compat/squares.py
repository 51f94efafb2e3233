"""Colours, piece types, files, ranks and squares, which are all plain numbers."""

import typing as _typing

Color: _typing.TypeAlias = bool
ColorName: _typing.TypeAlias = _typing.Literal["white", "black"]
WHITE: Color = True
BLACK: Color = False
COLORS = [WHITE, BLACK]
COLOR_NAMES: list[ColorName] = ["black", "white"]

PieceType: _typing.TypeAlias = int
PIECE_TYPES = list(range(1, 7))
PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = PIECE_TYPES
PIECE_SYMBOLS = [None, *"pnbrqk"]
PIECE_NAMES = [None, "pawn", "knight", "bishop", "rook", "queen", "king"]
UNICODE_PIECE_SYMBOLS = dict(zip("RrNnBbQqKkPp", "♖♜♘♞♗♝♕♛♔♚♙♟", strict=True))

File: _typing.TypeAlias = int
FILES = list(range(8))
FILE_A, FILE_B, FILE_C, FILE_D, FILE_E, FILE_F, FILE_G, FILE_H = FILES
FILE_NAMES = list("abcdefgh")

Rank: _typing.TypeAlias = int
RANKS = list(range(8))
RANK_1, RANK_2, RANK_3, RANK_4, RANK_5, RANK_6, RANK_7, RANK_8 = RANKS
RANK_NAMES = list("12345678")

Square: _typing.TypeAlias = int
SQUARES = list(range(64))
A1, B1, C1, D1, E1, F1, G1, H1 = SQUARES[0:8]
A2, B2, C2, D2, E2, F2, G2, H2 = SQUARES[8:16]
A3, B3, C3, D3, E3, F3, G3, H3 = SQUARES[16:24]
A4, B4, C4, D4, E4, F4, G4, H4 = SQUARES[24:32]
A5, B5, C5, D5, E5, F5, G5, H5 = SQUARES[32:40]
A6, B6, C6, D6, E6, F6, G6, H6 = SQUARES[40:48]
A7, B7, C7, D7, E7, F7, G7, H7 = SQUARES[48:56]
A8, B8, C8, D8, E8, F8, G8, H8 = SQUARES[56:64]
SQUARE_NAMES = [file + rank for rank in RANK_NAMES for file in FILE_NAMES]
SQUARES_MIRRORED = [index ^ 56 for index in SQUARES]

STARTING_BOARD_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
STARTING_FEN = f"{STARTING_BOARD_FEN} w KQkq - 0 1"


def _index(names: list[str], name: str, kind: str) -> int:
    try:
        return names.index(name)
    except ValueError:
        raise ValueError(f"{name!r} is no {kind} from {names[0]} to {names[-1]}") from None


def piece_symbol(piece_type: PieceType) -> str:
    """The small letter of a piece type, such as `n`."""
    return PIECE_SYMBOLS[piece_type] or ""


def piece_name(piece_type: PieceType) -> str:
    """The English name of a piece type, such as `knight`."""
    return PIECE_NAMES[piece_type] or ""


def parse_square(name: str) -> Square:
    """The square with a name such as `e4`. Raises `ValueError` for any other text."""
    return _index(SQUARE_NAMES, name, "square")


def parse_file(name: str) -> File:
    """The file with a name such as `e`. Raises `ValueError` for any other text."""
    return _index(FILE_NAMES, name, "file")


def parse_rank(name: str) -> Rank:
    """The rank with a name such as `4`. Raises `ValueError` for any other text."""
    return _index(RANK_NAMES, name, "rank")


def square_name(square: Square) -> str:
    """A square's name, such as `e4`."""
    return SQUARE_NAMES[square]


def file_name(file: File) -> str:
    """A file's letter."""
    return FILE_NAMES[file]


def rank_name(rank: Rank) -> str:
    """A rank's digit."""
    return RANK_NAMES[rank]


def square(file_index: File, rank_index: Rank) -> Square:
    """The square on a file and a rank, both counted from 0."""
    return file_index + 8 * rank_index


def square_file(square: Square) -> File:
    """A square's file, with 0 for the a-file."""
    return square % 8


def square_rank(square: Square) -> Rank:
    """A square's rank, with 0 for the first."""
    return square // 8


def square_distance(a: Square, b: Square) -> int:
    """How many moves a king needs between two squares."""
    return max(abs(a % 8 - b % 8), abs(a // 8 - b // 8))


def square_manhattan_distance(a: Square, b: Square) -> int:
    """How many steps along ranks and files lie between two squares."""
    return abs(a % 8 - b % 8) + abs(a // 8 - b // 8)


def square_flip_vertical(square: Square) -> Square:
    """The square with the ranks reversed: a1 becomes a8."""
    return square ^ 56


def square_mirror(square: Square) -> Square:
    """The same square for the other side: a1 becomes a8."""
    return square ^ 56


def square_flip_horizontal(square: Square) -> Square:
    """The square with the files reversed: a1 becomes h1."""
    return square ^ 7


def square_flip_diagonal(square: Square) -> Square:
    """The square reflected in the diagonal from a1 to h8."""
    return square % 8 * 8 + square // 8


def square_flip_anti_diagonal(square: Square) -> Square:
    """The square reflected in the diagonal from h1 to a8."""
    return square_flip_diagonal(square) ^ 63


def square_rotate_90(square: Square) -> Square:
    """The square after a quarter turn clockwise: a1 becomes a8."""
    return square_flip_diagonal(square) ^ 56


def square_rotate_180(square: Square) -> Square:
    """The square after half a turn: a1 becomes h8."""
    return square ^ 63


def square_rotate_270(square: Square) -> Square:
    """The square after three quarter turns clockwise: a1 becomes h1."""
    return square_flip_diagonal(square) ^ 7
