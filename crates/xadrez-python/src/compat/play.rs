//! The native part of `Board`: the rest of the FEN, moves, notation and endings.

use pyo3::{
    exceptions::PyIndexError,
    intern,
    prelude::*,
    types::{PyDict, PyList, PyString, PyTuple},
};
use xadrez_board::{Bitboard, Color, Position, Setup, SetupErrorKind, Square, Variant};
use xadrez_notation::{MoveErrorKind, MoveReader, MoveWriter, Notation};

use super::{
    AmbiguousMoveError, IllegalMoveError, InvalidMoveError,
    convert::{to_color, to_square, value_error},
    generate::{self, LegalMoveGenerator},
    moves::Move,
    placement::Placement,
    state::{State, split_promoted},
};

/// A position and the moves that led to it.
#[pyclass(module = "xadrez._native", extends = Placement, subclass)]
#[derive(Debug)]
pub(super) struct Play;

type Ref<'py> = PyRef<'py, Play>;
type Mut<'py> = PyRefMut<'py, Play>;
type Text<'py> = PyResult<Bound<'py, PyString>>;

fn state<'a>(board: &'a Ref<'_>) -> &'a State {
    &board.as_super().state
}

fn edit(mut board: Mut<'_>, change: impl FnOnce(&mut Setup)) {
    board.as_super().state.edit(change);
}

fn write<'py>(board: &Ref<'py>, mv: Move, writer: &MoveWriter) -> Text<'py> {
    let (position, ply) = state(board).resolve(mv)?;
    Ok(PyString::new(board.py(), &writer.write(position, ply)))
}

#[pymethods]
impl Play {
    /// The arguments are for the `__init__` of subclasses.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs))]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Placement::start(_args.py())).add_subclass(Self)
    }

    /// The side to move.
    #[getter]
    fn get_turn(slf: Ref<'_>) -> bool {
        state(&slf).setup.turn == Color::White
    }

    #[setter]
    fn set_turn(slf: Mut<'_>, color: &Bound<'_, PyAny>) -> PyResult<()> {
        to_color(color).map(|color| edit(slf, |setup| setup.turn = color))
    }

    /// The squares of the rooks that may castle, as a mask.
    #[getter]
    fn get_castling_rights(slf: Ref<'_>) -> u64 {
        state(&slf).setup.castling_rights.0
    }

    #[setter]
    fn set_castling_rights(slf: Mut<'_>, mask: u64) {
        edit(slf, |setup| setup.castling_rights = Bitboard(mask));
    }

    /// The square that a pawn has just skipped, whether or not it can be captured.
    #[getter]
    fn get_ep_square(slf: Ref<'_>) -> Option<usize> {
        state(&slf).setup.en_passant.map(Square::index)
    }

    #[setter]
    fn set_ep_square(slf: Mut<'_>, square: Option<i64>) -> PyResult<()> {
        square.map(to_square).transpose().map(|square| edit(slf, |setup| setup.en_passant = square))
    }

    /// The plies since the last capture or pawn move.
    #[getter]
    fn get_halfmove_clock(slf: Ref<'_>) -> u32 {
        state(&slf).setup.halfmove_clock
    }

    #[setter]
    fn set_halfmove_clock(slf: Mut<'_>, plies: u32) {
        edit(slf, |setup| setup.halfmove_clock = plies);
    }

    /// The number of the move to be played.
    #[getter]
    fn get_fullmove_number(slf: Ref<'_>) -> u32 {
        state(&slf).setup.fullmove_number
    }

    #[setter]
    fn set_fullmove_number(slf: Mut<'_>, number: u32) {
        edit(slf, |setup| setup.fullmove_number = number);
    }

    /// Whether castling follows Chess960, where the king's move goes onto its rook.
    #[getter]
    fn get_chess960(slf: Ref<'_>) -> bool {
        state(&slf).setup.variant == Variant::Chess960
    }

    #[setter]
    fn set_chess960(slf: Mut<'_>, chess960: &Bound<'_, PyAny>) -> PyResult<()> {
        let variant = if chess960.is_truthy()? { Variant::Chess960 } else { Variant::Standard };
        edit(slf, |setup| setup.variant = variant);
        Ok(())
    }

    /// The moves played so far. Change it with `push` and `pop`.
    #[getter]
    fn get_move_stack(slf: Ref<'_>) -> Py<PyList> {
        slf.as_super().moves.clone_ref(slf.py())
    }

    #[setter]
    fn set_move_stack(mut slf: Mut<'_>, moves: Py<PyList>) {
        slf.as_super().moves = moves;
    }

    /// The legal moves: iterate over them, `count()` them, or test with `in`.
    #[getter]
    fn legal_moves(slf: Py<Self>) -> LegalMoveGenerator {
        LegalMoveGenerator { board: slf }
    }

    /// Forgets the moves, and keeps the position.
    fn clear_stack(mut slf: Mut<'_>) {
        let py = slf.py();
        slf.as_super().forget_moves(py);
    }

    /// Sets the position from a FEN, and forgets the moves. Only the syntax is checked.
    fn set_fen(mut slf: Mut<'_>, fen: &str) -> PyResult<()> {
        let (bare, promoted) = split_promoted(fen);
        let mut setup: Setup =
            bare.parse().map_err(|fault| value_error(format!("bad FEN {fen:?}: {fault}")))?;
        setup.variant = slf.as_super().state.setup.variant;
        setup.fullmove_number = setup.fullmove_number.max(1);
        slf.as_super().state = State::new(setup, promoted);
        Self::clear_stack(slf);
        Ok(())
    }

    /// The FEN, with only the sound castling rights, and with this en passant square.
    fn _fen(slf: Ref<'_>, shredder: bool, ep_square: Option<i64>) -> PyResult<String> {
        let en_passant = ep_square.map(to_square).transpose()?;
        let setup = Setup { en_passant, ..state(&slf).repaired() };
        Ok(if shredder { setup.shredder_fen() } else { setup.fen() }.to_string())
    }

    /// Those of the castling rights for which king and rook are in place, as a mask.
    fn clean_castling_rights(slf: Ref<'_>) -> u64 {
        state(&slf).repaired().castling_rights.0
    }

    /// Whether a capture en passant is legal. It is not where no move can be played.
    fn has_legal_en_passant(slf: Ref<'_>) -> bool {
        state(&slf).validated.is_ok_and(|position| position.en_passant().is_some())
    }

    /// The faults of the position, as the bits of `Status`.
    fn _status(slf: Ref<'_>) -> u32 {
        use SetupErrorKind::*;
        let setup = &state(&slf).setup;
        let bits = [
            (MissingKing, 2),
            (TooManyKings, 4),
            (PawnOnBackRank, 8),
            (StaleCastlingRight, 16),
            (FalseEnPassant, 32),
            (OpponentInCheck, 64),
            (UnreachableCheck, 128),
            (TooManyMen, 256),
            (UnreachableMaterial, 256),
        ];
        let faults = bits.into_iter().filter(|&(kind, _)| setup.has_fault(kind));
        faults.fold(setup.board.occupied().is_empty().into(), |status, (_, bit)| status | bit)
    }

    /// Plays a legal move, or the null move outside check. Raises `IllegalMoveError` otherwise.
    fn push(mut slf: Mut<'_>, r#move: PyRef<'_, Move>) -> PyResult<()> {
        let board: &mut Placement = slf.as_super();
        let (position, ply) = board.state.resolve(*r#move)?;
        let next = board.state.after(*position, ply);
        board.moves.bind(r#move.py()).append(Move::of(ply, position.variant()))?;
        board.earlier.push(std::mem::replace(&mut board.state, next));
        Ok(())
    }

    /// Takes the last move back and returns it. Raises `IndexError` if there is none.
    fn pop(mut slf: Mut<'_>) -> PyResult<Bound<'_, PyAny>> {
        let py = slf.py();
        let board: &mut Placement = slf.as_super();
        let variant = board.state.setup.variant;
        board.state =
            board.earlier.pop().ok_or_else(|| PyIndexError::new_err("no move to take back"))?;
        if board.state.setup.variant != variant {
            board.state.edit(|setup| setup.variant = variant);
        }
        board.moves.bind(py).call_method0(intern!(py, "pop"))
    }

    /// Whether the move is legal. The null move is not.
    fn is_legal(slf: Ref<'_>, r#move: PyRef<'_, Move>) -> PyResult<bool> {
        state(&slf).is_legal(*r#move)
    }

    fn _moves(slf: Ref<'_>, legal: bool, from_mask: u64, to_mask: u64) -> PyResult<Vec<Move>> {
        let generate = if legal { generate::legal } else { generate::pseudo_legal };
        Ok(generate(state(&slf).position()?, Bitboard(from_mask), Bitboard(to_mask)))
    }

    /// The legal move in this board's spelling, or in the one that is asked for.
    #[pyo3(signature = (r#move, chess960=None))]
    fn _spell(slf: Ref<'_>, r#move: PyRef<'_, Move>, chess960: Option<bool>) -> PyResult<Move> {
        let (position, ply) = state(&slf).resolve(*r#move)?;
        let onto_rook = chess960.unwrap_or(position.variant() == Variant::Chess960);
        Ok(Move::of(ply, if onto_rook { Variant::Chess960 } else { Variant::Standard }))
    }

    /// A legal move in standard algebraic notation, such as `Nf3`.
    fn san<'py>(slf: Ref<'py>, r#move: PyRef<'_, Move>) -> Text<'py> {
        write(&slf, *r#move, &MoveWriter::SAN)
    }

    /// A legal move in long algebraic notation, such as `Ng1-f3`.
    fn lan<'py>(slf: Ref<'py>, r#move: PyRef<'_, Move>) -> Text<'py> {
        write(&slf, *r#move, &MoveWriter::new(Notation::Lan))
    }

    /// The legal move that the text means.
    ///
    /// Raises `InvalidMoveError`, `IllegalMoveError` or `AmbiguousMoveError`.
    fn parse_san(slf: Ref<'_>, san: &str) -> PyResult<Move> {
        const READER: &MoveReader = &MoveReader::new();
        let position = state(&slf).position()?;
        let ply = READER.read(position, san).map_err(|fault| {
            let message = format!("{san:?} in {position}: {fault}");
            match fault.kind() {
                MoveErrorKind::Illegal => IllegalMoveError::new_err(message),
                MoveErrorKind::Ambiguous => AmbiguousMoveError::new_err(message),
                _ => InvalidMoveError::new_err(message),
            }
        })?;
        Ok(Move::of(ply, position.variant()))
    }

    /// The pieces that give check, as a mask.
    fn checkers_mask(slf: Ref<'_>) -> u64 {
        state(&slf).checkers(state(&slf).setup.turn).0
    }

    /// Whether the side to move is in check.
    fn is_check(slf: Ref<'_>) -> bool {
        Self::checkers_mask(slf) != 0
    }

    /// Whether the side that is not to move is in check, which only editing can bring about.
    fn was_into_check(slf: Ref<'_>) -> bool {
        state(&slf).checkers(!state(&slf).setup.turn).any()
    }

    /// Whether a legal move gives check.
    fn gives_check(slf: Ref<'_>, r#move: PyRef<'_, Move>) -> PyResult<bool> {
        let (position, ply) = state(&slf).resolve(*r#move)?;
        Ok(ply.to_move().is_some_and(|mv| position.gives_check(mv)))
    }

    /// Whether a legal move mates.
    fn gives_checkmate(slf: Ref<'_>, r#move: PyRef<'_, Move>) -> PyResult<bool> {
        let (position, ply) = state(&slf).resolve(*r#move)?;
        Ok(ply.play(position).is_ok_and(|next| next.is_checkmate()))
    }

    /// Whether the side to move is mated.
    fn is_checkmate(slf: Ref<'_>) -> PyResult<bool> {
        state(&slf).position().map(Position::is_checkmate)
    }

    /// Whether the side to move has no legal move and is not in check.
    fn is_stalemate(slf: Ref<'_>) -> PyResult<bool> {
        state(&slf).position().map(Position::is_stalemate)
    }

    /// Whether neither side has the material to mate.
    fn is_insufficient_material(slf: Ref<'_>) -> bool {
        xadrez_draw::is_insufficient_material(state(&slf).board())
    }

    /// Whether a side lacks the material to mate, even with the opponent's help.
    fn has_insufficient_material(slf: Ref<'_>, color: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(xadrez_draw::lacks_mating_material(state(&slf).board(), to_color(color)?))
    }

    /// Whether the position has stood on the board at least `count` times.
    #[pyo3(signature = (count=3))]
    fn is_repetition(slf: Ref<'_>, count: i64) -> PyResult<bool> {
        Ok(slf.as_super().occurrences(state(&slf).position()?) as i64 >= count)
    }

    /// Whether the position stands for the third time, or a legal move makes one do so.
    fn can_claim_threefold_repetition(slf: Ref<'_>) -> PyResult<bool> {
        let (board, position) = (slf.as_super(), state(&slf).position()?);
        let repeats = |mv| board.occurrences(&position.play_unchecked(mv)) >= 2;
        Ok(board.occurrences(position) >= 3 || position.legal_moves().into_iter().any(repeats))
    }

    /// Whether fifty moves have passed without a capture or a pawn move, or a legal move
    /// completes them, and the game is not over by mate or stalemate.
    fn can_claim_fifty_moves(slf: Ref<'_>) -> PyResult<bool> {
        let position = state(&slf).position()?;
        let holds = |at: &Position| at.halfmove_clock() >= 100 && at.has_legal_move();
        Ok(holds(position)
            || position.legal_moves().into_iter().any(|mv| holds(&position.play_unchecked(mv))))
    }
}
