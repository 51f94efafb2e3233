//! Any file is refused, or evaluates positions without overflow.

#![no_main]

use xadrez_board::Position;
use xadrez_search::{Evaluator, Network};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = Network::from_bytes(data);

    // The data as a header's fields and as weights, repeated to the size of the narrowest network.
    let Some((&blocks, weights)) = data.split_first() else { return };
    let (version, bytes_a_neuron) =
        if blocks < 128 { (1_u32, 2 * 785) } else { (2, 2 * 3089 + 9088) };
    let mut file = b"XADREZNN".to_vec();
    file.extend(version.to_le_bytes());
    file.extend((128 * u32::from(blocks % 3)).to_le_bytes());
    file.extend(weights.iter().cycle().take(32 + 128 * bytes_a_neuron));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    if let Ok(mut network) = Network::from_bytes(&file) {
        let first = network.evaluate(&Position::START);
        network.evaluate(&xadrez_testkit::random_ending("KQvKR", data.len() as u64));
        assert_eq!(network.evaluate(&Position::START), first);
    }
});
