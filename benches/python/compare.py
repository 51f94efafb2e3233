"""Times one script under xadrez and under python-chess, in alternating runs.

The script reads games, and for each move asks for its SAN and the number of legal moves.

    python benches/python/compare.py "$XADREZ_TEST_DATA/games/masters.pgn.xz"
"""

import argparse
import lzma
import statistics
import tempfile
import time
from pathlib import Path
from types import ModuleType

import chess.pgn
import xadrez.pgn


def script(pgn: ModuleType, path: Path) -> tuple[int, int, int]:
    """Counts the games, the letters of their SAN, and the legal moves along them."""
    games = letters = choices = 0
    with path.open(encoding="utf-8") as file:
        while (game := pgn.read_game(file)) is not None:
            games += 1
            board = game.board()
            for move in game.mainline_moves():
                letters += len(board.san(move))
                choices += board.legal_moves.count()
                board.push(move)
    return games, letters, choices


def first_games(source: Path, count: int) -> str:
    """The text up to the `Event` tag that follows so many games."""
    lines = []
    opener = lzma.open if source.suffix == ".xz" else open
    with opener(source, "rt", encoding="utf-8", errors="replace") as file:
        for line in file:
            count -= line.startswith("[Event ")
            if count < 0:
                break
            lines.append(line)
    return "".join(lines)


def main() -> None:
    """Prints the median rates and their ratio."""
    parser = argparse.ArgumentParser(description="Times xadrez against python-chess.")
    parser.add_argument("file", type=Path, help="games in PGN, plain or as .xz")
    parser.add_argument(
        "--games", type=int, default=1000, help="how many of them to read"
    )
    parser.add_argument(
        "--rounds", type=int, default=5, help="how often each library runs"
    )
    arguments = parser.parse_args()

    rates: dict[ModuleType, list[float]] = {xadrez.pgn: [], chess.pgn: []}
    answers = set()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        path.write_text(first_games(arguments.file, arguments.games), "utf-8")
        for _ in range(arguments.rounds):
            for pgn, runs in rates.items():
                # The processor's time, so that other work on the machine counts for less.
                start = time.process_time()
                answer = script(pgn, path)
                runs.append(answer[0] / (time.process_time() - start))
                answers.add(answer)
    if len(answers) != 1:
        raise SystemExit(f"the libraries disagree: {answers}")

    ours, theirs = map(statistics.median, rates.values())
    print(f"xadrez        {ours:9,.0f} games a second")
    print(f"python-chess  {theirs:9,.0f} games a second")
    print(f"ratio         {ours / theirs:9.1f}")


if __name__ == "__main__":
    main()
