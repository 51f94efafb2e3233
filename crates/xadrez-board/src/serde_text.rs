//! Serialisation as text, through the same parsers and the same validation as everything else.

use core::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    Bitboard, Board, CastlingSide, Color, File, MaterialSignature, Move, Outcome, Piece, Ply,
    Position, Rank, Role, Score, Setup, Square, Tint, Variant, square::only_char,
};

trait Text: Sized {
    const EXPECTED: &str;
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn read<E: de::Error>(text: &str) -> Result<Self, E>;

    fn or_invalid<E: de::Error>(value: Option<Self>, text: &str) -> Result<Self, E> {
        value.ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &Self::EXPECTED))
    }
}

struct TextVisitor<T>(PhantomData<T>);

impl<T: Text> de::Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::read(text)
    }
}

macro_rules! serde_as_text {
    ($($name:ident),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&fmt::from_fn(|f| self.write(f)))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(TextVisitor(PhantomData))
            }
        }
    )*};
}

serde_as_text!(File, Rank, Square, Bitboard, Color, Role, Piece, Move, Ply);
serde_as_text!(Board, Setup, Position, Variant, CastlingSide, Outcome, Score, Tint);
serde_as_text!(MaterialSignature);

macro_rules! text_as_displayed {
    ($($name:ident $expected:literal),*) => {$(
        impl Text for $name {
            const EXPECTED: &str = $expected;

            fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }

            fn read<E: de::Error>(text: &str) -> Result<Self, E> {
                text.parse().map_err(E::custom)
            }
        }
    )*};
}

text_as_displayed!(File "a file", Rank "a rank", Square "a square", Color "a colour", Role "a role");
text_as_displayed!(Score "a score", Tint "a tint", MaterialSignature "a material signature");
text_as_displayed!(Piece "a piece letter", Board "the first field of a FEN", Outcome "a result");

macro_rules! text_as_names {
    ($name:ident $expected:literal: $($variant:ident $text:literal),*) => {
        impl Text for $name {
            const EXPECTED: &str = $expected;

            fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $text,)* })
            }

            fn read<E: de::Error>(text: &str) -> Result<Self, E> {
                Self::or_invalid(match text { $($text => Some(Self::$variant),)* _ => None }, text)
            }
        }
    };
}

text_as_names!(Variant "standard or chess960": Standard "standard", Chess960 "chess960");
text_as_names!(CastlingSide "kingside or queenside": Kingside "kingside", Queenside "queenside");

/// Shredder-FEN marks Chess960, so the variant survives for as long as anyone may castle.
impl Text for Setup {
    const EXPECTED: &str = "a FEN";

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.variant == Variant::Chess960 {
            self.shredder_fen()
        } else {
            self.fen()
        })
    }

    fn read<E: de::Error>(text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }
}

/// Validation is strict. Store a position that needs relaxing as a [`Setup`].
impl Text for Position {
    const EXPECTED: &str = "a FEN";

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_setup().write(f)
    }

    fn read<E: de::Error>(text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }
}

impl Text for Bitboard {
    const EXPECTED: &str = "squares with spaces between them";

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.into_iter()
            .enumerate()
            .try_for_each(|(i, square)| write!(f, "{}{square}", if i > 0 { " " } else { "" }))
    }

    fn read<E: de::Error>(text: &str) -> Result<Self, E> {
        text.split_whitespace().map(Square::read).collect()
    }
}

impl Text for Move {
    const EXPECTED: &str = "a move such as Ng1f3, Pe7e8=Q, Pe5d6ep or Ke1h1castles";

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_in_full(f)
    }

    fn read<E: de::Error>(text: &str) -> Result<Self, E> {
        let role = |letter: &str| only_char(letter).and_then(Role::from_char);
        let parse = || {
            let (from, to) = (text.get(1..3)?.parse().ok()?, text.get(3..5)?.parse().ok()?);
            Some(match (role(text.get(..1)?)?, text.get(5..)?) {
                (mover, "") => Self::new(mover, from, to),
                (Role::King, "castles") => Self::new_castling(from, to),
                (Role::Pawn, "ep") => Self::new_en_passant(from, to),
                (Role::Pawn, suffix) => {
                    Self::new_promotion(from, to, role(suffix.strip_prefix('=')?)?)
                }
                _ => return None,
            })
        };
        Self::or_invalid(parse(), text)
    }
}

impl Text for Ply {
    const EXPECTED: &str = "a move, or -- for a pass";

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(mv) => mv.write_in_full(f),
            Self::Pass => f.write_str("--"),
        }
    }

    fn read<E: de::Error>(text: &str) -> Result<Self, E> {
        if text == "--" { Ok(Self::Pass) } else { Move::read(text).map(Self::Move) }
    }
}
