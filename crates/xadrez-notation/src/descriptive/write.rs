//! Writing the shortest descriptive form that fits one move only.

use arrayvec::ArrayVec;
use xadrez_board::{Color, Move, Position, Role, Square};

use super::{
    ANY, Action, Description, FILE_ROLES, Man, Origins, Place, file_bit,
    fit::{Scene, Sense},
    rank_bit, role_files,
};
use crate::{CaptureMark, Language, MoveText, MoveWriter, PromotionStyle, writer::HouseStyle};

const EN_PASSANT: &str = "e.p.";

/// Marks of check never serve to tell moves apart, and a wing names a piece only if its past and
/// its present place agree, so the result reads the same with or without the earlier moves.
pub(crate) fn write(
    writer: &MoveWriter,
    position: &Position,
    origins: Option<&Origins>,
    mv: Move,
    text: &mut MoveText,
) {
    if let Some(side) = mv.castling_side() {
        writer.push_castling(side, text);
    } else {
        *text = shortest(writer, position, origins, mv);
    }
    writer.push_check(
        position,
        mv,
        if writer.language == Language::English { ["ch", "mate"] } else { ["+", "#"] },
        text,
    );
}

fn shortest(
    writer: &MoveWriter,
    position: &Position,
    origins: Option<&Origins>,
    mv: Move,
) -> MoveText {
    let is_marked = writer.style.contains(HouseStyle::EN_PASSANT_MARK) && mv.is_en_passant();
    let describe = |mover, action, is_en_passant| Description {
        promotion: mv.promotion(),
        is_en_passant,
        ..Description::new(mover, action)
    };
    let scene = |origins| Scene { position, origins, sense: Sense::Usual };
    let (victim, places) = (position.captured(mv), places(mv.to(), position.turn()));
    let plain_action = victim.map_or(Action::To(places[1]), |role| Action::Takes(Man::new(role)));
    let plainest = describe(Man::new(mv.role()), plain_action, is_marked);
    // Sixteen men have at most eight captures each.
    let mut rivals = ArrayVec::<Move, 128>::new();
    plainest.for_each_candidate(position, |rival| {
        if rival != mv && scene(&Origins::UNKNOWN).misfits(&plainest, rival) == 0 {
            _ = rivals.try_push(rival);
        }
    });
    if rivals.is_empty() {
        return render(writer, &plainest);
    }

    let afresh = Origins::new(position);
    let scenes = [origins.unwrap_or(&afresh), &afresh, &Origins::UNKNOWN].map(scene);
    let is_unique = |description: &Description| {
        let singles_out =
            |scene: &Scene| rivals.iter().all(|&rival| scene.misfits(description, rival) != 0);
        scenes.iter().all(|scene| scene.misfits(description, mv) == 0 && singles_out(scene))
    };

    // The length of a form is that of its parts, so only one that would be shorter need be tried.
    let wings = origins.map(scene);
    let names = |role, square| names(role, square, position.turn(), wings.as_ref());
    let actions: ArrayVec<Action, 6> = match victim {
        Some(role) => names(role, mv.to()).into_iter().map(Action::Takes).collect(),
        None => places[1..].iter().copied().map(Action::To).collect(),
    };
    let lengths: ArrayVec<usize, 6> =
        actions.iter().map(|&action| Pen::length(writer, |pen| pen.action(action))).collect();
    let marks = &[is_marked, true][..1 + usize::from(mv.is_en_passant())];
    let (mut best, mut least) = (plainest, usize::MAX);
    for mover in names(mv.role(), mv.from()) {
        let mover_length = Pen::length(writer, |pen| pen.man(&mover));
        for (&action, action_length) in actions.iter().zip(&lengths) {
            for &mark in marks {
                let length = mover_length + action_length + EN_PASSANT.len() * usize::from(mark);
                let form = describe(mover, action, mark);
                if length < least && is_unique(&form) {
                    (best, least) = (form, length);
                }
            }
        }
    }
    render(writer, &best)
}

/// A square by its rank alone, without its wing, and in full.
fn places(square: Square, mover: Color) -> [Place; 3] {
    let ranks = rank_bit(square.rank().relative_to(mover));
    [ANY, role_files(FILE_ROLES[square.file().index()]), file_bit(square.file())]
        .map(|files| Place { files, ranks })
}

/// The ways to name a man, plainest first.
fn names(role: Role, square: Square, mover: Color, wings: Option<&Scene>) -> ArrayVec<Man, 6> {
    let plain = Man::new(role);
    let places = places(square, mover);
    let mut names = ArrayVec::from_iter([plain]);
    match (role, wings) {
        (Role::Pawn, _) => {
            names.extend(places[1..].iter().map(|place| Man { named_files: place.files, ..plain }))
        }
        (Role::Knight | Role::Bishop | Role::Rook, Some(scene)) => {
            let named_files = scene.naming_files(square) & role_files(role);
            names.extend((named_files != 0).then_some(Man { named_files, ..plain }));
        }
        _ => {}
    }
    names.extend(places.map(|place| Man { place, ..plain }));
    names
}

fn render(writer: &MoveWriter, description: &Description) -> MoveText {
    let mut pen = Pen { writer, text: MoveText::default() };
    pen.man(&description.mover);
    pen.action(description.action);
    if let Some(role) = description.promotion {
        let style = Some(writer.promotion_style).filter(|&style| style != PromotionStyle::Bare);
        let (before, after) = style.unwrap_or_default().affixes();
        pen.text.push_str(before);
        pen.role(role);
        pen.text.push_str(after);
    }
    if description.is_en_passant {
        pen.text.push_str(EN_PASSANT);
    }
    pen.text
}

struct Pen<'a> {
    writer: &'a MoveWriter,
    text: MoveText,
}

impl<'a> Pen<'a> {
    /// The characters that `write` takes.
    fn length(writer: &'a MoveWriter, write: impl FnOnce(&mut Self)) -> usize {
        let mut pen = Self { writer, text: MoveText::default() };
        write(&mut pen);
        if pen.text.is_ascii() { pen.text.len() } else { pen.text.chars().count() }
    }

    fn action(&mut self, action: Action) {
        match action {
            Action::To(place) => {
                if !self.writer.language.is_romance() {
                    self.text.push('-');
                }
                self.place(place);
            }
            Action::Takes(victim) => {
                self.text.push(if self.writer.capture_mark == CaptureMark::Times {
                    '×'
                } else {
                    'x'
                });
                self.man(&victim);
            }
            _ => {}
        }
    }

    fn role(&mut self, role: Role) {
        if role == Role::Knight
            && self.writer.style.contains(HouseStyle::KNIGHT_AS_KT)
            && self.writer.language == Language::English
        {
            self.text.push_str("Kt");
        } else {
            self.writer.push_role(role, &mut self.text);
        }
    }

    /// Writes two parts in English order, or the other way about in a Romance language.
    fn in_order(&mut self, first: impl FnOnce(&mut Self), second: impl FnOnce(&mut Self)) {
        if self.writer.language.is_romance() {
            second(self);
            first(self);
        } else {
            first(self);
            second(self);
        }
    }

    fn files(&mut self, files: u8) {
        if files == ANY {
            return;
        }
        let first = files.trailing_zeros() as usize;
        let role = FILE_ROLES[first];
        let wing =
            (files != role_files(role)).then_some(if first < 4 { Role::Queen } else { Role::King });
        self.in_order(|pen| wing.into_iter().for_each(|wing| pen.role(wing)), |pen| pen.role(role));
    }

    fn place(&mut self, place: Place) {
        let digit = char::from(b'1' + place.ranks.trailing_zeros() as u8);
        self.in_order(|pen| pen.files(place.files), |pen| pen.text.push(digit));
    }

    fn man(&mut self, man: &Man) {
        match man.role {
            Role::Pawn => {
                self.in_order(|pen| pen.files(man.named_files), |pen| pen.role(Role::Pawn))
            }
            role if man.named_files == ANY => self.role(role),
            _ => self.files(man.named_files),
        }
        if man.place != Place::ANY {
            self.text.push('(');
            self.place(man.place);
            self.text.push(')');
        }
    }
}
