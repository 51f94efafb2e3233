"""Sets of squares as 64-bit masks, in which bit 0 is a1 and bit 63 is h8."""

import typing as _typing
from collections import abc as _abc

from xadrez import _native
from xadrez._compat.squares import BISHOP, KING, KNIGHT, PAWN, ROOK, SQUARES, Square

Bitboard: _typing.TypeAlias = int
BB_EMPTY = 0
BB_ALL = (1 << 64) - 1

BB_SQUARES = [1 << square for square in SQUARES]
BB_A1, BB_B1, BB_C1, BB_D1, BB_E1, BB_F1, BB_G1, BB_H1 = BB_SQUARES[0:8]
BB_A2, BB_B2, BB_C2, BB_D2, BB_E2, BB_F2, BB_G2, BB_H2 = BB_SQUARES[8:16]
BB_A3, BB_B3, BB_C3, BB_D3, BB_E3, BB_F3, BB_G3, BB_H3 = BB_SQUARES[16:24]
BB_A4, BB_B4, BB_C4, BB_D4, BB_E4, BB_F4, BB_G4, BB_H4 = BB_SQUARES[24:32]
BB_A5, BB_B5, BB_C5, BB_D5, BB_E5, BB_F5, BB_G5, BB_H5 = BB_SQUARES[32:40]
BB_A6, BB_B6, BB_C6, BB_D6, BB_E6, BB_F6, BB_G6, BB_H6 = BB_SQUARES[40:48]
BB_A7, BB_B7, BB_C7, BB_D7, BB_E7, BB_F7, BB_G7, BB_H7 = BB_SQUARES[48:56]
BB_A8, BB_B8, BB_C8, BB_D8, BB_E8, BB_F8, BB_G8, BB_H8 = BB_SQUARES[56:64]

BB_FILES = [sum(BB_SQUARES[file::8]) for file in range(8)]
BB_FILE_A, BB_FILE_B, BB_FILE_C, BB_FILE_D = BB_FILES[:4]
BB_FILE_E, BB_FILE_F, BB_FILE_G, BB_FILE_H = BB_FILES[4:]
BB_RANKS = [0xFF << 8 * rank for rank in range(8)]
BB_RANK_1, BB_RANK_2, BB_RANK_3, BB_RANK_4 = BB_RANKS[:4]
BB_RANK_5, BB_RANK_6, BB_RANK_7, BB_RANK_8 = BB_RANKS[4:]

BB_BACKRANKS = BB_RANK_1 | BB_RANK_8
BB_CORNERS = BB_BACKRANKS & (BB_FILE_A | BB_FILE_H)
BB_CENTER = (BB_RANK_4 | BB_RANK_5) & (BB_FILE_D | BB_FILE_E)
BB_LIGHT_SQUARES = sum(1 << square for square in SQUARES if (square + square // 8) % 2)
BB_DARK_SQUARES = BB_ALL - BB_LIGHT_SQUARES


def _attacks(piece_type: int, color: bool = True) -> list[Bitboard]:
    return [_native.piece_attacks(piece_type, color, square) for square in SQUARES]


def _rays() -> list[list[Bitboard]]:
    """Two pieces that move alike and attack each other share just the squares of their line."""
    rays = [[BB_EMPTY] * 64 for _ in SQUARES]
    for attacks in _attacks(ROOK), _attacks(BISHOP):
        for a in SQUARES:
            for b in scan_forward(attacks[a]):
                rays[a][b] = attacks[a] & attacks[b] | 1 << a | 1 << b
    return rays


def lsb(bb: Bitboard) -> int:
    """The lowest square of a mask, or -1 if it is empty."""
    return msb(bb ^ (bb - 1)) if bb else -1


def msb(bb: Bitboard) -> int:
    """The highest square of a mask, or -1 if it is empty."""
    return bb.bit_length() - 1


def popcount(bb: Bitboard, /) -> int:
    """The number of squares in a mask."""
    return bb.bit_count()


def scan_forward(bb: Bitboard) -> _abc.Iterator[Square]:
    """The squares of a mask, from a1 upwards."""
    bb &= BB_ALL
    while bb:
        rest = bb & (bb - 1)
        yield (bb - rest).bit_length() - 1
        bb = rest


def scan_reversed(bb: Bitboard) -> _abc.Iterator[Square]:
    """The squares of a mask, from h8 downwards."""
    return reversed(list(scan_forward(bb)))


def flip_vertical(bb: Bitboard) -> Bitboard:
    """The mask with its ranks reversed."""
    return int.from_bytes(bb.to_bytes(8, "little"), "big")


def flip_horizontal(bb: Bitboard) -> Bitboard:
    """The mask with its files reversed."""
    return flip_vertical(rotate_180(bb))


def flip_diagonal(bb: Bitboard) -> Bitboard:
    """The mask reflected in the diagonal from a1 to h8."""
    bits = f"{bb:064b}"
    return int("".join([bits[file::8] for file in range(8)]), 2)


def flip_anti_diagonal(bb: Bitboard) -> Bitboard:
    """The mask reflected in the diagonal from h1 to a8."""
    return rotate_180(flip_diagonal(bb))


def rotate_90(bb: Bitboard) -> Bitboard:
    """The mask after a quarter turn clockwise."""
    return flip_vertical(flip_diagonal(bb))


def rotate_180(bb: Bitboard) -> Bitboard:
    """The mask after half a turn."""
    return int(f"{bb:064b}"[::-1], 2)


def rotate_270(bb: Bitboard) -> Bitboard:
    """The mask after three quarter turns clockwise."""
    return flip_diagonal(flip_vertical(bb))


def shift_up(b: Bitboard) -> Bitboard:
    """The squares moved one step up, as White sees the board."""
    return (b << 8) & BB_ALL


def shift_2_up(b: Bitboard) -> Bitboard:
    """The squares moved two steps up, as White sees the board."""
    return (b << 16) & BB_ALL


def shift_down(b: Bitboard) -> Bitboard:
    """The squares moved one step down, as White sees the board."""
    return b >> 8


def shift_2_down(b: Bitboard) -> Bitboard:
    """The squares moved two steps down, as White sees the board."""
    return b >> 16


def shift_right(b: Bitboard) -> Bitboard:
    """The squares moved one step right, as White sees the board."""
    return ((b & ~BB_FILE_H) << 1) & BB_ALL


def shift_2_right(b: Bitboard) -> Bitboard:
    """The squares moved two steps right, as White sees the board."""
    return ((b & ~BB_FILE_G & ~BB_FILE_H) << 2) & BB_ALL


def shift_left(b: Bitboard) -> Bitboard:
    """The squares moved one step left, as White sees the board."""
    return (b & ~BB_FILE_A) >> 1


def shift_2_left(b: Bitboard) -> Bitboard:
    """The squares moved two steps left, as White sees the board."""
    return (b & ~BB_FILE_A & ~BB_FILE_B) >> 2


def shift_up_left(b: Bitboard) -> Bitboard:
    """The squares moved one step up and left, as White sees the board."""
    return ((b & ~BB_FILE_A) << 7) & BB_ALL


def shift_up_right(b: Bitboard) -> Bitboard:
    """The squares moved one step up and right, as White sees the board."""
    return ((b & ~BB_FILE_H) << 9) & BB_ALL


def shift_down_left(b: Bitboard) -> Bitboard:
    """The squares moved one step down and left, as White sees the board."""
    return (b & ~BB_FILE_A) >> 9


def shift_down_right(b: Bitboard) -> Bitboard:
    """The squares moved one step down and right, as White sees the board."""
    return (b & ~BB_FILE_H) >> 7


def ray(a: Square, b: Square) -> Bitboard:
    """The whole rank, file or diagonal through two squares, if they share one."""
    return BB_RAYS[a][b]


def square_knight_distance(a: Square, b: Square) -> int:
    """How many moves a knight needs between two squares."""
    reached, goal, moves = BB_SQUARES[a], BB_SQUARES[b], 0
    while not reached & goal:
        for square in scan_forward(reached):
            reached |= BB_KNIGHT_ATTACKS[square]
        moves += 1
    return moves


BB_KNIGHT_ATTACKS = _attacks(KNIGHT)
BB_KING_ATTACKS = _attacks(KING)
BB_PAWN_ATTACKS = [_attacks(PAWN, False), _attacks(PAWN, True)]
BB_RAYS = _rays()
