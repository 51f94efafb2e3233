//! Reading a network file.

use std::array::from_fn;

use super::{
    inputs::{KING_BUCKETS, PIECE_INPUTS, TRAIT_INPUTS},
    layers::{OUTPUT_BUCKETS, Row, WIDTH, Weights},
};

const MAGIC: &[u8] = b"XADREZNN";
const VERSION: u32 = 2;
const MAX_OUTPUT_WEIGHT: u16 = 127;

/// Why bytes are no [`Network`](super::Network).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NetworkError(Fault);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("this is no network file")]
    NoNetwork,
    #[error("the network is of version {0}, and this release reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("the network file is damaged or cut short")]
    Damaged,
    #[error("the network's width is neither {} nor {WIDTH}", WIDTH / 2)]
    Width,
    #[error("an output weight of the network is beyond ±{MAX_OUTPUT_WEIGHT}")]
    OutputWeight,
}

pub(super) fn read(bytes: &[u8]) -> Result<Weights, NetworkError> {
    parse(bytes).map_err(NetworkError)
}

fn parse(bytes: &[u8]) -> Result<Weights, Fault> {
    let number = |bytes| {
        let (number, rest) = <[u8]>::split_first_chunk(bytes).ok_or(Fault::Damaged)?;
        Ok((u32::from_le_bytes(*number), rest))
    };
    let (version, rest) = number(bytes.strip_prefix(MAGIC).ok_or(Fault::NoNetwork)?)?;
    let (king_buckets, trait_rows) = match version {
        1 => (1, 0),
        VERSION => (KING_BUCKETS, TRAIT_INPUTS),
        _ => return Err(Fault::Version(version)),
    };
    let (rest, checksum) = rest.split_last_chunk().ok_or(Fault::Damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*checksum) {
        return Err(Fault::Damaged);
    }
    let (width, rest) = number(rest)?;
    let width = width as usize;
    if ![WIDTH / 2, WIDTH].contains(&width) {
        return Err(Fault::Width);
    }
    let wide_rows = king_buckets * PIECE_INPUTS + 1 + 2 * OUTPUT_BUCKETS;
    if rest.len() != 4 * OUTPUT_BUCKETS + width * (2 * wide_rows + trait_rows) {
        return Err(Fault::Damaged);
    }

    let (output_biases, rest) = rest.split_at(4 * OUTPUT_BUCKETS);
    let output_biases = from_fn(|index| i32::from_le_bytes(output_biases.as_chunks().0[index]));
    let (wide, narrow) = rest.split_at(2 * width * wide_rows);
    let traits = rows(narrow, width, i8::from_le_bytes);
    let mut pieces = rows(wide, width, i16::from_le_bytes);
    let outputs = pieces.split_off(pieces.len() - 2 * OUTPUT_BUCKETS);
    let biases = pieces.remove(pieces.len() - 1);
    for _ in king_buckets..KING_BUCKETS {
        pieces.extend_from_within(..PIECE_INPUTS);
    }
    let mut output_weights = outputs.iter().flat_map(|row| row.0);
    if output_weights.any(|weight| weight.unsigned_abs() > MAX_OUTPUT_WEIGHT) {
        return Err(Fault::OutputWeight);
    }
    Ok(Weights { width, pieces, traits, biases, outputs, output_biases })
}

fn rows<T: Copy + Default, const SIZE: usize>(
    bytes: &[u8],
    width: usize,
    read: impl Fn([u8; SIZE]) -> T,
) -> Vec<Row<T>> {
    let row = |numbers: &[[u8; SIZE]]| {
        let mut row = Row([T::default(); WIDTH]);
        row.0.iter_mut().zip(numbers).for_each(|(weight, &number)| *weight = read(number));
        row
    };
    bytes.as_chunks().0.chunks_exact(width).map(row).collect()
}
