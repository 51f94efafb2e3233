"""The Python half of the names shared with python-chess, exported by `xadrez` and `xadrez.pgn`."""
