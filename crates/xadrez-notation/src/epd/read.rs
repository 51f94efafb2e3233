//! Reading a line.

use alloc::{string::String, vec::Vec};
use core::str::FromStr;

use xadrez_board::{FenError, Setup};

use super::{
    Epd, EpdError, EpdErrorKind,
    words::{Word, Words, ends_word, is_blank},
};
use crate::chars::is_dash;

/// The usual opcodes whose operands are moves, and the others but for `c0` to `c9` and `v0` to `v9`.
const MOVE_OPCODES: [&str; 6] = ["am", "bm", "pm", "pv", "sm", "sv"];
const OTHER_OPCODES: [&str; 11] =
    ["acd", "acn", "acs", "ce", "dm", "eco", "fmvn", "hmvc", "id", "nic", "rc"];

fn is_comment(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), [b'c' | b'v', b'0'..=b'9'])
}

/// `D1` and the like, in perft suites.
fn is_depth(opcode: &str) -> bool {
    opcode.strip_prefix(['D', 'd']).is_some_and(is_count)
}

fn is_count(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_dashes(word: &str) -> bool {
    word.chars().all(is_dash)
}

/// Whether the next word is an opcode, though no semicolon has ended the operation before it.
fn begins_operation(open: &str, follows_string: bool, mut words: Words) -> bool {
    let Some(Word::Bare(word)) = words.next() else { return false };
    let (has_string, has_number) = match words.next() {
        None | Some(Word::Semicolon) => return false,
        Some(Word::Bare(next)) => (false, is_count(next.trim_start_matches(['+', '-']))),
        Some(Word::Quoted(_) | Word::Unclosed) => (true, false),
    };
    let is_listed = |opcode| MOVE_OPCODES.contains(&opcode) || OTHER_OPCODES.contains(&opcode);
    // A comment without quotes is free text, and nothing is known of other opcodes' operands.
    if !(is_listed(open) || is_depth(open) || is_comment(open) && follows_string) {
        return false;
    }
    // `c4` and `D4` are moves as well.
    let takes_moves = MOVE_OPCODES.contains(&open);
    let is_no_move = word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_listed(word)
        || is_comment(word) && (has_string || !takes_moves || word.ends_with(['0', '9']))
        || is_depth(word) && has_number && !takes_moves
        || is_no_move && (has_number || has_string) && open != "id"
}

struct Line<'a> {
    text: &'a str,
    words: Words<'a>,
    faults: Vec<EpdError>,
}

impl<'a> Line<'a> {
    /// Reads the position, and stops before the operations.
    fn open(text: &'a str) -> Result<(Self, Setup), EpdError> {
        let fen_error =
            |fault: FenError| EpdError { kind: EpdErrorKind::Fen(fault), offset: fault.offset() };
        let mut rest = text;
        for _ in 0..4 {
            rest = rest.trim_start_matches(is_blank).trim_start_matches(|c| !ends_word(c));
        }
        let fields = text[..text.len() - rest.len()].trim_end_matches(is_blank);
        let mut setup: Setup = fields.parse().map_err(fen_error)?;
        let mut line = Self { text, words: Words::new(rest), faults: Vec::new() };
        while line.take_word(is_dashes).is_some() {}
        for counter in [&mut setup.halfmove_clock, &mut setup.fullmove_number] {
            let offset = line.offset();
            let Some(word) = line.take_word(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            else {
                break;
            };
            // A result or a score may stand in the place of a counter.
            let Ok(number) = word.parse() else {
                let fault = text[..offset + word.len()].parse::<Setup>().err();
                let kind = fault.map_or(EpdErrorKind::Counter, EpdErrorKind::Fen);
                line.faults.push(EpdError { kind, offset });
                break;
            };
            *counter = number;
        }
        Ok((line, setup))
    }

    /// The next word, if it has no quotes and is wanted.
    fn take_word(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let mut words = self.words;
        let Word::Bare(word) = words.next()? else { return None };
        is_wanted(word).then(|| {
            self.words = words;
            word
        })
    }

    fn offset(&self) -> usize {
        self.text.len() - self.words.rest.len()
    }

    fn read_operations(&mut self, epd: &mut Epd) {
        while self.faults.len() < Epd::MAX_OPERATIONS {
            let offset = self.offset();
            let opcode = match self.words.next() {
                None => return,
                Some(Word::Semicolon) => continue,
                Some(Word::Bare(word)) if is_dashes(word) => continue,
                Some(Word::Bare(word)) => word,
                Some(Word::Quoted(_) | Word::Unclosed) => "",
            };
            let added = self.read_operands(opcode).and_then(|operands| {
                let result = match epd.get(opcode) {
                    Some(earlier) if earlier != operands => Err(EpdErrorKind::Opcode.into()),
                    _ => epd.set(opcode, operands),
                };
                result.map_err(|fault| EpdError { offset, ..fault })
            });
            self.faults.extend(added.err());
        }
    }

    fn read_operands(&mut self, opcode: &str) -> Result<Vec<String>, EpdError> {
        let (mut operands, mut follows_string) = (Vec::new(), false);
        while operands.is_empty() || !begins_operation(opcode, follows_string, self.words) {
            let offset = self.offset();
            let word = self.words.next();
            follows_string = matches!(word, Some(Word::Quoted(_)));
            operands.push(match word {
                None | Some(Word::Semicolon) => break,
                Some(Word::Bare(word)) => word.into(),
                Some(Word::Quoted(string)) => string.into_owned(),
                Some(Word::Unclosed) => {
                    Err(EpdError { kind: EpdErrorKind::UnclosedString, offset })?
                }
            });
        }
        Ok(operands)
    }
}

impl Epd {
    /// Reads a line as [`str::parse`] does, but leaves out each operation that cannot be read and
    /// returns its fault. This is for callers who need only the position, or some operations.
    /// Reading stops after [`MAX_OPERATIONS`](Self::MAX_OPERATIONS) faults.
    ///
    /// ```
    /// use xadrez_notation::Epd;
    ///
    /// let (epd, faults) = Epd::parse_lenient("4k3/8/8/8/8/8/8/R3K3 w - - 0 20; v=-310; id a;")?;
    /// assert_eq!((epd.setup().fullmove_number, epd.id()), (20, Some("a")));
    /// assert_eq!(faults[0].offset(), 33);
    /// # Ok::<(), xadrez_notation::EpdError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`EpdErrorKind::Fen`] if the position's fields are malformed.
    pub fn parse_lenient(line: &str) -> Result<(Self, Vec<EpdError>), EpdError> {
        let (mut line, setup) = Line::open(line)?;
        let mut epd = Self::new(setup);
        line.read_operations(&mut epd);
        Ok((epd, line.faults))
    }
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(line: &str) -> Result<Self, EpdError> {
        let (epd, faults) = Self::parse_lenient(line)?;
        faults.first().map_or(Ok(epd), |&fault| Err(fault))
    }
}
