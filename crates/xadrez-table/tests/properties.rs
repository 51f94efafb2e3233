//! Random actions by players and strangers, against a plain account of what must hold.

use core::{cell::Cell, time::Duration};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::TestRunner,
};
use xadrez_board::{Color, Move, Role, Square};
use xadrez_draw::Rules;
use xadrez_table::{Action, Event, Phase, Player, PlayerId, Proposal, Settings, Table};
use xadrez_testkit::property_config;

/// Each with its time at the start, its increment and its delay, in seconds.
const CONTROLS: [(&str, [u64; 3]); 3] =
    [("200", [200, 0, 0]), ("40+3", [40, 3, 0]), ("30d4", [30, 0, 4])];

/// An action, whose move may be chosen only once the position is known.
#[derive(Clone, Copy, Debug)]
enum Intent {
    Act(Action),
    LegalMove(Index),
    ClaimWithLegalMove(Index),
}

impl Intent {
    fn action(self, table: &Table) -> Action {
        let moves = table.history().position().legal_moves();
        let choose = |index: Index| (!moves.is_empty()).then(|| moves[index.index(moves.len())]);
        match self {
            Self::Act(action) => action,
            Self::LegalMove(index) => choose(index).map_or(Action::Start, Action::Move),
            Self::ClaimWithLegalMove(index) => Action::ClaimDraw(choose(index)),
        }
    }
}

/// The seconds since the last step, and who does what.
type Step = (u64, PlayerId, Intent);

fn step() -> impl Strategy<Value = Step> {
    let player = || (0..3_u64).prop_map(PlayerId);
    let (proposal, square) = (|| select(Proposal::ALL), || select(&Square::ALL));
    let any_move = (select(&Role::ALL), square(), square())
        .prop_map(|(role, from, to)| Move::new(role, from, to));
    let action = prop_oneof![
        8 => Just(Action::Start),
        5 => (1000..2000).prop_map(|rating| Action::Sit { rating }),
        3 => select(&[Action::Stand, Action::Resign, Action::ClaimDraw(None)]),
        3 => player().prop_map(Action::Invite),
        4 => any_move.prop_map(Action::Move),
        19 => proposal().prop_map(Action::Offer),
        15 => proposal().prop_map(Action::Accept),
        5 => proposal().prop_map(Action::Decline),
    ];
    let intent = prop_oneof![
        62 => action.prop_map(Intent::Act),
        36 => any::<Index>().prop_map(Intent::LegalMove),
        2 => any::<Index>().prop_map(Intent::ClaimWithLegalMove),
    ];
    (0..3_u64, player(), intent)
}

/// A new table, with the seconds of its time control.
fn new_table() -> impl Strategy<Value = (Table, [u64; 3])> {
    (select(&CONTROLS), any::<bool>(), select(&[Rules::Fide, Rules::Online]), select(&Color::ALL))
        .prop_map(|((control, seconds), is_rated, rules, side)| {
            let mut settings = Settings::default();
            settings.time_control = Some(control.parse().unwrap());
            (settings.is_rated, settings.rules) = (is_rated, rules);
            let host = Player { id: PlayerId(0), rating: 1500 };
            (Table::new(host, side, settings).unwrap(), seconds)
        })
}

/// Checks each step, and returns the number of games that ended.
fn check_steps(new: Table, [base, increment, delay]: [u64; 3], steps: &[Step]) -> usize {
    // The seconds spent on each move, the one in progress included.
    let (mut table, mut now, mut thought, mut ended) = (new.clone(), 0, vec![0], 0);
    for &(waited, id, intent) in steps {
        let (before, action) = (table.clone(), intent.action(&table));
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

#[test]
fn the_rules_hold_and_the_log_replays() {
    let ended = Cell::new(0);
    let cases = (new_table(), vec(step(), 0..1000));
    let result = TestRunner::new(property_config(200)).run(&cases, |((table, seconds), steps)| {
        ended.set(ended.get() + check_steps(table, seconds, &steps));
        Ok(())
    });
    result.unwrap();
    assert!(ended.get() >= 200, "only {} games ended", ended.get());
}
