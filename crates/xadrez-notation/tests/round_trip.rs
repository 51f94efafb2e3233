//! What is written reads back the same: every legal move of random positions, and whole games.

use proptest::prelude::*;
use xadrez_board::{Move, Ply, Position};
use xadrez_notation::{CaptureMark, Language, MoveReader, MoveWriter, Notation, PromotionStyle};
use xadrez_testkit::{property_config, strategy};

fn languages() -> impl Iterator<Item = Language> {
    Language::ALL.iter().copied().chain(["Ō,Sp,L,車,Ψ,Kö".parse().unwrap()])
}

fn house_style(writer: MoveWriter, bits: u16) -> MoveWriter {
    let bit = |index: u16| bits >> index & 1 == 1;
    let captures = [CaptureMark::X, CaptureMark::Times, CaptureMark::Colon, CaptureMark::None];
    let promotions = [
        PromotionStyle::Equals,
        PromotionStyle::Bare,
        PromotionStyle::Brackets,
        PromotionStyle::Slash,
    ];
    writer
        .capture_mark(captures[usize::from(bits & 3)])
        .promotion_style(promotions[usize::from(bits >> 2 & 3)])
        .check_marks(bit(4))
        .en_passant_mark(bit(5))
        .castling_with_zeros(bit(6))
        .castling_onto_rook(bit(7))
        .hyphen(bit(8))
        .knight_as_kt(bit(9))
}

/// SAN as section 8.2.3 of the PGN standard words it, from the list of legal moves.
fn plain_san(position: &Position, mv: Move) -> String {
    let next = position.play(mv).unwrap();
    let mark = if next.is_checkmate() {
        "#"
    } else if next.is_check() {
        "+"
    } else {
        ""
    };
    if mv.castling_side().is_some() {
        return format!("{}{mark}", if mv.to().file().to_char() == 'g' { "O-O" } else { "O-O-O" });
    }
    let mut rivals = position.legal_moves();
    rivals.retain(|other| {
        other.castling_side().is_none()
            && (other.role(), other.to()) == (mv.role(), mv.to())
            && other.from() != mv.from()
    });
    let (letter, capture) = (mv.role().to_char(), if position.is_capture(mv) { "x" } else { "" });
    let prefix = match letter {
        'P' if capture.is_empty() => String::new(),
        'P' => mv.from().file().to_string(),
        _ if rivals.is_empty() => letter.to_string(),
        _ if rivals.iter().all(|other| other.from().file() != mv.from().file()) => {
            format!("{letter}{}", mv.from().file())
        }
        _ if rivals.iter().all(|other| other.from().rank() != mv.from().rank()) => {
            format!("{letter}{}", mv.from().rank())
        }
        _ => format!("{letter}{}", mv.from()),
    };
    let promotion = mv.promotion().map_or(String::new(), |role| format!("={}", role.to_char()));
    format!("{prefix}{capture}{}{promotion}{mark}", mv.to())
}

proptest! {
    #![proptest_config(property_config(250))]

    #[test]
    fn every_legal_move_in_every_notation_and_language(position in prop_oneof![strategy::start(), strategy::position()], style: u16) {
        let plies: Vec<Ply> = position.legal_moves().into_iter().map(Ply::Move).chain(position.pass().map(|_| Ply::Pass)).collect();
        for language in languages() {
            for &notation in Notation::ALL {
                let (any, writer) = (MoveReader::new().language(language), MoveWriter::new(notation).language(language));
                let strict = any.notation(notation).strict(true);
                for &ply in &plies {
                    let (canonical, styled) = (writer.write(&position, ply), house_style(writer, style).write(&position, ply));
                    prop_assert_eq!(strict.read(&position, &canonical), Ok(ply), "{} in {} at {}", canonical, language, position);
                    prop_assert_eq!(any.read(&position, &styled), Ok(ply), "{} in {} at {}", styled, language, position);
                }
            }
        }
    }

    #[test]
    fn whole_lines_with_the_notation_detected(game in strategy::game(160), first_language in 0..4_usize, style: u16) {
        let (start, plies): (_, Vec<Ply>) = (game.start, game.moves.into_iter().map(Ply::Move).collect());
        for language in languages().skip(first_language).step_by(4).chain([Language::English]) {
            for &notation in Notation::ALL {
                let (reader, writer) = (MoveReader::new().language(language), MoveWriter::new(notation).language(language));
                for (reader, writer) in [(reader.strict(true), writer), (reader, house_style(writer, style))] {
                    let text = writer.line(&start, &plies).to_string();
                    let line = reader.read_line(&start, &text);
                    prop_assert_eq!(line.as_ref().map(|line| line.plies()).map_err(ToString::to_string), Ok(&plies[..]), "{} in {} from {}", text, language, start);
                    prop_assert_eq!(line.unwrap().settled_later().len(), 0);
                }
            }
        }
    }

    #[test]
    fn san_is_as_the_standard_words_it(game in strategy::game(60)) {
        for position in game.positions() {
            for mv in position.legal_moves() {
                prop_assert_eq!(MoveWriter::SAN.write(&position, mv).to_string(), plain_san(&position, mv));
            }
        }
    }

    #[test]
    fn foreign_moves_are_written_without_a_panic(position in strategy::position(), bits: Vec<u16>) {
        for mv in bits.into_iter().filter_map(Move::from_bits) {
            for &notation in Notation::ALL {
                prop_assert!(!MoveWriter::new(notation).language(Language::Russian).write(&position, mv).is_empty());
            }
        }
    }
}
