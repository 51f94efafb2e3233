"""Has python-chess read the games on standard input, and prints their count and their plies."""

import sys

import chess.pgn

games = plies = 0
while (game := chess.pgn.read_game(sys.stdin)) is not None:
    assert not game.errors, game.errors
    games += 1
    plies += len(list(game.mainline_moves()))
print(f"games={games} plies={plies} bad=0")
