"""A piece."""

from __future__ import annotations

from dataclasses import dataclass

from xadrez import _native
from xadrez._compat.squares import (
    COLORS,
    PIECE_TYPES,
    UNICODE_PIECE_SYMBOLS,
    Color,
    PieceType,
    piece_symbol,
)


@dataclass(frozen=True, repr=False)
class Piece:
    """A piece type and a colour."""

    piece_type: PieceType
    color: Color

    @classmethod
    def from_symbol(cls, symbol: str) -> Piece:
        """The piece with a letter of FEN. Raises `ValueError` for any other text."""
        if symbol not in UNICODE_PIECE_SYMBOLS:
            raise ValueError(f"{symbol!r} is no piece's letter")
        return cls(" pnbrqk".index(symbol.lower()), symbol.isupper())

    def symbol(self) -> str:
        """The letter of FEN: a capital for White."""
        letter = piece_symbol(self.piece_type)
        return letter.upper() if self.color else letter

    def unicode_symbol(self, *, invert_color: bool = False) -> str:
        """The figurine. `invert_color` suits light text on a dark ground."""
        return UNICODE_PIECE_SYMBOLS[self.symbol().swapcase() if invert_color else self.symbol()]

    def __hash__(self) -> int:
        # Scripts use this number, from 0 to 11, as the index of a plane.
        return self.piece_type - 1 + 6 * (not self.color)

    def __str__(self) -> str:
        return self.symbol()

    def __repr__(self) -> str:
        return f"Piece.from_symbol({self.symbol()!r})"

    def _repr_svg_(self) -> str:
        return _native.piece_svg(self.piece_type, bool(self.color))


PIECES = [Piece(piece_type, color) for color in COLORS for piece_type in PIECE_TYPES]
