#![no_main]

use std::{fs, sync::LazyLock};

use xadrez_board::Position;
use xadrez_endgame::{ErrorKind, Tablebase, verify_file};

const ENDINGS: [&str; 8] =
    ["KRvK", "KPvK", "KNNvK", "KBvKB", "KPvKP", "KPPvK", "KRBvKR", "KRPPvKPP"];

static POSITIONS: LazyLock<[Vec<Position>; 8]> = LazyLock::new(|| {
    ENDINGS.map(|ending| (0..12).map(|seed| xadrez_testkit::random_ending(ending, seed)).collect())
});

/// A WDL file in which the side to move always wins, so that the DTZ file is read.
fn all_won(dtz: &[u8], ending: &str) -> Option<Vec<u8>> {
    let (first, second) = ending.split_once('v')?;
    let files = if ending.contains('P') { 4 } else { 1 };
    let length = files * (ending.len() + usize::from(second.contains('P')));
    let mut wdl = vec![0x71, 0xe8, 0x23, 0x5d, *dtz.get(4)?];
    wdl.extend(dtz.get(5..5 + length)?.iter().map(|byte| (byte & 15) * 17));
    wdl.resize(wdl.len().next_multiple_of(2), 0);
    wdl.extend([128, 4].repeat(files * if first == second { 1 } else { 2 }));
    wdl.resize(wdl.len().next_multiple_of(64) + 16, 1);
    Some(wdl)
}

// The first byte picks the ending, and the rest is its WDL or DTZ file.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, file)) = bytes.split_first() else { return };
    let (choice, folder) = (usize::from(choice) % ENDINGS.len(), tempfile::tempdir().unwrap());
    let mut file = file.to_vec();
    file.resize(file.len() / 64 * 64 + 16, 1);
    let wdl = all_won(&file, ENDINGS[choice]).filter(|_| file[0] == 0xd7);
    let path = folder.path().join(ENDINGS[choice]);
    fs::write(path.with_extension("rtbw"), wdl.as_ref().unwrap_or(&file)).unwrap();
    fs::write(path.with_extension("rtbz"), file).unwrap();

    for extension in ["rtbw", "rtbz"] {
        let verdict = verify_file(path.with_extension(extension));
        assert!(verdict.err().is_none_or(|error| error.kind() == ErrorKind::Damaged));
    }

    let tables = Tablebase::open_syzygy([&folder]).unwrap();
    for position in &POSITIONS[choice] {
        match tables.probe(position) {
            Ok(value) => assert_eq!(value.dtz().signum(), (value.wdl() as i32).signum()),
            Err(error) => assert!(matches!(error.kind(), ErrorKind::Damaged | ErrorKind::Missing)),
        }
    }
});
