//! What a reader or writer of whole games needs, beyond [`MoveReader`] and [`MoveWriter`].
//! `xadrez-pgn` is built on this, and most programs will want that crate instead.
//!
//! It has two parts. A [`Lexer`] cuts movetext into tokens, and knows no position. A
//! [`GamePosition`] gives spellings their meaning, and is all that depends on the rules of the game.
//!
//! A replay takes the [common tokens](Lexer::next_common) while it can, and any token otherwise:
//!
//! ```
//! use xadrez_board::Position;
//! use xadrez_notation::movetext::{CommonToken, GamePosition, Lexer};
//! use xadrez_notation::{MoveReader, TokenKind};
//!
//! let (reader, text) = (MoveReader::new(), "1. e4 e5 2. Ng1-f3 Nc6 3. Bb5 *");
//! let (mut lexer, mut position) = (Lexer::pgn(&reader, text), Position::START);
//! loop {
//!     let ply = match lexer.next_common() {
//!         Some((CommonToken::Move(mv), _)) => position.find_plain(mv),
//!         Some(_) => continue,
//!         None => match lexer.next().map(|token| (token.kind, &text[token.span])) {
//!             Some((TokenKind::Move(spelling), word)) => position.find_spelt(&reader, spelling, word),
//!             Some(_) => continue,
//!             None => break,
//!         },
//!     };
//!     ply.expect("a legal move").advance_unchecked(&mut position);
//! }
//! assert_eq!(position.fullmove_number(), 3);
//! ```

use core::{iter::FusedIterator, ops::Range};

use xadrez_board::{Ply, Position};

use crate::{Line, LineError, MoveReader, MoveWriter, Origins, Spelling, Token, Tokens, line};
pub use crate::{algebraic::quick::PlainMove, chars::is_space, score::CommonToken};

/// [`Tokens`], with a shortcut for the common ones and with what the text around a token tells.
///
/// ```
/// use xadrez_notation::{MoveReader, movetext::Lexer};
///
/// let reader = MoveReader::new();
/// assert_eq!(Lexer::pgn(&reader, "1. e4 e5; 2. Nf3").count(), 4);
/// assert_eq!(Lexer::pasted(&reader, "1. e4 e5; 2. Nf3").count(), 5);
/// ```
#[derive(Clone, Debug)]
pub struct Lexer<'a>(Tokens<'a>);

impl<'a> Lexer<'a> {
    /// For the movetext of a game with tags, in which a semicolon begins a comment.
    #[inline]
    pub fn pgn(reader: &'a MoveReader, text: &'a str) -> Self {
        Self(reader.tokens(text))
    }

    /// For moves as people paste them, in which a semicolon before the next moves is punctuation.
    #[inline]
    pub fn pasted(reader: &'a MoveReader, text: &'a str) -> Self {
        Self(reader.tokens(text).pasted())
    }

    /// The next token with its bytes, if it is a common one. Otherwise only white space is passed,
    /// and [`next`](Iterator::next) gives the token. Near the end of the text it always declines.
    #[inline(always)]
    pub fn next_common(&mut self) -> Option<(CommonToken<'a>, Range<usize>)> {
        self.0.next_common()
    }

    /// Goes on from another offset in the text, or from the next character if that is inside one.
    ///
    /// ```
    /// use xadrez_notation::{MoveReader, movetext::Lexer};
    ///
    /// let reader = MoveReader::new();
    /// let mut lexer = Lexer::pgn(&reader, "[pgn] e4");
    /// lexer.resume_at(5);
    /// assert_eq!(lexer.next().unwrap().span, 6..8);
    /// ```
    pub fn resume_at(&mut self, offset: usize) {
        self.0.resume_at(offset);
    }

    /// Whether the stops at the token that came last show that Black is to move: `3...` or `3. …` for
    /// a number, and for any other token an ellipsis before it.
    ///
    /// ```
    /// use xadrez_notation::{MoveReader, movetext::Lexer};
    ///
    /// let reader = MoveReader::new();
    /// let mut lexer = Lexer::pgn(&reader, "3. ... Nf6");
    /// let number = lexer.next().unwrap();
    /// assert!(lexer.shows_black(&number));
    /// ```
    #[inline]
    pub fn shows_black(&self, token: &Token) -> bool {
        self.0.shows_black(token)
    }

    /// Whether the token that came last is a comment after a semicolon that looks like the next moves
    /// of the game, which are then lost.
    ///
    /// ```
    /// use xadrez_notation::{MoveReader, movetext::Lexer};
    ///
    /// let reader = MoveReader::new();
    /// let mut lexer = Lexer::pgn(&reader, "1. e4 e5; 2. Nf3 Nc6");
    /// let comment = lexer.nth(3).unwrap();
    /// assert!(lexer.may_hide_moves(&comment));
    /// ```
    pub fn may_hide_moves(&self, token: &Token) -> bool {
        self.0.may_hide_moves(token)
    }

    /// The tokens that are left.
    #[inline]
    pub fn into_tokens(self) -> Tokens<'a> {
        self.0
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        self.0.next()
    }
}

impl FusedIterator for Lexer<'_> {}

mod sealed {
    pub trait Sealed {}

    impl Sealed for xadrez_board::Position {}
}

/// A position in which moves are read and written. It is sealed, so that it can grow with the games
/// that this crate knows.
///
/// ```
/// use xadrez_board::Position;
/// use xadrez_notation::{MoveReader, MoveWriter, movetext::GamePosition};
///
/// let (reader, start) = (MoveReader::new(), Position::START);
/// let ply = start.find_spelt(&reader, reader.parse("g1f3")?, "g1f3").unwrap();
/// let (ascii, length) = start.write_plain(&MoveWriter::SAN, ply).unwrap();
/// assert_eq!(&ascii[..length], b"Nf3");
/// # Ok::<(), xadrez_notation::MoveError>(())
/// ```
pub trait GamePosition: Copy + sealed::Sealed {
    /// A move or a pass.
    type Ply: Copy;

    /// The legal ply that a common token means, if there is exactly one.
    fn find_plain(&self, mv: PlainMove) -> Option<Self::Ply>;

    /// The same for any spelling, which `reader` has found in `text`. A strict reader also wants the
    /// text to be canonical. [`resolve_line`](Self::resolve_line) says why there is no ply.
    fn find_spelt(&self, reader: &MoveReader, spelling: Spelling, text: &str) -> Option<Self::Ply>;

    /// Reads consecutive moves as [`MoveReader::read_line`] does, for a caller that sorts out the
    /// variations itself. `moves` are tokens of `text`.
    ///
    /// # Errors
    ///
    /// If a token is no move or fits none, or if the line has several readings.
    fn resolve_line(
        &self,
        reader: &MoveReader,
        origins: &Origins,
        text: &str,
        moves: &[Token],
    ) -> Result<Line, LineError>;

    /// What [`MoveWriter::write`] gives, as ASCII in eight bytes with its length, if the ply is a usual
    /// one and the writer's notation is plain SAN. Copying all eight bytes spares a caller a branch.
    fn write_plain(&self, writer: &MoveWriter, ply: Self::Ply) -> Option<([u8; 8], usize)>;
}

impl GamePosition for Position {
    type Ply = Ply;

    #[inline(always)]
    fn find_plain(&self, mv: PlainMove) -> Option<Ply> {
        mv.find(self).map(Ply::Move)
    }

    #[inline]
    fn find_spelt(&self, reader: &MoveReader, spelling: Spelling, text: &str) -> Option<Ply> {
        spelling.find(self).filter(|&ply| reader.check_spelling(self, None, ply, text).is_ok())
    }

    fn resolve_line(
        &self,
        reader: &MoveReader,
        origins: &Origins,
        text: &str,
        moves: &[Token],
    ) -> Result<Line, LineError> {
        line::solve(reader, self, origins, text, moves)
    }

    #[inline(always)]
    fn write_plain(&self, writer: &MoveWriter, ply: Ply) -> Option<([u8; 8], usize)> {
        let (word, length) = writer.plain_san(self, ply.to_move()?)?;
        Some((word.to_le_bytes(), length))
    }
}
