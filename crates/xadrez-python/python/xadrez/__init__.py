"""Fast chess under the names of python-chess.

>>> import xadrez as chess
>>> board = chess.Board()
>>> board.push_san("e4")
Move.from_uci('e2e4')
>>> board.legal_moves.count()
20
"""

import typing as _typing

from xadrez import pgn as pgn
from xadrez._compat import left_out as _left_out
from xadrez._compat.base_board import BaseBoard as BaseBoard
from xadrez._compat.bitboards import *  # noqa: F403
from xadrez._compat.board import Board as Board
from xadrez._compat.board import EnPassantSpec as EnPassantSpec
from xadrez._compat.board import PseudoLegalMoveGenerator as PseudoLegalMoveGenerator
from xadrez._compat.outcome import *  # noqa: F403
from xadrez._compat.piece import Piece as Piece
from xadrez._compat.square_set import IntoSquareSet as IntoSquareSet
from xadrez._compat.square_set import SquareSet as SquareSet
from xadrez._compat.squares import *  # noqa: F403
from xadrez._native import AmbiguousMoveError as AmbiguousMoveError
from xadrez._native import IllegalMoveError as IllegalMoveError
from xadrez._native import InvalidMoveError as InvalidMoveError
from xadrez._native import LegalMoveGenerator as LegalMoveGenerator
from xadrez._native import Move as Move
from xadrez._native import __version__ as __version__
from xadrez._native import between as between
from xadrez.scan import scan_games as scan_games
from xadrez.scan import scan_plies as scan_plies

# Hidden from type checkers, which would take it to allow any name.
if not _typing.TYPE_CHECKING:
    __getattr__ = _left_out.missing_attribute(__name__, _left_out.CORE)
