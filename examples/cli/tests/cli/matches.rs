//! `xadrez-match`.

use crate::support::{CHECK, ENGINE, MATCH, Run, run};

fn play(b: &str, options: &str) -> Run {
    let args: Vec<_> = [ENGINE, b].into_iter().chain(options.split(',')).collect();
    run(MATCH, &args, "")
}

#[test]
fn the_games_are_legal_and_the_stronger_side_is_found() {
    for options in [
        "--option-b=Skill Level=1,--chess960",
        "--option-b=Skill Level=1,--protocol-a=xboard",
        "--option-b=SkillLevel=1,--protocol-b=xboard,--chess960",
    ] {
        let result = play(ENGINE, &format!("--games=3,--depth=6,{options}"));
        assert!(
            result.out.contains("\n% games=4 wins=4 draws=0 losses=0 ")
                && result.out.ends_with("forfeits=0,0\n"),
            "{result:?}"
        );
        let check = run(CHECK, &["--results"], result.out);
        assert!(check.code == 0 && check.out.starts_with("games=4 "), "{check:?}");
    }
}

#[test]
fn equal_engines_split_each_pair() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("openings.tsv");
    std::fs::write(
        &path,
        "uci\tname\r\ne2e4 c7c5\tSicilian\r\ne2e5\r\n7k/8/6K1/8/8/8/8/R7 w - - 0 1\r\n",
    )
    .unwrap();
    let result = play(ENGINE, &format!("--games=4,--nodes=200,--openings={}", path.display()));
    assert!(result.code == 1 && result.err.contains("openings.tsv:3:1"), "{result:?}");
    assert_eq!(
        ["1. e4 c5 2.", "1. Ra8#", "score=50.0%"].map(|text| result.out.matches(text).count()),
        [2, 2, 1]
    );
}

#[test]
fn a_verdict_ends_the_match() {
    let args = [
        ENGINE,
        ENGINE,
        "--games=1000",
        "--depth=3",
        "--option-a=Skill Level=1",
        "--sprt=0,100",
        "--adjudicate",
    ];
    let out = run(MATCH, &args, "").out;
    assert!(out.ends_with("sprt=H0\n") && out.matches("[Event ").count() < 100);
}

#[test]
fn an_engine_that_cannot_start_is_named() {
    for (b, options) in [("no-such-engine", "--games=2"), (ENGINE, "--option=Unheard=1")] {
        let result = play(b, options);
        assert!(result.code == 2 && result.err.contains(b), "{result:?}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_hangs_dies_or_cheats_forfeits() {
    for (on_go, termination) in
        [(":", "time forfeit"), ("exit", "abandoned"), ("echo bestmove a1a8", "rules infraction")]
    {
        let mock = format!(
            "sh -c 'while read word rest; do case $word in uci) echo uciok;; isready) echo readyok;; go) {on_go};; quit) exit;; esac; done'"
        );
        let result = play(&mock, "--games=2,--tc=1,--depth=1");
        assert!(result.out.ends_with("forfeits=0,2\n"), "{result:?}");
        assert_eq!(result.out.matches(&format!("[Termination \"{termination}\"]")).count(), 2);
    }
}
