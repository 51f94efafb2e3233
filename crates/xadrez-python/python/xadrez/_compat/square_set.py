"""A set of squares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import SupportsInt, TypeAlias

from xadrez import _native
from xadrez._compat import bitboards
from xadrez._compat.bitboards import BB_ALL, BB_EMPTY, BB_SQUARES, Bitboard
from xadrez._compat.squares import Square

IntoSquareSet: TypeAlias = SupportsInt | Iterable[Square]


def to_mask(squares: IntoSquareSet) -> Bitboard:
    """The mask of a number, a `SquareSet` or any collection of squares."""
    if hasattr(squares, "__int__"):
        return squares.__int__() & BB_ALL
    return sum({BB_SQUARES[square] for square in squares})


class SquareSet:
    """A mutable set of squares, which is also a number: its `mask`.

    Wherever another set is wanted, a mask or any collection of squares will do.
    """

    def __init__(self, squares: IntoSquareSet = BB_EMPTY) -> None:
        self.mask: Bitboard = to_mask(squares)

    @classmethod
    def from_square(cls, square: Square) -> SquareSet:
        """The set of one square."""
        return cls(BB_SQUARES[square])

    @classmethod
    def ray(cls, a: Square, b: Square) -> SquareSet:
        """The whole rank, file or diagonal through two squares, if they share one."""
        return cls(bitboards.ray(a, b))

    @classmethod
    def between(cls, a: Square, b: Square) -> SquareSet:
        """The squares strictly between two on one rank, file or diagonal."""
        return cls(_native.between(a, b))

    def copy(self) -> SquareSet:
        """An equal set."""
        return SquareSet(self.mask)

    def mirror(self) -> SquareSet:
        """The set with the ranks reversed."""
        return SquareSet(bitboards.flip_vertical(self.mask))

    def tolist(self) -> list[bool]:
        """For each of the 64 squares, whether it is in the set."""
        return [self.mask & bit != 0 for bit in BB_SQUARES]

    def carry_rippler(self) -> Iterator[Bitboard]:
        """The masks of all subsets, in ascending order."""
        subset = BB_EMPTY
        yield subset
        while subset != self.mask:
            subset = ((subset | ~self.mask) + 1) & self.mask
            yield subset

    def add(self, square: Square) -> None:
        """Puts a square in."""
        self.mask |= BB_SQUARES[square]

    def discard(self, square: Square) -> None:
        """Takes a square out, if it is in."""
        self.mask &= ~BB_SQUARES[square]

    def remove(self, square: Square) -> None:
        """Takes a square out. Raises `KeyError` if it is not in."""
        if square not in self:
            raise KeyError(square)
        self.discard(square)

    def pop(self) -> Square:
        """Takes the lowest square out and returns it. Raises `KeyError` if there is none."""
        if not self.mask:
            raise KeyError("the set has no square")
        square = bitboards.lsb(self.mask)
        self.discard(square)
        return square

    def clear(self) -> None:
        """Takes all squares out."""
        self.mask = BB_EMPTY

    def isdisjoint(self, other: IntoSquareSet) -> bool:
        """Whether no square is in both sets."""
        return not self & other

    def issubset(self, other: IntoSquareSet) -> bool:
        """Whether all these squares are in the other set."""
        return not self - other

    def issuperset(self, other: IntoSquareSet) -> bool:
        """Whether all the other set's squares are in this one."""
        return not ~self & other

    def union(self, other: IntoSquareSet) -> SquareSet:
        """The squares in either set."""
        return SquareSet(self.mask | to_mask(other))

    def intersection(self, other: IntoSquareSet) -> SquareSet:
        """The squares in both sets."""
        return SquareSet(self.mask & to_mask(other))

    def difference(self, other: IntoSquareSet) -> SquareSet:
        """The squares in this set alone."""
        return SquareSet(self.mask & ~to_mask(other))

    def symmetric_difference(self, other: IntoSquareSet) -> SquareSet:
        """The squares in exactly one of the sets."""
        return SquareSet(self.mask ^ to_mask(other))

    def update(self, *others: IntoSquareSet) -> None:
        """Puts the other sets' squares in."""
        for other in others:
            self.mask |= to_mask(other)

    def intersection_update(self, *others: IntoSquareSet) -> None:
        """Keeps the squares that are in all the other sets."""
        for other in others:
            self.mask &= to_mask(other)

    def difference_update(self, other: IntoSquareSet) -> None:
        """Takes the other set's squares out."""
        self.mask &= ~to_mask(other)

    def symmetric_difference_update(self, other: IntoSquareSet) -> None:
        """Takes out those of the other set's squares that are in, and puts in the rest."""
        self.mask ^= to_mask(other)

    def __or__(self, other: IntoSquareSet) -> SquareSet:
        return self.union(other)

    def __and__(self, other: IntoSquareSet) -> SquareSet:
        return self.intersection(other)

    def __sub__(self, other: IntoSquareSet) -> SquareSet:
        return self.difference(other)

    def __xor__(self, other: IntoSquareSet) -> SquareSet:
        return self.symmetric_difference(other)

    def __ior__(self, other: IntoSquareSet) -> SquareSet:
        self.update(other)
        return self

    def __iand__(self, other: IntoSquareSet) -> SquareSet:
        self.intersection_update(other)
        return self

    def __isub__(self, other: IntoSquareSet) -> SquareSet:
        self.difference_update(other)
        return self

    def __ixor__(self, other: IntoSquareSet) -> SquareSet:
        self.symmetric_difference_update(other)
        return self

    def __lshift__(self, shift: int) -> SquareSet:
        return SquareSet(self.mask << shift)

    def __rshift__(self, shift: int) -> SquareSet:
        return SquareSet(self.mask >> shift)

    def __ilshift__(self, shift: int) -> SquareSet:
        self.mask = (self << shift).mask
        return self

    def __irshift__(self, shift: int) -> SquareSet:
        self.mask >>= shift
        return self

    def __invert__(self) -> SquareSet:
        return SquareSet(~self.mask)

    def __contains__(self, square: Square) -> bool:
        return self.mask & BB_SQUARES[square] != 0

    def __iter__(self) -> Iterator[Square]:
        return bitboards.scan_forward(self.mask)

    def __reversed__(self) -> Iterator[Square]:
        return bitboards.scan_reversed(self.mask)

    def __len__(self) -> int:
        return self.mask.bit_count()

    def __bool__(self) -> bool:
        return self.mask != 0

    def __int__(self) -> int:
        return self.mask

    def __index__(self) -> int:
        return self.mask

    def __eq__(self, other: object) -> bool:
        try:
            return self.mask == to_mask(other)  # type: ignore[arg-type]
        except (TypeError, ValueError, IndexError):
            return NotImplemented

    def __repr__(self) -> str:
        return f"SquareSet(0x{self.mask:019_X})"

    def __str__(self) -> str:
        cells = ["1" if is_in else "." for is_in in self.tolist()]
        return "\n".join(" ".join(cells[first : first + 8]) for first in range(56, -1, -8))

    def _repr_svg_(self) -> str:
        return _native.diagram("8/8/8/8/8/8/8/8", self.mask)
