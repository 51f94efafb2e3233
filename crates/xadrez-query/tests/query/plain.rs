//! Random conditions, with their meaning worked out in the slow and obvious way.

use fastrand::Rng;
use xadrez_board::{Board, Color, Piece, Ply, Position, Role, Square};
use xadrez_draw::{History, Rules};
use xadrez_pgn::Game;
use xadrez_query::{Condition, PositionTest};

pub(crate) fn pieces() -> impl Iterator<Item = Piece> {
    Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)))
}

pub(crate) fn count(board: &Board, piece: Piece) -> usize {
    Square::ALL.into_iter().filter(|&square| board.piece_at(square) == Some(piece)).count()
}

pub(crate) fn positions(game: &Game) -> Vec<Position> {
    game.main_line().map(|(position, ..)| position).chain([game.end()]).collect()
}

/// A test of a position, and what it should mean.
pub(crate) struct Test(pub(crate) PositionTest, pub(crate) Box<dyn Fn(&Position) -> bool>);

/// The men of a board with some counts left open, as text and as a test.
pub(crate) fn material(rng: &mut Rng, model: Board) -> (String, impl Fn(&Board) -> bool + use<>) {
    let (mut text, mut ranges) = (String::new(), Vec::new());
    for piece in pieces() {
        if piece == Role::Pawn.of(Color::Black) {
            text.push('v');
        }
        let (letter, exact) = (piece.role.to_char().to_string(), count(&model, piece));
        let is_open = rng.u8(..3) == 0 || piece.role == Role::King && exact == 0;
        let least = if is_open { rng.usize(..=exact) } else { exact };
        text += &(letter.repeat(least) + &if is_open { letter + "*" } else { String::new() });
        ranges.push((piece, least..=if is_open { 64 } else { exact }));
    }
    (text, move |board: &Board| ranges.iter().all(|(it, range)| range.contains(&count(board, *it))))
}

/// Terms that mostly hold on a board, as text and as a test.
pub(crate) fn pattern(rng: &mut Rng, model: Board) -> (String, impl Fn(&Board) -> bool + use<>) {
    let holds = |board: &Board, piece: Piece, place: &str| {
        board.pieces().any(|(square, it)| it == piece && square.to_string().contains(place))
    };
    let men: Vec<_> = model.pieces().collect();
    let terms: Vec<(bool, Piece, String)> = (0..rng.usize(1..4))
        .map(|_| {
            let any = (Square::ALL[rng.usize(..64)], pieces().nth(rng.usize(..12)).unwrap());
            let (square, piece) = if rng.u8(..3) == 0 { any } else { men[rng.usize(..men.len())] };
            let place = &square.to_string()[[0..2, 0..2, 0..1, 1..2, 0..0][rng.usize(..5)].clone()];
            (holds(&model, piece, place) != (rng.u8(..8) == 0), piece, place.into())
        })
        .collect();
    let words = terms.iter().map(|(is_there, piece, place)| {
        format!("{}{}{place} ", if *is_there { "" } else { "!" }, piece.to_char())
    });
    (words.collect(), move |board: &Board| {
        terms.iter().all(|(is_there, piece, place)| holds(board, *piece, place) == *is_there)
    })
}

/// A test that is modelled on some of these positions.
pub(crate) fn test(rng: &mut Rng, models: &[Position], depth: u8) -> Test {
    let model = models[rng.usize(..models.len())];
    let model = if rng.u8(..8) == 0 { model.flipped() } else { model };
    let (board, kind) = (*model.board(), rng.u8(..if depth == 0 { 7 } else { 13 }));
    let fields = |it: &Position| it.to_string().split(' ').take(4).collect::<Vec<_>>().join(" ");
    let mut part = || test(rng, models, depth - 1);
    match kind {
        0 => {
            Test(fields(&model).parse().unwrap(), Box::new(move |it| fields(it) == fields(&model)))
        }
        1 => Test(PositionTest::placement(board), Box::new(move |it| *it.board() == board)),
        2 | 3 => {
            let (text, holds) = material(rng, board);
            Test(
                PositionTest::material(text.parse().unwrap()),
                Box::new(move |it| holds(it.board())),
            )
        }
        4 | 5 => {
            let (text, holds) = pattern(rng, board);
            Test(
                PositionTest::pattern(text.parse().unwrap()),
                Box::new(move |it| holds(it.board())),
            )
        }
        6 => Test(
            PositionTest::custom(|it| it.king(Color::White) != Square::E1)
                .and(PositionTest::turn(Color::Black)),
            Box::new(|it| it.king(Color::White) != Square::E1 && it.turn() == Color::Black),
        ),
        7 | 8 => {
            let (left, right) = (part(), part());
            Test(left.0.and(right.0), Box::new(move |it| left.1(it) && right.1(it)))
        }
        9 | 10 => {
            let (left, right) = (part(), part());
            Test(left.0.or(right.0), Box::new(move |it| left.1(it) || right.1(it)))
        }
        11 => {
            let Test(test, holds) = part();
            Test(!test, Box::new(move |it| !holds(it)))
        }
        _ => {
            let Test(test, holds) = part();
            Test(test.either_side(), Box::new(move |it| holds(it) || holds(&it.flipped())))
        }
    }
}

/// What a condition comes to in one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    pub(crate) holds: bool,
    /// The answer if the moves are not known.
    pub(crate) by_tags: Option<bool>,
    pub(crate) ply: Option<usize>,
    /// The ply of the condition's negation.
    negated_ply: Option<usize>,
}

impl Answer {
    fn at(ply: Option<usize>) -> Self {
        Self { holds: ply.is_some(), by_tags: None, ply, negated_ply: None }
    }

    fn not(self) -> Self {
        let by_tags = self.by_tags.map(|holds| !holds);
        Self { holds: !self.holds, by_tags, ply: self.negated_ply, negated_ply: self.ply }
    }

    fn and(self, other: Self) -> Self {
        let holds = self.holds && other.holds;
        let by_tags = match (self.by_tags, other.by_tags) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (left, right) => left.and(right),
        };
        let negated_ply = if self.holds { other.negated_ply } else { self.negated_ply };
        Self { holds, by_tags, ply: self.ply.or(other.ply).filter(|_| holds), negated_ply }
    }
}

/// A condition whose positions are modelled on `models`, and its answer for a game.
pub(crate) fn condition(
    rng: &mut Rng,
    game: &Game,
    models: &[Position],
    depth: u8,
) -> (Condition, Answer) {
    let (line, kind) = (positions(game), rng.u8(..if depth == 0 { 9 } else { 20 }));
    let length = line.len() - 1;
    let mut part = || condition(rng, game, models, depth - 1);
    match kind {
        0..=4 => {
            let depth = rng.u8(..3);
            let Test(test, holds) = test(rng, models, depth);
            let plies = if rng.bool() { 0 } else { rng.usize(..12) };
            let ply = line.windows(plies + 1).position(|window| window.iter().all(&holds));
            (Condition::reaches(test.for_plies(plies)), Answer::at(ply))
        }
        5 => {
            let rating = rng.i32(2000..2800);
            let holds = game.tags().rating(Color::White).is_some_and(|it| it >= rating);
            let answer = Answer { holds, by_tags: Some(holds), ..Answer::at(None) };
            (Condition::tag(format!("whiteelo>={rating}").parse().unwrap()), answer)
        }
        6 => {
            let [least, most] = [0; 2].map(|_| (length + rng.usize(..4)).saturating_sub(2));
            let (condition, holds) = match rng.u8(..3) {
                0 => (Condition::plies(least..), least <= length),
                1 => (Condition::plies(..most), length < most),
                _ => (Condition::plies(least..=most), least <= length && length <= most),
            };
            (condition, Answer { holds, ..Answer::at(None) })
        }
        7 => {
            let names = [
                "promotion",
                "underpromotion",
                "castling",
                "queenside-castling",
                "en-passant",
                "pass",
            ];
            let name = names[rng.usize(..names.len())];
            let index = game.main_line().position(|(position, ply, _)| {
                let san = xadrez_notation::MoveWriter::SAN.write(&position, ply).to_string();
                match name {
                    "promotion" => san.contains('='),
                    "underpromotion" => san.contains('=') && !san.contains("=Q"),
                    "castling" => san.starts_with("O-O"),
                    "queenside-castling" => san.starts_with("O-O-O"),
                    "en-passant" => ply.to_move().is_some_and(|mv| mv.is_en_passant()),
                    _ => ply == Ply::Pass,
                }
            });
            (Condition::has(name.parse().unwrap()), Answer::at(index.map(|index| index + 1)))
        }
        8 => {
            let history = History::from_plies(*game.start(), game.plies()).unwrap();
            let status = history.status(Rules::Fide).name();
            let names = [status, status, "checkmate", "stalemate", "ongoing", "fifty-claimable"];
            let name = names[rng.usize(..names.len())];
            (Condition::ends(name.parse().unwrap()), Answer::at((name == status).then_some(length)))
        }
        9..=12 => {
            let (left, right) = (part(), part());
            (left.0.and(right.0), left.1.and(right.1))
        }
        13..=16 => {
            let (left, right) = (part(), part());
            (left.0.or(right.0), left.1.not().and(right.1.not()).not())
        }
        _ => {
            let (condition, answer) = part();
            (!condition, answer.not())
        }
    }
}
