#![no_main]

use xadrez_board::Color;
use xadrez_endgame::{ErrorKind, Statistics, Tablebase};

const TABLE: &[u8] = include_bytes!("../../crates/xadrez-endgame/tests/fixtures/KQvK.xtb");
const HEADER: usize = 20;
const BLOCKS: usize = 60;
const TRAILER: usize = 6 * BLOCKS + 4128 + 4;

/// No fuzzer guesses a checksum.
fn repair_checksums(file: &mut [u8]) {
    let (body, trailer) = file.split_at_mut(TABLE.len() - TRAILER);
    let (header, mut blocks) = body.split_at(HEADER);
    for entry in trailer.chunks_mut(6).take(BLOCKS) {
        let block = blocks.split_off(..usize::from(u16::from_le_bytes([entry[0], entry[1]])));
        entry[2..].copy_from_slice(&crc32fast::hash(block.unwrap_or_default()).to_le_bytes());
    }
    let (trailer, sum) = trailer.split_at_mut(TRAILER - 4);
    sum.copy_from_slice(&crc32fast::hash(&[header, trailer].concat()).to_le_bytes());
}

// The input is a list of changes to a good table: each a place and a byte.
libfuzzer_sys::fuzz_target!(|changes: &[u8]| {
    let (mut file, folder) = (TABLE.to_vec(), tempfile::tempdir().unwrap());
    for &[low, high, byte] in changes.as_chunks().0 {
        file[usize::from(u16::from_le_bytes([low, high])) % TABLE.len()] = byte;
    }
    repair_checksums(&mut file);
    std::fs::write(folder.path().join("KQvK.xtb"), &file).unwrap();

    let statistics = Statistics::read(&folder, "KQvK".parse().unwrap());
    let position = xadrez_testkit::random_ending("KQvK", changes.len() as u64);
    let tables = Tablebase::open(&folder);
    let line = tables.probe_wdl(&position).and_then(|_| tables.best_line(&position));
    for result in [statistics.map(|totals| _ = totals.results(Color::White)), line.map(drop)] {
        assert!(
            result.err().is_none_or(|error| file != TABLE && error.kind() == ErrorKind::Damaged)
        );
    }
});
