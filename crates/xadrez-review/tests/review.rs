//! Reviews by scripted scores, by the search, and beside the marks of Lichess.

use std::convert::Infallible;

use xadrez_board::{Color, Ply, Position, Score};
use xadrez_draw::History;
use xadrez_notation::MoveReader;
use xadrez_pgn::{Game, Layout, Reader, WriteOptions, Writer};
use xadrez_review::{Assessment, Mark, Review, recent_history};
use xadrez_search::{Limits, Searcher};

/// A review in which the position after so many plies has this score for White, and this best line.
fn scripted(game: &Game, script: &[(&str, &str)]) -> Review {
    let Ok(review) = Review::with(game, |history| {
        let (position, (score, line)) = (history.position(), script[history.plies().len()]);
        let line = MoveReader::new().read_line(position, line).unwrap();
        let moves: Vec<_> = line.plies().iter().filter_map(|ply| ply.to_move()).collect();
        let score = score.parse::<Score>().unwrap().for_white(position.turn()).unwrap();
        Ok::<_, Infallible>(Assessment::new(score, &moves))
    });
    review
}

fn marks(review: &Review) -> Vec<Option<Mark>> {
    review.moves().iter().map(|reviewed| reviewed.mark()).collect()
}

fn annotated(game: &Game, review: &Review) -> Game {
    let mut game = game.clone();
    review.annotate(&mut game);
    // Through its text, as a second run would get it.
    game.to_string().parse().unwrap()
}

fn movetext(game: &Game) -> String {
    let options = WriteOptions::new(Layout::Export).line_width(None);
    let mut writer = Writer::with_options(Vec::new(), options);
    writer.write_game(game).unwrap();
    String::from_utf8(writer.into_inner()).unwrap().trim().lines().last().unwrap().into()
}

#[test]
fn the_same_pawns_count_for_less_in_a_won_game() {
    let game = "1. e4 e5 *".parse().unwrap();
    let level = scripted(&game, &[("0.00", "d4"), ("-2.00", "d5"), ("-1.30", "d4")]);
    assert_eq!(marks(&level), [Some(Mark::Blunder), Some(Mark::Inaccuracy)]);
    let won = scripted(&game, &[("12.00", "d4"), ("10.00", "d5"), ("15.00", "d4")]);
    assert_eq!(marks(&won), [None, None]);

    // From odds of 1 to 1 to odds of 1 to 2.
    assert!((level.moves()[0].loss() - 1.0 / 6.0).abs() < 1e-12);
    assert_eq!(Color::ALL.map(|side| level.average_loss(side)), [Some(200.0), Some(70.0)]);
    assert_eq!(Color::ALL.map(|side| won.average_loss(side)), [Some(0.0); 2]);
}

#[test]
fn one_blunder_costs_as_much_accuracy_as_on_lichess() {
    let line = xadrez_testkit::random_game(Position::START, 1, 80);
    let game = Game::from_plies(Position::START, line.iter().map(|it| it.1)).unwrap();
    assert_eq!(line.len(), 80);
    let Ok(review) = Review::with(&game, |history| {
        let (position, ply) = (history.position(), history.plies().len());
        let score = Score::Centipawns(if ply < 79 { 15 } else { -900 }).for_white(position.turn());
        let played = line.get(ply).map(|it| it.1);
        let best =
            position.legal_moves().into_iter().find(|&mv| (Some(mv) == played) != (ply == 78));
        Ok::<_, Infallible>(Assessment::new(score.unwrap(), best.as_slice()))
    });
    let accuracy = Color::ALL.map(|side| format!("{:.1}", review.accuracy(side).unwrap()));
    assert_eq!(accuracy, ["74.3", "100.0"]);
}

#[test]
fn a_mark_rests_on_the_deepest_look_from_both_sides() {
    let game: Game = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *".parse().unwrap();
    let review = |side| {
        let mut deepest = [0.0_f64; 7];
        let Ok(review) = Review::in_passes(&game, side, |history, question| {
            let (position, ply) = (history.position(), history.plies().len());
            if history.plies().iter().copied().eq(game.plies().take(ply)) {
                deepest[ply] = deepest[ply].max(question.effort);
            }
            // White's first move seems bad only to a quick look. Black's second is bad.
            let lead =
                if ply == 1 && question.effort < 0.3 { -300 } else { 300 * i32::from(ply > 3) };
            let score = Score::Centipawns(lead).for_white(position.turn()).unwrap();
            let is_other = |&mv: &_| game.plies().nth(ply) != Some(Ply::Move(mv));
            Ok::<_, Infallible>(Assessment::new(
                score,
                position.legal_moves().into_iter().find(is_other).as_slice(),
            ))
        });
        (review, deepest.map(|effort| effort > 1.0))
    };
    let (both, is_deep) = review(None);
    assert_eq!(marks(&both), [None, None, None, Some(Mark::Blunder), None, None]);
    assert_eq!(is_deep, [false, false, false, true, true, false, false]);
    assert_eq!(both.moves()[3].best_line().len(), 6);

    let (white, is_deep) = review(Some(Color::White));
    assert_eq!(
        (marks(&white), is_deep, white.accuracy(Color::Black)),
        (vec![None; 6], [false; 7], None)
    );
}

#[test]
fn a_puzzle_has_one_clearly_best_line() {
    let puzzles = |text: &str| {
        let (game, limits, mut searcher) =
            (text.parse().unwrap(), Limits::new().nodes(5000), Searcher::new());
        let Ok(puzzles) = Review::new(&game, &limits).puzzles(&game, |history, question| {
            let limits = question.limits(&limits, history.position());
            Ok::<_, Infallible>((&searcher.search(history, &limits)).into())
        });
        puzzles.iter().map(|puzzle| movetext(&puzzle.to_game(&game))).collect::<Vec<_>>()
    };
    let fork = "[FEN \"q3k3/5ppp/8/3N4/8/8/5PPP/6K1 w - - 0 1\"] 1. h3 *";
    assert_eq!(puzzles(fork), ["1. Nc7+ (1. h3 $4 {Played in the game.}) 1... Kd7 2. Nxa8 *"]);
    let rook_fork = puzzles("[FEN \"r3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1\"] 1. h3 *");
    assert!(rook_fork[0].contains("2. Nxa8"), "{rook_fork:?}");
    let stalemate = "[FEN \"7k/8/5K2/8/8/8/8/6Q1 w - - 0 60\"] 60. Qg6 *";
    assert_eq!(puzzles(stalemate), ["60. Qg7# (60. Qg6 $4 {Played in the game.}) *"]);
    // Nearly any other move would have done.
    assert_eq!(puzzles("1. e4 e5 2. Ba6 *"), [""; 0]);
}

#[test]
fn the_best_move_and_a_better_one_lose_nothing() {
    let game = "1. e4 e5 *".parse().unwrap();
    let review = scripted(&game, &[("0.00", "e4"), ("-3.00", "d5"), ("-5.00", "d4")]);
    assert_eq!(marks(&review), [None, None]);
    assert_eq!(Color::ALL.map(|side| review.accuracy(side)), [Some(100.0); 2]);
    assert_eq!(scripted(&Game::new(), &[("0.00", "e4")]).accuracy(Color::White), None);
}

#[test]
fn mates_are_named_and_marked_only_if_they_cost() {
    let game = "1. e4 e5 2. Nf3 Nc6 *".parse().unwrap();
    let script = [("#3", "d4"), ("12.00", "d5"), ("#4", "d4"), ("#6", "d5"), ("#2", "d4")];
    let review = scripted(&game, &script);
    let mates: Vec<_> =
        review.moves().iter().map(|it| (it.missed_mate(), it.allowed_mate())).collect();
    assert_eq!(mates, [(Some(3), None), (None, Some(4)), (None, None), (None, None)]);
    assert_eq!(
        movetext(&annotated(&game, &review)),
        "1. e4 {[%eval 12.00] Misses a mate in 3. [%review d2d4]} (1. d4 {[%eval #2]}) \
         1... e5 {[%eval #4]} 2. Nf3 {[%eval #6]} 2... Nc6 {[%eval #2]} *"
    );
}

#[test]
fn the_games_own_notes_stay_and_an_earlier_review_goes() {
    let own =
        "1. e4! {Best by test. [%clk 0:01:00]} (1. d4 d5) 1... e5 $14 2. Nf3 (2. f4) {Blunder.} *";
    let game: Game = own.parse().unwrap();
    let harsh = [("3.00", "d4 Nf6"), ("0.00", "c5 Nf3"), ("#9", "Nc3"), ("0.00", "Nc6")];
    let first = annotated(&game, &scripted(&game, &harsh));
    assert_eq!(
        movetext(&first),
        "1. e4 $1 {[%eval 0.00] Best by test. [%clk 0:01:00]} {Blunder. [%review -]} (1. d4 d5) \
         1... e5 $4 $14 {[%eval #9] Blunder. Allows a mate in 9. [%review $4 c7c5]} \
         (1... c5 {[%eval 0.00]} 2. Nf3) 2. Nf3 $4 (2. f4) (2. Nc3 {[%eval #8]}) \
         {[%eval 0.00] Blunder.} {Blunder. Misses a mate in 9. [%review $4 b1c3]} *"
    );
    assert_eq!(annotated(&first, &scripted(&first, &harsh)).to_string(), first.to_string());

    let mild = scripted(&game, &[("0.10", "d4"), ("0.10", "c5"), ("0.10", "f4"), ("0.10", "d6")]);
    assert_eq!(annotated(&first, &mild).to_string(), annotated(&game, &mild).to_string());

    // A reader has added to a variation, and a program has joined the comments.
    let edited = movetext(&first).replace("2. Nf3)", "2. Nf3 {Mine.})").replace("} {", " ");
    let kept = movetext(&annotated(&edited.parse().unwrap(), &mild));
    assert!(kept.contains("(1... c5 {[%eval 0.00]} 2. Nf3 {Mine.})"), "{kept}");
    assert_eq!((kept.matches("Blunder").count(), kept.contains("%review")), (1, false), "{kept}");
}

fn evaluations(game: &Game) -> Vec<String> {
    let of = |node: xadrez_pgn::Node| {
        node.commands().filter(|command| command.0 == "eval").map(|command| command.1).collect()
    };
    game.main_line().map(|(_, _, node)| of(node)).collect()
}

#[test]
fn evaluations_by_others_outlast_every_review() {
    let text = "[WhiteAccuracy \"12.3\"] 1. e4 {[%eval 0.18,45]} e5 {[%eval 0.25]} 2. Nf3 \
        Nc6 {[%eval ?]} 3. Bb5 *";
    let mut game: Game = text.parse().unwrap();
    for score in ["0.10", "0.20", "0.30"] {
        game = annotated(&game, &scripted(&game, &[(score, ""); 6]));
        assert_eq!(evaluations(&game), ["0.18,45", "0.25", score, "?", score]);
        assert_eq!(game.tags().get("WhiteAccuracy"), Some("12.3"));
    }
    let review = scripted(&game, &[("0.40", ""); 6]);
    for edit in ["0.77", "0.30,50"] {
        let edited = game.to_string().replacen("0.30", edit, 1).parse().unwrap();
        assert_eq!(evaluations(&annotated(&annotated(&edited, &review), &review))[2], edit);
    }
    for claim in ["0-9 5-2 1-99999999999999999999", "1-5 00000000", ""] {
        let mut game = game.clone();
        game.tags_mut().insert("ReviewEvals", claim).unwrap();
        assert_eq!(evaluations(&annotated(&game, &review)), evaluations(&game));
    }
    review.annotate_replacing(&mut game);
    assert_eq!(evaluations(&game), ["0.40"; 5]);
    assert_eq!(game.tags().get("WhiteAccuracy"), Some("100.0"));

    // As release 0.2.0 wrote it, with one deeper evaluation added since.
    let old =
        "[WhiteAverageLoss \"0\"] 1. e4 {[%eval 0.27]} e5 {[%eval 0.2,40]} *".parse().unwrap();
    assert_eq!(evaluations(&annotated(&old, &review)), ["0.40", "0.2,40"]);
}

#[test]
fn an_evaluation_keeps_a_mate_and_a_variation() {
    let game = "1. f3 e5 2. g4 Qh4# {[%eval #0,99]} 0-1".parse().unwrap();
    assert_eq!(evaluations(&annotated(&game, &scripted(&game, &[("0.00", ""); 4])))[3], "#0,99");
    for variation in ["d4 {[%eval 3.00,40]} d5", "d4 {[%eval 3.00]} d5 {[%eval 2.50]}"] {
        let game = format!("1. e4 {{[%review d2d4]}} (1. {variation}) *").parse().unwrap();
        assert!(
            movetext(&annotated(&game, &scripted(&game, &[("0.00", ""); 2]))).contains("(1. d4")
        );
    }
}

#[test]
fn the_recent_history_is_short_and_has_every_repetition() {
    let (mut chance, mut history) = (fastrand::Rng::with_seed(3), History::default());
    while history.plies().len() < 600 {
        match chance.choice(history.position().legal_moves()) {
            Some(mv) => history.play_unchecked(mv),
            None => (0..4).for_each(|_| _ = history.undo()),
        }
        let recent = recent_history(&history);
        assert!(recent.plies().len() <= 200 && recent.position() == history.position());
        if history.position().halfmove_clock() <= 150 {
            assert_eq!(recent.repetitions(), history.repetitions());
        }
    }
}

#[test]
fn an_engine_is_spared_passes_endings_and_forced_moves() {
    let mut asked = Vec::new();
    let game = "1. e4 -- 2. Bc4 f6 3. Qh5+ g6 4. a3 *".parse().unwrap();
    let Ok(review) = Review::with(&game, |history: &History| {
        asked.push(history.plies().len());
        // This line is not legal after the first move.
        Ok::<_, Infallible>(Assessment::new(
            Score::Centipawns(0),
            &Position::START.legal_moves()[..2],
        ))
    });
    assert_eq!(asked, [5, 4, 2, 1, 0, 1, 0]);
    assert!(review.moves().iter().map(|reviewed| reviewed.ply()).eq(game.plies()));
    assert_eq!(review.moves()[0].best_line().len(), 1);

    let limits = Limits::new().depth(3);
    let repeated = "[FEN \"7k/8/8/8/8/8/8/KQ6 w - - 0 1\"] Qc2 Kg8 Qb1 Kh8 Qc2 Kg8 Qb1 Kh8";
    let last = |result| {
        Review::new(&format!("{repeated} {result}").parse().unwrap(), &limits).moves()[7].score()
    };
    assert_eq!(last("1/2-1/2"), Score::Centipawns(0));
    assert!(last("*") < Score::Centipawns(-500));
}

#[test]
fn annotating_random_games_twice_adds_nothing() {
    let mut chance = fastrand::Rng::with_seed(1);
    for _ in 0..12 {
        let mut history = History::default();
        while history.plies().len() < 40
            && let Some(mv) = chance.choice(history.position().legal_moves())
        {
            let passes = chance.u8(..20) == 0 && history.play(Ply::Pass).is_ok();
            if !passes {
                history.play_unchecked(mv);
            }
        }
        let game = Game::from_plies(Position::START, history.plies()).unwrap();
        let [shallow, deep] = [1, 3].map(|depth| Review::new(&game, &Limits::new().depth(depth)));
        let once = annotated(&game, &deep);
        assert!(once.plies().eq(game.plies()) && once.to_string().contains("$4"));
        assert_eq!(annotated(&once, &deep).to_string(), once.to_string());
        assert_eq!(annotated(&annotated(&game, &shallow), &deep).to_string(), once.to_string());
    }
}

/// For each mark that the evaluations of Lichess give by our formula, from none to a blunder, how many moves got each of ours.
fn beside_lichess(games: usize, nodes: u64) -> [[u32; 4]; 4] {
    let rank = |mark| Mark::ALL.iter().position(|&it| Some(it) == mark).map_or(0, |at| at + 1);
    let file = std::fs::File::open(xadrez_testkit::shared_path("games/lichess.pgn")).unwrap();
    let judged = Reader::new(file).games().map(Result::unwrap);
    let judged =
        judged.filter(|game| game.root().next().is_some_and(|first| first.evaluation().is_some()));
    let mut counts = [[0; 4]; 4];
    for game in judged.take(games) {
        let scores: Vec<_> =
            game.main_line().map(|(_, _, node)| node.evaluation().map(|it| it.score)).collect();
        // Only the scores are known, so any other move is taken for the best.
        let Ok(theirs) = Review::with(&game, |history| {
            let (position, ply) = (history.position(), history.plies().len());
            let score =
                ply.checked_sub(1).and_then(|last| scores[last]?.for_white(position.turn()));
            let other = position
                .legal_moves()
                .into_iter()
                .find(|&mv| game.plies().nth(ply) != Some(mv.into()));
            Ok::<_, Infallible>(Assessment::new(
                score.unwrap_or(Score::Centipawns(15)),
                other.as_slice(),
            ))
        });
        let ours = Review::new(&game, &Limits::new().nodes(nodes));
        for ((theirs, ours), _) in
            theirs.moves().iter().zip(ours.moves()).zip(scores.iter().map_while(|it| *it))
        {
            counts[rank(theirs.mark())][rank(ours.mark())] += 1;
        }
    }
    println!("{counts:?}");
    counts
}

/// The percentage of their blunders that are mistakes or worse for us, and of ours for them.
fn agreement(counts: [[u32; 4]; 4]) -> [u32; 2] {
    [counts[3], counts.map(|row| row[3])]
        .map(|marks| 100 * (marks[2] + marks[3]) / marks.iter().sum::<u32>())
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn the_marks_are_close_to_those_of_lichess() {
    let found = agreement(beside_lichess(3, 30_000));
    assert!(found.iter().all(|&percent| percent >= 70), "{found:?}");
}

#[test]
#[ignore = "needs XADREZ_TEST_DATA"]
fn slow_all_marks_are_close_to_those_of_lichess() {
    let found = agreement(beside_lichess(usize::MAX, 200_000));
    assert!(found[0] >= 96 && found[1] >= 95, "{found:?}");
}

#[cfg(all(unix, feature = "protocol"))]
#[test]
fn another_engine_must_give_a_score() {
    use xadrez_protocol::{Go, Program, Protocol};

    let review = |info| {
        let cases = format!(
            "uci) echo uciok;; isready) echo readyok;; go) echo {info}; echo bestmove 0000;; quit) exit;;"
        );
        let command = format!("sh -c 'while read word rest; do case $word in {cases} esac; done'");
        let program = Program::from_command_line(&command, Protocol::Uci).unwrap();
        Review::by_engine(&"1. e4 *".parse().unwrap(), &program, &Go::depth(1))
    };
    assert_eq!(review("info score cp 20").unwrap().moves()[0].score(), Score::Centipawns(-20));
    assert_eq!(review("info depth 1").unwrap_err().kind(), xadrez_review::AssessErrorKind::NoScore);
}
