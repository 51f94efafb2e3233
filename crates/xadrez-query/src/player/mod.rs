//! Picking games by a player.

mod agreement;
mod alias_file;
mod aliases;
mod grouping;
mod name;
mod roster;
mod tokens;

use std::{
    borrow::Cow,
    collections::BTreeSet,
    str::FromStr,
    sync::{Arc, PoisonError, RwLock},
};

pub use alias_file::AliasesError;
pub use aliases::Aliases;
use name::Name;
pub use name::{NAME_KEYS_VERSION, name_keys};
pub use roster::{Pairing, Player, Roster};
use xadrez_board::{Color, Outcome};

use crate::{
    ParseConditionError, PlayerOutcome, letters::letter_set, outcome::outcome_in, text::bare,
};

/// The most spellings that a condition remembers.
const MAX_SPELLINGS: usize = 10_000;

/// That one of some players has played, for [`Condition::player`](crate::Condition::player).
///
/// Case, accents, titles, the order of the names and what stands in brackets make no difference,
/// and `ü` equals `ue` and `u`. The surname must be the same, though it may lack a particle such
/// as `van`. The given names must agree as far as both go, where up to three letters may stand for
/// a name.
///
/// ```
/// let player: xadrez_query::PlayerCondition = "Hübner, Robert".parse()?;
/// for spelling in ["Huebner Robert Dr (GER)", "HUBNER, R.", "Robert Hubner"] {
///     assert!(player.takes_name(spelling));
/// }
/// assert!(!player.takes_name("Huebner Lothar") && !player.takes_name("Huebner"));
/// # Ok::<(), xadrez_query::ParseConditionError>(())
/// ```
///
/// A surname alone takes all who bear it. A handle such as `emma_20`, and a team such as
/// `Bird/Blackburne`, take only themselves and are taken by nothing else.
///
/// An initial can fit several people, so the condition remembers the [`spellings`](Self::spellings)
/// that it has taken, and the [similar ones](Self::similar_spellings) that it has not. Its clones share them.
#[derive(Clone, Debug)]
pub struct PlayerCondition {
    /// The names as they were given.
    names: Arc<[String]>,
    wanted: Arc<[Wanted]>,
    color: Option<Color>,
    outcome: Option<PlayerOutcome>,
    taken: Arc<Spellings>,
    similar: Arc<Spellings>,
}

/// Some spellings, to which any thread may add.
#[derive(Debug, Default)]
struct Spellings(RwLock<BTreeSet<String>>);

impl Spellings {
    fn to_vec(&self) -> Vec<String> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn note(&self, spelling: &str) {
        let is_new =
            |known: &BTreeSet<String>| known.len() < MAX_SPELLINGS && !known.contains(spelling);
        if is_new(&self.0.read().unwrap_or_else(PoisonError::into_inner)) {
            let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
            if is_new(&known) {
                known.insert(spelling.to_owned());
            }
        }
    }
}

/// A name that is asked for.
#[derive(Clone, Debug)]
struct Wanted {
    name: Name,
    /// Whether it takes only the same words, as a nickname does that looks like a surname.
    is_exact: bool,
    /// The letters of each key. A spelling that lacks some of each need not be taken apart.
    letter_sets: Vec<u64>,
    /// Which of the given names it stands for.
    origin: usize,
}

impl Wanted {
    fn new(name: Name, is_exact: bool) -> Self {
        let letter_sets = name.wanted_keys().iter().map(|key| letter_set(key)).collect();
        Self { name, is_exact, letter_sets, origin: 0 }
    }

    /// False only if it takes no spelling with these [letters](letters_of).
    #[inline]
    fn may_take(&self, letters: u64) -> bool {
        self.letter_sets.iter().any(|set| set & !letters == 0)
    }

    fn takes(&self, spelling: &Name) -> bool {
        if self.is_exact { self.name.has_same_words(spelling) } else { self.name.takes(spelling) }
    }
}

/// The set of letters that the keys of a spelling can have.
#[inline]
fn letters_of(spelling: &str) -> u64 {
    if spelling.is_ascii() { letter_set(spelling) } else { u64::MAX }
}

impl PlayerCondition {
    /// Any of these players, with either colour.
    ///
    /// # Errors
    ///
    /// If there is no name, or one has no letter or digit.
    pub fn new(names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, ParseConditionError> {
        let mut wanted = Vec::new();
        let names: Arc<[String]> = names.into_iter().map(|it| bare(it.as_ref()).into()).collect();
        for (origin, text) in names.iter().enumerate() {
            let want = |name| Wanted { origin, ..Wanted::new(name, false) };
            let name = Name::new(text);
            if !name.letters.iter().any(|c| c.is_alphanumeric()) {
                return Err(ParseConditionError::new("expected a player's name", 0));
            }
            // `Vachier-Lagrave` may be a handle or a surname.
            if name.is_literal() && name.letters.iter().all(|&c| c.is_alphabetic() || c == '-') {
                wanted.extend(Name::of_words(text).map(want));
            }
            wanted.push(want(name));
        }
        if wanted.is_empty() {
            return Err(ParseConditionError::new("expected a player's name", 0));
        }
        Ok(Self {
            names,
            wanted: wanted.into(),
            color: None,
            outcome: None,
            taken: Arc::default(),
            similar: Arc::default(),
        })
    }

    /// Also takes the other names that these players have among the aliases.
    #[must_use]
    pub fn aliases(self, aliases: &Aliases) -> Self {
        let others = self.wanted.iter().flat_map(|wanted| {
            aliases.others_for(wanted).into_iter().map(|it| Wanted { origin: wanted.origin, ..it })
        });
        Self {
            wanted: self.wanted.iter().cloned().chain(others).collect(),
            similar: Arc::default(),
            ..self
        }
    }

    /// The player must have this colour.
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The game must end so for the player.
    #[must_use]
    pub fn outcome(self, outcome: PlayerOutcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }

    /// Whether a value of `White` or `Black` names one of the players. It does not allocate for a
    /// name of usual length, except to remember a new [similar spelling](Self::similar_spellings).
    pub fn takes_name(&self, spelling: &str) -> bool {
        let letters = letters_of(spelling);
        let mut possible = self.wanted.iter().filter(|wanted| wanted.may_take(letters)).peekable();
        if possible.peek().is_none() {
            return false;
        }
        let name = Name::new(spelling);
        let is_taken = possible.clone().any(|wanted| wanted.takes(&name));
        if !is_taken && possible.any(|wanted| wanted.name.resembles(&name)) {
            self.similar.note(spelling);
        }
        is_taken
    }

    /// Whether it takes a game with this result, in which one of the players has this colour.
    pub fn takes_side(&self, color: Color, outcome: Option<Outcome>) -> bool {
        self.color.is_none_or(|wanted| wanted == color)
            && self.outcome.is_none_or(|wanted| PlayerOutcome::of(color, outcome) == Some(wanted))
    }

    /// What an index can narrow by: every spelling that it takes has one of these among its
    /// [`name_keys`]. It is `None` if there are no such keys.
    pub fn keys(&self) -> Option<Vec<String>> {
        let keys: BTreeSet<_> = self.wanted.iter().flat_map(|it| it.name.wanted_keys()).collect();
        (!keys.contains("")).then(|| keys.into_iter().collect())
    }

    /// The spellings of its players in the games that have matched so far, sorted. It remembers up
    /// to 10,000.
    pub fn spellings(&self) -> Vec<String> {
        self.taken.to_vec()
    }

    /// The names that it was given which take none of its [`spellings`](Self::spellings), perhaps
    /// because they were mistyped.
    pub fn unmatched_names(&self) -> Vec<String> {
        let mut is_matched = vec![false; self.names.len()];
        for spelling in self.spellings() {
            let name = Name::new(&spelling);
            self.wanted.iter().for_each(|it| is_matched[it.origin] |= it.takes(&name));
        }
        self.names.iter().zip(is_matched).filter(|it| !it.1).map(|it| it.0.clone()).collect()
    }

    /// The spellings that it has refused so far, though they have a player's surname and initial, as
    /// `Tal, Mihail` has for `Tal, Mikhail`. They are sorted, and it remembers up to 10,000.
    pub fn similar_spellings(&self) -> Vec<String> {
        self.similar.to_vec()
    }

    /// Adds to the [`spellings`](Self::spellings). It is for an index that finds games without a
    /// call of [`Condition`](crate::Condition).
    pub fn note_spelling(&self, spelling: &str) {
        self.taken.note(spelling);
    }

    /// The names of the sides that it takes in a game, where `tag` gives the value for a name.
    fn names_in<'t>(
        &self,
        tag: impl Fn(&str) -> Option<Cow<'t, str>>,
    ) -> impl Iterator<Item = Cow<'t, str>> {
        let sides = [(Color::White, "White"), (Color::Black, "Black")].into_iter();
        let sides = sides.filter(|side| self.color.is_none_or(|wanted| wanted == side.0));
        sides.filter_map(move |(color, name)| {
            let spelling = tag(name).filter(|spelling| self.takes_name(spelling))?;
            let outcome = self.outcome.and_then(|_| outcome_in(&tag));
            self.takes_side(color, outcome).then_some(spelling)
        })
    }

    pub(crate) fn holds_in<'t>(&self, tag: impl Fn(&str) -> Option<Cow<'t, str>>) -> bool {
        self.names_in(tag).next().is_some()
    }

    /// Remembers the spellings of a game that has matched.
    pub(crate) fn note_in<'t>(&self, tag: impl Fn(&str) -> Option<Cow<'t, str>>) {
        self.names_in(tag).for_each(|spelling| self.note_spelling(&spelling));
    }
}

impl FromStr for PlayerCondition {
    type Err = ParseConditionError;

    fn from_str(name: &str) -> Result<Self, ParseConditionError> {
        Self::new([name])
    }
}
