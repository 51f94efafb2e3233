//! Random actions by players and strangers, against a plain account of what must hold.

use core::time::Duration;

use fastrand::Rng;
use proptest::{prelude::any, proptest};
use xadrez_board::Color;
use xadrez_draw::Rules;
use xadrez_table::{Action, Event, Phase, Player, PlayerId, Proposal, Settings, Table};
use xadrez_testkit::{property_config, random_position};

/// Each with its time at the start, its increment and its delay, in seconds.
const CONTROLS: [(&str, [u64; 3]); 3] =
    [("200", [200, 0, 0]), ("40+3", [40, 3, 0]), ("30d4", [30, 0, 4])];

fn random_action(table: &Table, random: &mut Rng) -> Action {
    let proposal = Proposal::ALL[random.usize(..Proposal::ALL.len())];
    let position = if random.u8(..10) == 0 {
        random_position(random.u64(..))
    } else {
        *table.history().position()
    };
    let mv = random.choice(position.legal_moves());
    match random.u8(..100) {
        0 => Action::Stand,
        1 => Action::Resign,
        2..5 => Action::Invite(PlayerId(random.u64(..3))),
        5..10 => Action::Sit { rating: random.i32(1000..2000) },
        10..18 => Action::Start,
        18..21 => Action::ClaimDraw(mv.filter(|_| random.bool())),
        21..40 => Action::Offer(proposal),
        40..55 => Action::Accept(proposal),
        55..60 => Action::Decline(proposal),
        _ => mv.map_or(Action::Start, Action::Move),
    }
}

/// Returns the number of games that ended.
fn session(seed: u64) -> usize {
    let mut random = Rng::with_seed(seed);
    let (control, [base, increment, delay]) = CONTROLS[random.usize(..3)];
    let mut settings = Settings::default();
    (settings.time_control, settings.is_rated) = (control.parse().ok(), random.bool());
    settings.rules = if random.bool() { Rules::Fide } else { Rules::Online };
    let new = Table::new(
        Player { id: PlayerId(0), rating: 1500 },
        Color::ALL[random.usize(..2)],
        settings,
    )
    .unwrap();

    // The seconds spent on each move, the one in progress included.
    let (mut table, mut now, mut thought, mut ended) = (new.clone(), 0, vec![0], 0);
    for _ in 0..600 {
        let (before, waited) = (table.clone(), random.u64(..3));
        let (id, action) = (PlayerId(random.u64(..3)), random_action(&table, &mut random));
        now += waited;
        *thought.last_mut().unwrap() += if table.phase() == Phase::Running { waited } else { 0 };
        let events = table.act(id, action, Duration::from_secs(now)).unwrap_or_default();
        assert_eq!(events.is_empty(), table == before, "only events change a table");

        let (side, was_in_play) =
            (before.side_of(id), matches!(before.phase(), Phase::Running | Phase::Paused));
        for event in events {
            match event {
                Event::Moved(mover, _) => {
                    assert!(
                        before.phase() == Phase::Running
                            && side == Some(mover)
                            && mover == before.history().position().turn()
                    );
                    thought.push(0);
                }
                Event::Accepted(by, proposal) => {
                    assert!(side == Some(by) && before.offers().contains(&(!by, proposal)))
                }
                Event::TookBack(plies) => {
                    thought.truncate(thought.len() - plies - 1);
                    thought.push(0);
                    assert_eq!(side, Some(!table.history().position().turn()));
                }
                Event::Started | Event::Sat(..) => thought = vec![0],
                Event::Ended(end) => {
                    assert!(was_in_play && table.offers().is_empty());
                    assert_eq!(
                        end.rating_changes.map(|[white, black]| white + black),
                        table.settings().is_rated.then_some(0)
                    );
                    ended += 1;
                }
                _ => {}
            }
        }
        if let Phase::Over(end) = before.phase()
            && !matches!(
                action,
                Action::Sit { .. }
                    | Action::Offer(Proposal::Rematch)
                    | Action::Accept(Proposal::Rematch)
            )
        {
            assert_eq!((table.phase(), table.history()), (Phase::Over(end), before.history()));
        }

        assert_eq!(thought.len(), table.history().plies().len() + 1);
        for side in Color::ALL {
            let used: u64 = thought
                .iter()
                .skip(side.index())
                .step_by(2)
                .map(|spent| spent.saturating_sub(delay))
                .sum();
            let moves = (thought.len() - side.index()) as u64 / 2;
            let shown = table.clock(side, Duration::from_secs(now)).unwrap().remaining();
            assert_eq!(shown, Duration::from_secs((base + moves * increment).saturating_sub(used)));
        }
    }

    let mut replayed = new;
    replayed.replay(table.log().iter().copied()).unwrap();
    assert_eq!(replayed, table);
    #[cfg(feature = "serde")]
    assert_eq!(
        serde_json::from_str::<Table>(&serde_json::to_string(&table).unwrap()).unwrap(),
        table
    );
    ended
}

proptest! {
    #![proptest_config(property_config(200))]

    #[test]
    fn the_rules_hold_and_the_log_replays(seed in any::<u64>()) {
        session(seed);
    }
}

#[test]
fn random_sessions_do_finish_games() {
    assert!((0..20).map(session).sum::<usize>() >= 20);
}
