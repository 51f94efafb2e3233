//! From games to a network: the same arguments give the same files, however a run is cut up.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use xadrez_search::{Evaluator, Network};

fn trainer(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xadrez-trainer"));
    command.current_dir(folder).args(args.split(' '));
    command
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn runs_repeat_and_resume() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, read) =
        (scratch.path(), |name: &str| fs::read(scratch.path().join(name)).unwrap());
    run(&mut trainer(folder, "generate a --shards 3 --games 12 --nodes 100 --threads 2"));
    run(&mut trainer(folder, "generate b --shards 2 --games 12 --nodes 100 --threads 1"));
    let resumed = run(&mut trainer(folder, "generate b --shards 3 --games 12 --nodes 100"));
    assert_eq!(resumed.lines().count(), 1);
    assert_eq!(read("a/self-play-1-000002.xtd"), read("b/self-play-1-000002.xtd"));
    assert_ne!(read("a/self-play-1-000002.xtd"), read("a/self-play-1-000001.xtd"));

    let train = |name: &str| {
        trainer(folder, &format!("train a --width 128 --epochs 60 --rate 0.01 -o {name}"))
    };
    run(&mut train("whole.xnn"));
    let mut killed = train("cut.xnn").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(killed.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("epoch 2:")));
    killed.kill().and_then(|()| killed.wait()).unwrap();
    run(&mut train("cut.xnn"));
    assert!(read("whole.xnn") == read("cut.xnn"));

    let mut network = Network::from_bytes(&read("whole.xnn")).unwrap();
    let mut value = |turn| {
        network.evaluate(&format!("4k3/ppp5/8/8/8/8/PPP2PPP/R2QK2R {turn}").parse().unwrap())
    };
    assert!(value("w") > 200 && value("b") < -200);
    run(&mut trainer(folder, "generate c --shards 1 --games 1 --nodes 50 --network whole.xnn"));
}

#[test]
fn games_with_a_result_are_labelled_and_damaged_data_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O";
    fs::write(folder.join("games.pgn"), format!("{moves} 1-0\n\n{moves} *\n")).unwrap();
    let games = fs::File::open(folder.join("games.pgn")).unwrap();
    let output = run(trainer(folder, "label data --games 1 --threads 1").stdin(games));
    let counts: Vec<u32> =
        output.lines().map(|line| line.rsplit(' ').nth(1).unwrap().parse().unwrap()).collect();
    assert!(matches!(counts[..], [1..=4, 0]), "{output}");

    fs::write(folder.join("data/games-1-000001.xtd"), "XADREZTD").unwrap();
    let refusal = trainer(folder, "train data -o net.xnn").output().unwrap();
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("games-1-000001.xtd"));
}
