"""Has python-chess drive the engine through whole games, and prints their results."""

import sys

import chess
import chess.engine

for start in (chess.engine.SimpleEngine.popen_uci, chess.engine.SimpleEngine.popen_xboard):
    for board in (chess.Board(), chess.Board.from_chess960_pos(100)):
        with start(sys.argv[1]) as white, start(sys.argv[1]) as black:
            black.configure({name: 3 for name in black.options if "Skill" in name})
            info = white.analyse(board, chess.engine.Limit(depth=5))
            assert info["pv"][0] in board.legal_moves
            while not board.is_game_over(claim_draw=True):
                engine = white if board.turn == chess.WHITE else black
                played = engine.play(board, chess.engine.Limit(depth=6), ponder=True)
                assert played.move in board.legal_moves
                board.push(played.move)
            print(board.result(claim_draw=True))
