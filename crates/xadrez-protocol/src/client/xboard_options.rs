//! Options in XBoard's protocol: an engine's own, and those that have commands of their own.

use super::{
    Fault,
    options::{Options, mentions, spin},
    xboard_features::{Features, Flags},
};
use crate::{
    uci::{EngineOption, OptionKind},
    xboard::{Command, Message},
};

/// What an engine that asks for `memory` gets if the caller sets none.
const USUAL_MEGABYTES: u64 = 64;

#[derive(Debug, Default)]
pub(super) struct XboardOptions {
    own: Options,
    /// The engine has asked for `memory` or `cores`, and has not yet had it.
    owes_memory: bool,
    owes_cores: bool,
    /// The first word and the option's name, for each command that the engine may yet refuse.
    pub(super) unconfirmed: Vec<(&'static str, String)>,
}

/// `Name -spin 5 1 9`. An option of any other form takes any text.
fn parse_option(feature: &str) -> EngineOption {
    let (name, rest) = feature.split_once(" -").unwrap_or((feature, ""));
    let (kind, values) = rest.split_once(' ').unwrap_or((rest, ""));
    let numbers: Vec<i64> = values.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let kind = match (kind, &numbers[..]) {
        ("check", _) => OptionKind::Check(numbers == [1]),
        ("spin" | "slider", &[default, min, max]) => OptionKind::Spin { default, min, max },
        ("button" | "save" | "reset", _) => OptionKind::Button,
        ("combo", _) => {
            let choices = values.split("///").map(|choice| choice.trim().trim_start_matches('*'));
            OptionKind::Combo {
                default: String::new(),
                choices: choices.map(String::from).collect(),
            }
        }
        _ => OptionKind::Text(values.into()),
    };
    EngineOption { name: name.trim().into(), kind }
}

/// The first word of the command that a complaint repeats: `sd` in `Illegal move (why): sd 4`.
pub(super) fn echoed_word(complaint: &str) -> Option<&str> {
    let complaint = complaint.trim_start();
    let echo = match complaint.strip_prefix('(') {
        Some(reason) => reason.split_once("):").or_else(|| reason.split_once(')'))?.1,
        None => complaint.trim_start_matches(':'),
    };
    echo.split_whitespace().next()
}

impl XboardOptions {
    pub(super) fn add_feature(&mut self, name: &str, value: &str) {
        match name {
            "option" => self.own.add(parse_option(value)),
            "memory" => self.owes_memory = value == "1",
            "smp" => self.owes_cores = value == "1",
            _ => {}
        }
    }

    /// The command that sets an option. UCI's names serve for those with commands of their own.
    pub(super) fn set(
        &mut self,
        features: &Features,
        name: &str,
        value: Option<&str>,
    ) -> Result<Command, Fault> {
        let is_own = self.own.find(name).is_some();
        let count = || spin(name, value, 1, i32::MAX.into()).map(|count| count as u32);
        let (word, command) = match name.trim().to_ascii_lowercase().as_str() {
            "hash" | "memory" if !is_own && features.has(Flags::MEMORY) => {
                let megabytes = count()?;
                self.owes_memory = false;
                ("memory", Command::Memory(megabytes.into()))
            }
            "threads" | "cores" if !is_own && features.has(Flags::SMP) => {
                let cores = count()?;
                self.owes_cores = false;
                ("cores", Command::Cores(cores))
            }
            "syzygypath" if !is_own && features.has_syzygy() => {
                let path = value.unwrap_or_default().into();
                ("egtpath", Command::TablebasePath { kind: "syzygy".into(), path })
            }
            _ => {
                let setting = self.own.setting(name, value, ["0", "1"])?;
                ("option", Command::Option { name: setting.name, value: setting.value })
            }
        };
        self.unconfirmed.push((word, name.trim().into()));
        Ok(command)
    }

    /// The commands that the engine has asked for and not yet had.
    pub(super) fn take_owed(&mut self) -> impl Iterator<Item = Command> + use<> {
        let memory = std::mem::take(&mut self.owes_memory);
        let cores = std::mem::take(&mut self.owes_cores);
        [memory.then_some(Command::Memory(USUAL_MEGABYTES)), cores.then_some(Command::Cores(1))]
            .into_iter()
            .flatten()
    }

    /// Whether a message complains of an option that has just been set.
    pub(super) fn is_refusal(&self, message: &Message) -> bool {
        let (text, echo) = match message {
            Message::Error(text) | Message::IllegalMove(text) => (text, echoed_word(text)),
            Message::TellUserError(text) => (text, None),
            _ => return false,
        };
        !matches!(echo, Some("accepted" | "rejected"))
            && self
                .unconfirmed
                .iter()
                .any(|(word, name)| echo == Some(word) || mentions(text, name))
    }
}
