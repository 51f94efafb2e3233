#![no_main]

use xadrez_query::Openings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut openings = Openings::new();
    let errors = openings.add_bytes(bytes);
    assert!(openings.iter().len() > 0 || !errors.is_empty());
    assert!(errors.iter().all(|error| error.line() <= Some(bytes.len() as u64 + 1)));
    for opening in openings.iter() {
        assert!(opening.eco().starts_with(['A', 'B', 'C', 'D', 'E']));
        assert_eq!(openings.get(opening.position()), Some(opening));
    }
});
