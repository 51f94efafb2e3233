"""Times the scans, and the work of one Dask worker, on one thread.

python benches/python/scan.py masters.pgn
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import xadrez.dask


def rate(rows: Callable[[], int], rounds: int) -> float:
    """The median of the rows a second, by the wall clock."""
    rates = []
    for _ in range(rounds):
        start = time.perf_counter()
        rates.append(rows() / (time.perf_counter() - start))
    return statistics.median(rates)


def main() -> None:
    """Prints the rows a second of each kind of work."""
    parser = argparse.ArgumentParser(description="Times the scans of xadrez.")
    parser.add_argument("file", type=Path, help="games in PGN, unpacked")
    parser.add_argument("--rounds", type=int, default=5, help="how often each runs")
    arguments = parser.parse_args()
    path = arguments.file

    def scanned(scan: Callable[..., xadrez.scan.Scan]) -> int:
        return sum(len(batch) for batch in scan(path, threads=1, on_bad_game="count"))

    def partitioned() -> int:
        frame = xadrez.dask.scan_games(path, blocksize="16 MiB", on_bad_game="count")
        return int(frame.map_partitions(len).compute(scheduler="synchronous").sum())

    for name, rows in [
        ("scan_games", lambda: scanned(xadrez.scan_games)),
        ("scan_plies", lambda: scanned(xadrez.scan_plies)),
        ("Dask worker", partitioned),
    ]:
        print(f"{name:12} {rate(rows, arguments.rounds):12,.0f} rows a second")


if __name__ == "__main__":
    main()
