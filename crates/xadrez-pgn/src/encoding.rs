//! UTF-8, Windows-1252 and UTF-16.
//!
//! UTF-16 is turned into UTF-8 as it is read. The other two share their ASCII, so they are told
//! apart only when text is wanted, value by value: merged collections mix them.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How the input stores its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// UTF-8 or Windows-1252.
    #[default]
    Bytes,
    Utf16 {
        is_big_endian: bool,
    },
}

impl Encoding {
    /// By a byte order mark or, without one, by the zeros beside two ASCII characters.
    pub(crate) fn detect(head: &[u8]) -> io::Result<Self> {
        Ok(match head {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    "the encoding is UTF-32; save the file as UTF-8",
                ));
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..]
            | [0x1f, 0x8b, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', ..]
            | [0xfd, b'7', b'z', b'X', ..]
            | [b'P', b'K', 3, 4, ..] => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    "the input is compressed; unpack it first",
                ));
            }
            [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Self::Utf16 { is_big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Self::Utf16 { is_big_endian: true },
            _ => Self::Bytes,
        })
    }

    /// The bytes that the input had for these.
    pub(crate) fn restore(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        let Self::Utf16 { is_big_endian } = self else { return bytes.into() };
        let unit = |unit: u16| if is_big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() };
        String::from_utf8_lossy(bytes).encode_utf16().flat_map(unit).collect()
    }

    /// How many bytes the input had for these.
    #[inline]
    pub(crate) fn restored_length(self, bytes: &[u8]) -> usize {
        let width = |&byte: &u8| match byte {
            0x80..0xc0 => 0,
            0xf0.. => 4,
            _ => 2,
        };
        if self == Self::Bytes { bytes.len() } else { bytes.iter().map(width).sum() }
    }
}

/// The input, with UTF-16 made UTF-8.
pub(crate) struct Source<R> {
    input: R,
    encoding: Option<Encoding>,
    decoder: Option<Decoder>,
    undecoded: Vec<u8>,
    is_finished: bool,
}

/// The least room that [`Source::read`] needs.
pub(crate) const MIN_ROOM: usize = 64;

impl<R: Read> Source<R> {
    pub(crate) fn new(input: R, encoding: Option<Encoding>) -> Self {
        Self { input, encoding, decoder: None, undecoded: Vec::new(), is_finished: false }
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Reads once. It may yield nothing before the end.
    pub(crate) fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.encoding.is_none() {
            self.input.by_ref().take(4).read_to_end(&mut self.undecoded)?;
            let encoding = *self.encoding.insert(Encoding::detect(&self.undecoded)?);
            let Encoding::Utf16 { is_big_endian } = encoding else {
                room[..self.undecoded.len()].copy_from_slice(&self.undecoded);
                self.is_finished = self.undecoded.len() < 4;
                return Ok(self.undecoded.len());
            };
            // The mark is kept, as white space, so that offsets count it.
            self.decoder = Some(
                if is_big_endian { UTF_16BE } else { UTF_16LE }.new_decoder_without_bom_handling(),
            );
        } else if self.decoder.is_some() {
            // Two bytes become three at most, and the decoder may hold three more.
            self.undecoded.resize(room.len() / 2 - 8, 0);
            let length = read_once(&mut self.input, &mut self.undecoded)?;
            self.undecoded.truncate(length);
            self.is_finished = length == 0;
        }

        let Some(decoder) = &mut self.decoder else {
            let length = read_once(&mut self.input, room)?;
            self.is_finished = length == 0;
            return Ok(length);
        };
        let (_, _, written, _) = decoder.decode_to_utf8(&self.undecoded, room, self.is_finished);
        Ok(written)
    }
}

fn read_once(input: &mut impl Read, room: &mut [u8]) -> io::Result<usize> {
    loop {
        match input.read(room) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

pub(crate) fn windows_1252(bytes: &[u8]) -> Cow<'_, str> {
    WINDOWS_1252.decode_without_bom_handling(bytes).0
}

/// A tag's text: UTF-8 if it all is, otherwise Windows-1252.
#[inline]
pub(crate) fn decode_value(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| windows_1252(bytes), Cow::Borrowed)
}

/// Movetext: UTF-8, with each byte that is not taken as Windows-1252.
#[inline]
pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let mixed = || {
        bytes
            .utf8_chunks()
            .flat_map(|chunk| [chunk.valid().into(), windows_1252(chunk.invalid())])
            .collect()
    };
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| Cow::Owned(mixed()), Cow::Borrowed)
}

/// The offset in `bytes` of an offset in their [`decode_text`].
pub(crate) fn undecoded_offset(bytes: &[u8], mut decoded: usize) -> usize {
    let mut offset = 0;
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().len().min(decoded);
        (offset, decoded) = (offset + valid, decoded - valid);
        for c in windows_1252(chunk.invalid()).chars() {
            offset += usize::from(decoded > 0);
            decoded = decoded.saturating_sub(c.len_utf8());
        }
        if decoded == 0 {
            break;
        }
    }
    offset
}
