//! The options that both protocols offer.

use std::{num::NonZeroUsize, time::Duration};

use anyhow::{Context, bail, ensure};
use xadrez_endgame::Tablebase;
use xadrez_protocol::uci::{EngineOption, OptionKind};
use xadrez_search::{Book, Level, Network};

use crate::{book, brain::Brain, network};

const DEFAULT_OVERHEAD: u64 = 10;

pub(crate) struct Settings {
    pub(crate) lines: usize,
    pub(crate) level: Level,
    /// The time that a move takes to reach the clock.
    pub(crate) overhead: Duration,
    pub(crate) is_chess960: bool,
    pub(crate) uses_book: bool,
    pub(crate) book: Book,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            level: Level::FULL,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD),
            is_chess960: false,
            uses_book: false,
            book: Book::default(),
        }
    }
}

pub(crate) fn all() -> impl Iterator<Item = EngineOption> {
    let spin = |default, min, max| OptionKind::Spin { default, min, max };
    let [beginner, full] = [Level::BEGINNER, Level::FULL].map(|level| level.get().into());
    let options = [
        ("Hash", spin(16, 1, 1 << 20)),
        ("Clear Hash", OptionKind::Button),
        ("Threads", spin(1, 1, 512)),
        ("Ponder", OptionKind::Check(false)),
        ("MultiPV", spin(1, 1, 256)),
        ("Skill Level", spin(full, beginner, full)),
        ("Move Overhead", spin(DEFAULT_OVERHEAD as i64, 0, 10_000)),
        ("OwnBook", OptionKind::Check(false)),
        ("BookFile", OptionKind::Text(String::new())),
        ("SyzygyPath", OptionKind::Text(String::new())),
        ("UCI_Chess960", OptionKind::Check(false)),
        ("EvalFile", OptionKind::Text(String::new())),
    ];
    options.into_iter().map(|(name, kind)| EngineOption { name: name.into(), kind })
}

/// A value that fits an option, as a number; 0 for text and buttons.
fn number(kind: &OptionKind, value: &str) -> anyhow::Result<usize> {
    Ok(match (kind, value.to_lowercase().as_str()) {
        (OptionKind::Check(_), "true" | "1") => 1,
        (OptionKind::Check(_), "false" | "0") => 0,
        (OptionKind::Check(_), _) => bail!("expected true or false"),
        (&OptionKind::Spin { min, max, .. }, value) => {
            let number = value.parse().ok().filter(|number| (min..=max).contains(number));
            number.with_context(|| {
                format!("expected a whole number within the limits {min} and {max}")
            })? as usize
        }
        _ => 0,
    })
}

/// Sets an option while no search runs. After an error it is as it was.
pub(crate) fn set(brain: &mut Brain, name: &str, value: Option<&str>) -> anyhow::Result<()> {
    let plain = |name: &str| name.to_lowercase().replace(char::is_whitespace, "");
    let option = all().find(|option| plain(&option.name) == plain(name));
    let option = option.with_context(|| format!("there is no option {name:?}"))?;
    let text = value.map(str::trim).filter(|&text| text != "<empty>").unwrap_or_default();
    let mut apply = || {
        let number = number(&option.kind, text)?;
        match option.name.as_str() {
            "Hash" => brain.searcher().set_hash_size(number.saturating_mul(1 << 20))?,
            "Clear Hash" => brain.searcher().clear(),
            "Threads" => brain.searcher().set_threads(NonZeroUsize::try_from(number)?)?,
            "MultiPV" => brain.settings.lines = number,
            "Skill Level" => brain.settings.level = text.parse()?,
            "Move Overhead" => brain.settings.overhead = Duration::from_millis(number as u64),
            "OwnBook" => brain.settings.uses_book = number == 1,
            "BookFile" if text.is_empty() => brain.settings.book = Book::default(),
            "BookFile" => brain.settings.book = book::open(text.as_ref())?,
            "SyzygyPath" if text.is_empty() => brain.searcher().set_tablebase(None),
            "SyzygyPath" => {
                let folders = std::env::split_paths(text).filter(|folder| folder != "");
                let tablebase = Tablebase::open_syzygy(folders)?;
                ensure!(tablebase.max_men() > 0, "there are no Syzygy files in {text}");
                brain.searcher().set_tablebase(Some(tablebase.into()));
            }
            "EvalFile" if text.is_empty() => brain.searcher().set_evaluator(Network::new()),
            "EvalFile" => brain.searcher().set_evaluator(network::open(text.as_ref())?),
            "UCI_Chess960" => brain.settings.is_chess960 = number == 1,
            // `Ponder` only tells the other side that `go ponder` is understood.
            _ => {}
        }
        anyhow::Ok(())
    };
    apply().context(option.name.clone())
}
