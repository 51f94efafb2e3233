"""What a release has pickled opens in every later one."""

import pickle
import shutil
from pathlib import Path

import pytest
import xadrez as chess
from xadrez import db, draws, endgame, pgn, prose, query, search
from xadrez.scan import Report

CRATES = Path(__file__).parents[2]
E4 = chess.Move.from_uci("e2e4")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """The pickle names its files by relative paths."""
    for name in ("version-1.xdb", "version-1.pgn"):
        shutil.copy(CRATES / "xadrez-db/tests/fixtures" / name, tmp_path)
    shutil.copytree(CRATES / "xadrez-endgame/tests/fixtures", tmp_path / "tables")
    monkeypatch.chdir(tmp_path)
    return pickle.loads((Path(__file__).parent / "fixtures/objects-0.2.0.pickle").read_bytes())


def test_values_of_0_2_0_open(stored):
    assert stored["values"] == [
        *map(chess.Move.from_uci, ["e7e8q", "0000", "N@f3"]),
        *[chess.Piece(chess.KING, chess.BLACK), chess.SquareSet(5), chess.BaseBoard()],
        *[chess.Outcome(chess.Termination.CHECKMATE, True), chess.STATUS_MISSING_KING],
        *[pgn.PovScore(pgn.MateGiven, True), pgn.Cp(1), pgn.Mate(2), pgn.Arrow(1, 2)],
        *[pgn.Comment("a", clock=1), pgn.TimeControl.from_pgn("60+1")],
        Report(2, 1, ["bad"], 1, ["mended"]),
        search.Analysis([search.Line([E4], 35, None)], 7, 9000, 0.5),
        draws.Judgement("ongoing", "*", draws.CanMate(True, [E4]), draws.CanMate(None, [])),
        *[draws.Ruling("1-0", "6.9", "time"), endgame.Value(2, 19, 19)],
        db.Continuation(E4, 6, 3, 2, 1, 2500),
        prose.Book([], [prose.BadGame(prose.Note(1, 2, "bad"), None)], []),
    ]


def test_boards_of_0_2_0_open(stored):
    board = stored["board"]
    assert board.chess960 and board.fen() == "1r2k3/8/8/3pP3/8/8/8/5RK1 w q d6 0 2"
    assert list(stored["legal_moves"]) == list(board.legal_moves)
    assert list(stored["pseudo_legal_moves"]) == list(board.pseudo_legal_moves)
    assert [board.pop().uci(), board.pop().uci()] == ["d7d5", "f1h1"]
    assert board.fen() == "1r2k3/3p4/8/4P3/8/8/8/5K1R w Kq - 0 1"


def test_games_of_0_2_0_open(stored):
    game = stored["game"]
    assert game.headers["White"] == "white"
    assert str(game).endswith("{ a } 1. e4 { [%clk 0:01:00] } ( { b } 1. d4 $2 d5 ) 1... e5 1-0")
    assert game[0].clock() == 60 and type(game.errors[0]) is chess.IllegalMoveError
    assert stored["node"] is game[1][0] and stored["found"].game is game
    assert [move.uci() for move in stored["mainline_moves"]] == ["e2e4", "e7e5"]


def test_conditions_and_tools_of_0_2_0_open(stored):
    either = query.tag("White=white") | query.reaches(material="KQvK")
    condition = either & ~query.ends("checkmate") & query.has("castling") & query.plies(2, 9)
    assert repr(stored["condition"]) == repr(condition)
    assert len(stored["database"]) == 6
    assert stored["scan"].to_arrow()["plies"].to_pylist() == [13, 20, 2, 4, 4, 5]
    mate = chess.Board("7k/8/6K1/8/8/8/8/1Q6 w - - 0 1")
    assert stored["tablebase"].probe(mate).dtm == 1
    assert stored["searcher"].search(mate, depth=2).lines[0].mate == 1
