//! What the tags say of how a game starts and ends.

use std::borrow::Cow;

use xadrez_board::{FenError, Position, Setup, Variant};
use xadrez_notation::{MoveReader, movetext::GamePosition};

use crate::{
    Error, ReadOptions, Tag, WarningKind,
    error::Cause,
    record::{Framed, SeenNames},
    rules_tags::VariantTag,
};

/// A position that a game's tags can give.
pub(crate) trait ReadStart: GamePosition {
    /// The reader for the moves that follow it.
    fn move_reader(options: &ReadOptions) -> &MoveReader;

    /// `warn` takes an offset in the record for each repair.
    fn from_tags(
        record: &Framed,
        fen: Option<Tag>,
        variant: Option<Tag>,
        warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
    ) -> Result<Self, Error>;
}

impl ReadStart for Position {
    #[inline]
    fn move_reader(options: &ReadOptions) -> &MoveReader {
        &options.moves
    }

    #[inline]
    fn from_tags(
        record: &Framed,
        fen: Option<Tag>,
        variant: Option<Tag>,
        warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        match (fen, variant) {
            (None, None) => Ok(record.options.start.unwrap_or(Position::START)),
            _ => chess_position(record, (fen, variant), "chess and Chess960", warn),
        }
    }
}

/// What a replay needs of the tags.
pub(super) struct Start<'a, P> {
    pub(super) position: P,
    /// Whether a tag or the options give the position, so that its move number may be arbitrary.
    pub(super) is_given: bool,
    pub(super) result: Option<Tag<'a>>,
}

/// Reads the tags, calling `warn` with an offset in the record for each repair.
#[inline]
pub(super) fn read<'a, P: ReadStart>(
    record: &Framed<'a>,
    mut warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
) -> Result<Start<'a, P>, Error> {
    let (mut fen, mut variant, mut result) = (None, None, None);
    let mut seen = SeenNames::default();
    for (index, tag) in record.tags().enumerate() {
        let name = tag.name_bytes();
        if tag.span.is_repaired {
            warn(WarningKind::RepairedTag, tag.span.value.start)?;
        }
        if seen.may_repeat(name)
            && record.tags().take(index).any(|earlier| earlier.name_bytes() == name)
        {
            warn(WarningKind::RepeatedTag, tag.span.name.start)?;
        }
        match name.len() {
            6 if name == b"Result" => result = Some(tag),
            3 if name.eq_ignore_ascii_case(b"FEN") => fen = Some(tag),
            7 if name.eq_ignore_ascii_case(b"Variant") => variant = Some(tag),
            _ => {}
        }
    }

    // Some programs write an empty FEN tag for the usual start.
    let fen = fen.filter(|tag| !tag.value_bytes().trim_ascii().is_empty());
    let position = P::from_tags(record, fen, variant, warn)?;
    let is_default = record.options.start.is_some_and(|start| start.board() == position.board());
    Ok(Start { position, is_given: fen.is_some() || is_default, result })
}

/// The error for a `Variant` tag that names none of the `known` games.
pub(super) fn unsupported(record: &Framed, tag: Tag, known: &'static str) -> Error {
    let name = tag.value().chars().take(40).collect();
    record.error(Cause::Variant { name, known }, tag.span.value.start)
}

/// Parses a `FEN` tag, and says whether its text was mended. A failure has a cause and an offset.
pub(super) fn parse_fen<T>(
    record: &Framed,
    tag: Tag,
    parse: impl FnOnce(&str) -> Result<T, (Cause, usize)>,
) -> Result<(T, bool), Error> {
    let value = tag.value();
    let mended = mend_fen(&value);
    let setup = parse(&mended).map_err(|(cause, offset)| {
        let offset = if tag.value_bytes().is_ascii() { offset } else { 0 };
        record.error(cause, tag.span.value.start + offset)
    })?;
    Ok((setup, mended != value))
}

pub(super) fn chess_position(
    record: &Framed,
    (fen, variant): (Option<Tag>, Option<Tag>),
    known: &'static str,
    mut warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
) -> Result<Position, Error> {
    let unsupported = |tag: Tag| unsupported(record, tag, known);
    let stated = match variant {
        Some(tag) => VariantTag::parse(&tag.value()).ok_or_else(|| unsupported(tag))?,
        None => VariantTag::FromPosition,
    };
    let at = fen.or(variant).map_or(record.header.frame.start, |tag| tag.span.value.start);

    let (mut setup, is_mended): (Setup, _) = match fen {
        Some(tag) => parse_fen(record, tag, |fen| {
            fen.parse().map_err(|error: FenError| (Cause::Fen(error), error.offset()))
        })?,
        None => (record.options.start.unwrap_or(Position::START).to_setup(), false),
    };
    match (stated, variant) {
        (VariantTag::Stated(variant), _) => setup.variant = variant,
        (VariantTag::Shuffle, Some(tag)) if !setup.castling_rights.is_empty() => {
            return Err(unsupported(tag));
        }
        _ if fen.is_some() && setup.variant == Variant::Chess960 => {
            warn(WarningKind::InferredChess960, at)?;
        }
        _ => {}
    }
    if setup.repair() || is_mended {
        warn(WarningKind::RepairedFen, at)?;
    }
    // A random back rank may have more pieces of a kind than the pawns could have become.
    let is_relaxed = record.options.is_relaxed || fen.is_none() || stated == VariantTag::Shuffle;
    if is_relaxed { setup.validate_relaxed() } else { setup.validate() }
        .map_err(|error| record.error(Cause::Setup(error), at))
}

/// A FEN without the semicolon of an EPD line, and with slashes if backslashes part all its ranks.
fn mend_fen(fen: &str) -> Cow<'_, str> {
    let fen = fen.trim_end().strip_suffix(';').unwrap_or(fen);
    if fen.matches('\\').count() == 7 { fen.replace('\\', "/").into() } else { fen.into() }
}
