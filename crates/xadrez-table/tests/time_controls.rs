//! Time controls as text, as values and as PGN tags.

use core::time::Duration;

use proptest::{collection::vec, option, prelude::*};
use xadrez_board::TimePeriod;
use xadrez_table::TimeControl;
use xadrez_testkit::property_config;

const YEAR: u64 = 365 * 24 * 3600;

#[test]
fn every_spelling_of_a_number_is_read() {
    for (text, canonical) in [
        (" 060.+0d0 ", "60"),
        (".5+1e-2", "0.5+0.01"),
        ("1E3+-0d+2", "1000d2"),
        ("+40/60", "40/60"),
        ("0.0005+0.00049", "0.001"),
        ("40/60:0", "40/60:0"),
        ("31536000+31535999.999", "31536000+31535999.999"),
    ] {
        assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), canonical);
    }
    for text in ["-", "*60", "0.0004", "0+5", "inf", ".", "31536000.001", "60d1+1", "40/60:"] {
        assert!(text.parse::<TimeControl>().is_err(), "{text}");
    }
}

#[test]
fn new_refuses_what_the_parser_refuses() {
    let (second, year) = (Duration::from_secs(1), Duration::from_secs(YEAR));
    assert_eq!(TimeControl::new(year, year).unwrap().to_string(), format!("{YEAR}+{YEAR}"));
    for (time, increment) in
        [(Duration::from_micros(499), second), (year + second, second), (second, Duration::MAX)]
    {
        assert_eq!(TimeControl::new(time, increment), None);
    }
}

/// The text of a control that a clock can run, with its seconds printed by `f64`.
fn playable_text() -> impl Strategy<Value = String> {
    let seconds = || (1..=1000 * YEAR).prop_map(|millis| millis as f64 / 1000.0);
    let times = move || {
        (seconds(), option::of(seconds()), option::of(seconds())).prop_map(
            |(time, increment, delay)| {
                let part = |mark, time: Option<f64>| {
                    time.map_or(String::new(), |time| format!("{mark}{time}"))
                };
                format!("{time}{}{}", part('+', increment), part('d', delay))
            },
        )
    };
    let counted =
        move || (1..=u32::MAX, times()).prop_map(|(moves, times)| format!("{moves}/{times}"));
    (vec(counted(), 0..4), prop_oneof![times(), counted()])
        .prop_map(|(first, last)| [first, vec![last]].concat().join(":"))
}

proptest! {
    #![proptest_config(property_config(500))]

    #[test]
    fn a_control_is_written_as_it_was_read(text in playable_text()) {
        prop_assert_eq!(text.parse::<TimeControl>()?.to_string(), text);
    }

    #[cfg(feature = "pgn")]
    #[test]
    fn a_control_and_a_tag_convert_to_each_other(text in playable_text()) {
        use xadrez_pgn::TimeControlTag;

        let (control, tag): (TimeControl, TimeControlTag) = (text.parse()?, text.parse()?);
        prop_assert_eq!(TimeControl::try_from(&tag), Ok(control));
        prop_assert_eq!(TimeControlTag::from(control), tag);
    }

    #[test]
    fn any_period_survives_its_text(
        moves in any::<Option<u32>>(),
        times in any::<[Duration; 3]>(),
        is_sandclock in any::<bool>(),
    ) {
        let mut period = TimePeriod::default();
        (period.moves, period.is_sandclock) = (moves, is_sandclock);
        [period.time, period.increment, period.delay] = times;
        prop_assert_eq!(period.to_string().parse(), Ok(period));
    }
}
