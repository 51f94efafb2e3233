//! What the tags say of how a game starts and ends.

use std::borrow::Cow;

use xadrez_board::{Position, Setup, Variant};

use crate::{Error, Tag, WarningKind, error::Cause, record::Framed, rules_tags::VariantTag};

/// What a replay needs of the tags.
pub(super) struct Start<'a> {
    pub(super) position: Position,
    /// Whether a tag or the options give the position, so that its move number may be arbitrary.
    pub(super) is_given: bool,
    pub(super) result: Option<Tag<'a>>,
}

/// Reads the tags, calling `warn` with an offset in the record for each repair.
#[inline]
pub(super) fn read<'a>(
    record: &Framed<'a>,
    mut warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
) -> Result<Start<'a>, Error> {
    let (mut fen, mut variant, mut result) = (None, None, None);
    // One bit for each name by a cheap hash, so that names are seldom compared.
    let mut seen = 0_u64;
    for (index, tag) in record.tags().enumerate() {
        let name = tag.name_bytes();
        if tag.span.is_repaired {
            warn(WarningKind::RepairedTag, tag.span.value.start)?;
        }
        let bit = 1
            << ((usize::from(name[0]) + 5 * usize::from(name[name.len() / 2]) + 11 * name.len())
                % 64);
        if seen & bit != 0 && record.tags().take(index).any(|earlier| earlier.name_bytes() == name)
        {
            warn(WarningKind::RepeatedTag, tag.span.name.start)?;
        }
        seen |= bit;
        match name.len() {
            6 if name == b"Result" => result = Some(tag),
            3 if name.eq_ignore_ascii_case(b"FEN") => fen = Some(tag),
            7 if name.eq_ignore_ascii_case(b"Variant") => variant = Some(tag),
            _ => {}
        }
    }

    // Some programs write an empty FEN tag for the usual start.
    let fen = fen.filter(|tag| !tag.value_bytes().trim_ascii().is_empty());
    let default = record.options.start;
    let position = match (fen, variant) {
        (None, None) => default.unwrap_or(Position::START),
        _ => position(record, fen, variant, warn)?,
    };
    Ok(Start { position, is_given: fen.is_some() || default.is_some(), result })
}

fn position(
    record: &Framed,
    fen: Option<Tag>,
    variant: Option<Tag>,
    mut warn: impl FnMut(WarningKind, usize) -> Result<(), Error>,
) -> Result<Position, Error> {
    let unsupported = |tag: Tag| {
        record.error(Cause::Variant(tag.value().chars().take(40).collect()), tag.span.value.start)
    };
    let stated = match variant {
        Some(tag) => VariantTag::parse(&tag.value()).ok_or_else(|| unsupported(tag))?,
        None => VariantTag::FromPosition,
    };
    let at = fen.or(variant).map_or(record.header.frame.start, |tag| tag.span.value.start);

    let (mut setup, is_mended): (Setup, _) = match fen {
        Some(tag) => {
            let value = tag.value();
            let mended = mend_fen(&value);
            let setup = mended.parse().map_err(|error: xadrez_board::FenError| {
                let offset = if tag.value_bytes().is_ascii() { error.offset() } else { 0 };
                record.error(Cause::Fen(error), at + offset)
            })?;
            (setup, mended != value)
        }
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
