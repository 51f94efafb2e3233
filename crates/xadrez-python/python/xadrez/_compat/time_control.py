"""The value of the `TimeControl` tag."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_PART = re.compile(r"(?:([1-9][0-9]*)/)?([0-9]+)(?:\+([0-9]+(?:\.[0-9]+)?)(d?))?")


@dataclass
class TimeControlPart:
    """One period, in seconds. Without `moves` it lasts for the rest of the game."""

    moves: int | None = None
    time: int = 0
    increment: float = 0
    delay: float = 0


def _read_part(text: str) -> TimeControlPart:
    match = _PART.fullmatch(text)
    if not match:
        raise ValueError(f"{text!r} is no period such as 300+2, 300+2d or 40/5400")
    moves, time, bonus, is_delay = match.groups()
    part = TimeControlPart(int(moves) if moves else None, int(time))
    if is_delay:
        part.delay = float(bonus)
    elif bonus:
        part.increment = float(bonus)
    return part


def _write_part(part: TimeControlPart) -> str:
    if part.increment and part.delay:
        raise ValueError("a period cannot have both an increment and a delay")
    text = f"{part.moves}/{part.time}" if part.moves else str(part.time)
    if bonus := part.increment or part.delay:
        text += f"+{str(bonus).removesuffix('.0')}{'d' if part.delay else ''}"
    return text


@dataclass
class TimeControl:
    """The periods of a game, in order. A game without a clock has none."""

    parts: list[TimeControlPart] = field(default_factory=list)

    @classmethod
    def from_pgn(cls, pgn: str) -> TimeControl:
        """Reads a value such as `300+2`, `40/5400:1800` or `-`, or raises `ValueError`."""
        parts = [] if pgn == "-" else [_read_part(part) for part in pgn.split(":")]
        if any(part.moves is None for part in parts[:-1]):
            raise ValueError(f"only the last period of {pgn!r} may lack a number of moves")
        return cls(parts)

    def pgn(self) -> str:
        """The value for the tag."""
        return ":".join(map(_write_part, self.parts)) or "-"

    def __str__(self) -> str:
        return self.pgn()
