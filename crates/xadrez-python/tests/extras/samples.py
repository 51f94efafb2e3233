"""The data of the tests beside this file."""

import os
from pathlib import Path

DATA = Path(os.environ["XADREZ_TEST_DATA"])
LICHESS = DATA / "games/lichess.pgn"
VARIANTS = DATA / "variants/games.pgn"
ONE_BAD = DATA / "cases/pgn/bad-illegal-move-between-good.pgn"
REPOSITORY = Path(__file__).parents[4]
