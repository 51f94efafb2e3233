//! The statistics of a match, against slow computations from the list of games, and against chance.

use fastrand::Rng;
use xadrez_board::{Color, Outcome};
use xadrez_table::{Sprt, Standings};

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The difference at which a score is expected, by bisection.
fn elo_of(score: f64) -> f64 {
    let (mut low, mut high) = (-5000.0, 5000.0);
    for _ in 0..100 {
        let middle = (low + high) / 2.0;
        *if expected_score(middle) < score { &mut low } else { &mut high } = middle;
    }
    low
}

/// Two games of a player who is so much stronger, from an opening that favours White by `bias`.
fn pair(random: &mut Rng, elo: f64, draws: f64, bias: f64) -> [Outcome; 2] {
    [(Color::White, bias), (Color::Black, -bias)].map(|(side, bias)| {
        let wins = expected_score(elo) + bias - draws / 2.0;
        match random.f64() {
            luck if luck < wins => Outcome::Win(side),
            luck if luck < wins + draws => Outcome::Draw,
            _ => Outcome::Win(!side),
        }
    })
}

#[track_caller]
fn assert_close(fast: f64, slow: f64) {
    assert!((fast - slow).abs() <= 1e-6 * slow.abs().max(1.0), "{fast} against {slow}");
}

#[test]
fn the_figures_are_those_of_the_list_of_games() {
    let (mut random, mut finite) = (Rng::with_seed(3), 0);
    for _ in 0..300 {
        let (elo, draws) = (random.f64() * 300.0 - 150.0, random.f64() * 0.3);
        let (mut standings, mut scores) = (Standings::default(), Vec::new());
        for _ in 0..random.usize(1..200) {
            let games = pair(&mut random, elo, draws, 0.1);
            standings.add_pair(games);
            let white_points = games.map(|game| match game.as_str() {
                "1-0" => 1.0,
                "0-1" => 0.0,
                _ => 0.5,
            });
            scores.push((white_points[0] + 1.0 - white_points[1]) / 2.0);
        }
        let results = [0.0, 0.25, 0.5, 0.75, 1.0];
        let counts = results.map(|result| scores.iter().filter(|&&it| it == result).count() as u64);
        assert_eq!(standings, Standings::from_pairs(counts));

        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count;
        // Five copies of each pair and one of each result weigh the imagined pair as one.
        let padded = [scores.repeat(5), results.to_vec()].concat();
        let variance =
            padded.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / padded.len() as f64;
        let margin = 1.96 * (variance / count).sqrt();
        assert_close(standings.score(), mean);
        if margin < mean && mean + margin < 1.0 {
            finite += 1;
            assert_close(standings.elo(), elo_of(mean));
            assert_close(
                standings.elo_error(),
                (elo_of(mean + margin) - elo_of(mean - margin)) / 2.0,
            );
        } else {
            assert_eq!(standings.elo_error(), f64::INFINITY);
        }

        let density =
            |score: f64, elo| (-(score - expected_score(elo)).powi(2) / (2.0 * variance)).exp();
        let llr: f64 = scores.iter().map(|&it| (density(it, 40.0) / density(it, -10.0)).ln()).sum();
        let sprt = Sprt::new(-10.0, 40.0).unwrap();
        assert_close(sprt.llr(&standings), llr);
        let is_clear = scores.len() >= 8 && llr.abs().exp() >= 19.0;
        assert_eq!(sprt.verdict(&standings), is_clear.then_some(llr > 0.0));
    }
    assert!(finite > 280);
}

#[test]
fn the_error_covers_the_truth_nineteen_times_in_twenty() {
    let mut random = Rng::with_seed(1);
    // Lopsided openings would widen an error that took each game for a sample.
    for (elo, draws, bias) in [(100.0, 0.0, 0.0), (20.0, 0.2, 0.35)] {
        let covers = |_: &u32| {
            let mut standings = Standings::default();
            (0..200).for_each(|_| standings.add_pair(pair(&mut random, elo, draws, bias)));
            (standings.elo() - elo).abs() <= standings.elo_error()
        };
        let covered = (0..1000).filter(covers).count();
        assert!((930..=970).contains(&covered), "{covered}");
    }
}

#[test]
fn the_test_errs_about_once_in_twenty() {
    let (sprt, mut random) = (Sprt::new(0.0, 40.0).unwrap(), Rng::with_seed(2));
    for (elo, truth) in [(0.0, false), (40.0, true)] {
        let errs = |_: &u32| {
            let mut standings = Standings::default();
            while sprt.verdict(&standings).is_none() {
                standings.add_pair(pair(&mut random, elo, 0.3, 0.1));
            }
            sprt.verdict(&standings) != Some(truth)
        };
        let errors = (0..1000).filter(errs).count();
        assert!((25..=70).contains(&errors), "{errors}");
    }
}

#[test]
fn extremes_give_numbers() {
    let sprt = Sprt::new(-1000.0, 1000.0).unwrap();
    for (pairs, elo) in [
        ([0; 5], 0.0),
        ([u64::MAX; 5], 0.0),
        ([3, 0, 0, 0, 0], f64::NEG_INFINITY),
        ([0, 0, 0, 0, u64::MAX], f64::INFINITY),
    ] {
        let mut standings = Standings::from_pairs(pairs);
        assert_eq!(standings.elo(), elo);
        assert!(standings.elo_error() > 0.0 && sprt.llr(&standings).is_finite(), "{pairs:?}");
        standings.add_pair(Color::ALL.map(Outcome::Win));
        assert_eq!(standings.pairs()[4], pairs[4].saturating_add(1));
    }
    for (elo0, elo1) in [(5.0, 5.0), (5.0, 0.0), (f64::NAN, 5.0), (0.0, 1001.0), (-1001.0, 0.0)] {
        assert_eq!(Sprt::new(elo0, elo1), None);
    }
}
