//! What the tags say of how a game starts and ends.

use xadrez_board::{Outcome, Position, Setup, Variant};
use xadrez_notation::{MoveReader, TokenKind};

use crate::{Error, Tag, WarningKind, error::Cause, record::Framed};

/// What a replay needs of the tags.
pub(super) struct Start<'a> {
    pub(super) position: Position,
    /// Whether a tag or the options give the position, so that its move number may be arbitrary.
    pub(super) is_given: bool,
    pub(super) result: Option<Tag<'a>>,
}

/// The variant that the value of a `Variant` tag names; the inner `None` leaves it to the FEN.
pub(crate) fn parse_variant(value: &str) -> Option<Option<Variant>> {
    let name: String =
        value.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    match name.as_str() {
        "standard" | "chess" | "normal" | "classical" | "orthodox" => Some(Some(Variant::Standard)),
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess" | "frc"
        | "dfrc" | "freestyle" => Some(Some(Variant::Chess960)),
        "" | "fromposition" => Some(None),
        _ => None,
    }
}

/// The result in a `Result` tag, in any spelling; the inner `None` is `*`.
pub(crate) fn parse_result(value: &str) -> Option<Option<Outcome>> {
    const READER: &MoveReader = &MoveReader::new();
    if let Ok(outcome) = value.parse() {
        return Some(Some(outcome));
    }
    let mut tokens = READER.tokens(value);
    match (tokens.next()?.kind, tokens.next()) {
        (TokenKind::Result(outcome), None) => Some(outcome),
        _ => None,
    }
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
    let stated = |tag: Tag| {
        let unsupported = || {
            record
                .error(Cause::Variant(tag.value().chars().take(40).collect()), tag.span.value.start)
        };
        parse_variant(&tag.value()).ok_or_else(unsupported)
    };
    let stated = variant.map(stated).transpose()?.flatten();
    let at = fen.or(variant).map_or(record.header.frame.start, |tag| tag.span.value.start);

    let mut setup: Setup = match fen {
        Some(tag) => tag.value().parse().map_err(|error: xadrez_board::FenError| {
            record.error(
                Cause::Fen(error),
                at + if tag.value_bytes().is_ascii() { error.offset() } else { 0 },
            )
        })?,
        None => record.options.start.unwrap_or(Position::START).to_setup(),
    };
    if fen.is_some() && stated.is_none() && setup.variant == Variant::Chess960 {
        warn(WarningKind::InferredChess960, at)?;
    }
    setup.variant = stated.unwrap_or(setup.variant);
    if setup.repair() {
        warn(WarningKind::RepairedFen, at)?;
    }
    let is_relaxed = record.options.is_relaxed || fen.is_none();
    if is_relaxed { setup.validate_relaxed() } else { setup.validate() }
        .map_err(|error| record.error(Cause::Setup(error), at))
}
