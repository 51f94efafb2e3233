//! Which names may be registered, and which are too alike.

use rusqlite::{Connection, OptionalExtension, Result};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::{
    GeneralSecurityProfile, general_security_profile::IdentifierType, skeleton,
};

/// The non-joiner and the joiner, which Persian and several Indian scripts need within a word.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
const MAX_LETTERS: usize = 24;
const MAX_MARKS_IN_A_ROW: usize = 4;

/// The name as it is to be shown, or why it is refused.
pub(crate) fn check(name: &str) -> Result<String, &'static str> {
    let name: String = name.trim().nfc().collect();
    let is_attached = |letter: char| is_combining_mark(letter) || JOINERS.contains(&letter);
    let is_allowed = |letter: char| {
        let is_visible = letter.identifier_type() != Some(IdentifierType::Default_Ignorable);
        is_visible
            && (letter.is_alphanumeric() || is_combining_mark(letter) || " -_.'’".contains(letter))
            || JOINERS.contains(&letter)
    };
    let has_tidy_marks = !name.starts_with(is_attached)
        && name
            .split(|letter| !is_attached(letter))
            .all(|marks| marks.chars().count() <= MAX_MARKS_IN_A_ROW);
    let bare = name.replace(JOINERS, "");
    let is_in_limits =
        bare.chars().count() >= 2 && name.replace(is_attached, "").chars().count() <= MAX_LETTERS;
    let has_tidy_spaces = !bare.contains("  ") && bare.trim() == bare;
    (name.chars().all(is_allowed) && has_tidy_marks && is_in_limits && has_tidy_spaces).then_some(name).ok_or(
        "a name has letters, digits, single spaces and - _ . ' within the limits of 2 and 24 characters",
    )
}

/// The same for all ways of typing one name.
pub(crate) fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace('’', "'").replace(JOINERS, "").nfc().collect()
}

/// The skeletons of Unicode's TS 39. Some letters are alike only as capitals, so there are two.
fn shapes(name: &str) -> [String; 2] {
    let shape = |name: &str| skeleton(&fold(name)).collect();
    [shape(name), shape(&skeleton(name).collect::<String>())]
}

/// Lists the shapes of all names. They change with Unicode's version, so they are not stored.
pub(crate) fn index(database: &Connection) -> Result<()> {
    database.execute_batch(
        "CREATE TEMP TABLE shapes (shape TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID",
    )?;
    let mut query = database.prepare("SELECT name FROM players")?;
    query.query_map([], |row| row.get::<_, String>(0))?.try_for_each(|name| add(database, &name?))
}

pub(crate) fn add(database: &Connection, name: &str) -> Result<()> {
    let mut insert = database.prepare_cached("INSERT OR IGNORE INTO shapes VALUES (?1, ?2)")?;
    shapes(name).iter().try_for_each(|shape| insert.execute([shape, name]).map(drop))
}

/// A registered name that is the same as this one, or looks like it.
pub(crate) fn look_alike(database: &Connection, name: &str) -> Result<Option<String>> {
    let mut query = database.prepare_cached("SELECT name FROM shapes WHERE shape IN (?1, ?2)")?;
    query.query_row(shapes(name), |row| row.get(0)).optional()
}
