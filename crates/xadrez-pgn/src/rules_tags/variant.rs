//! The `Variant` and `FEN` tags of the seven variants.

use xadrez_variant::{Rules, VariantPosition, VariantSetup};

use super::{StateStart, bare_name};

/// What a `Variant` tag says, if it names other rules than those of chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RulesTag {
    pub(crate) rules: Rules,
    /// Whether it says so, as in `Crazyhouse960`. The FEN may show it too.
    pub(crate) is_chess960: bool,
}

impl RulesTag {
    pub(crate) fn parse(value: &str) -> Option<Self> {
        let name = bare_name(value);
        let shuffled = ["chess960", "960"]
            .iter()
            .find_map(|mark| name.strip_suffix(mark).or(name.strip_prefix(mark)));
        let rules = |name: &str| name.parse().ok().filter(|&rules| rules != Rules::Standard);
        let rules =
            rules(shuffled.unwrap_or(&name)).or_else(|| rules(name.strip_suffix("960")?))?;
        Some(Self { rules, is_chess960: shuffled.is_some() })
    }
}

/// Whether the castling rights in a FEN show that the game is of Chess960.
fn shows_chess960(position: &VariantPosition) -> bool {
    VariantSetup::from_fen(position.rules(), &position.fen()).is_ok_and(|setup| setup.is_chess960)
}

impl StateStart for VariantPosition {
    fn fits_variant_tag(&self, value: Option<&str>) -> bool {
        if let Some(chess) = self.to_standard() {
            return chess.fits_variant_tag(value);
        }
        value.and_then(RulesTag::parse).is_some_and(|stated| {
            stated.rules == self.rules()
                && (stated.is_chess960 || shows_chess960(self)) == self.is_chess960()
        })
    }

    fn variant_tag(&self) -> String {
        let mark = if self.is_chess960() && !shows_chess960(self) { "960" } else { "" };
        self.to_standard()
            .map_or_else(|| [self.rules().pgn_name(), mark].concat(), |chess| chess.variant_tag())
    }

    fn fits_fen_tag(&self, value: Option<&str>) -> bool {
        if let Some(chess) = self.to_standard() {
            return chess.fits_fen_tag(value);
        }
        let is_chess960 = self.is_chess960();
        let Some(fen) = value else { return *self == self.rules().start() && !is_chess960 };
        VariantSetup::from_fen(self.rules(), fen).is_ok_and(|mut setup| {
            let is_inferred_rightly =
                setup.is_chess960 == shows_chess960(self) || setup.is_chess960 && is_chess960;
            setup.is_chess960 = is_chess960;
            is_inferred_rightly && setup.validate_relaxed().as_ref() == Ok(self)
        })
    }
}
