//! Truth by running: each random command is judged, then run, and what is gone afterwards is compared with the answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::random::Generator;
use crate::support::{Fixture, at_once, files_under, payload};

/// `.ci/release` asks for 2,000.
const PAIRS: &str = "TENTER_TEST_PAIRS";
const FIRST_SEED: &str = "TENTER_TEST_SEED";

/// Everything that a file, the index, a stash or a ref holds.
struct Holdings {
    files: BTreeMap<PathBuf, (String, u32)>,
    in_git: BTreeSet<String>,
}

impl Holdings {
    fn of(fixture: &Fixture) -> Self {
        let mut files = BTreeMap::new();
        for file in files_under(&fixture.project).into_iter().filter(|it| !it.starts_with(fixture.path(".git"))) {
            let held = (fs::read_to_string(&file).unwrap(), file.metadata().unwrap().permissions().mode());
            files.insert(file, held);
        }
        let listed = fixture.bash(
            "git rev-list --objects --no-object-names --all --indexed-objects $(git stash list --format=%H) |
             git cat-file --batch-check | awk '$2 == \"blob\" { print $1 }' | git cat-file --batch='#'",
        );
        let blobs = listed.split("#\n").filter_map(|blob| blob.strip_suffix('\n'));
        Self { files, in_git: blobs.map(str::to_owned).collect() }
    }

    fn contents(&self) -> impl Iterator<Item = &String> {
        self.files.values().map(|(text, _)| text).chain(&self.in_git)
    }

    /// An edit keeps a file's lines, so it is no loss. Build output has none of these.
    fn lines(&self) -> BTreeSet<&str> {
        let lines = self.contents().flat_map(|text| text.lines());
        lines.filter(|line| line.starts_with("old-") || line.starts_with("new-")).collect()
    }
}

#[derive(Default)]
struct Outcome {
    loses_older: bool,
    loses_any: bool,
    is_flagged: bool,
    fault: Option<String>,
    story: String,
}

fn try_pair(seed: u64) -> Outcome {
    let (fixture, mut generator) = (Fixture::new(), Generator::new(seed));
    let state = generator.state();
    fixture.bash(&state);
    fixture.hook(&payload::event("SessionStart"));
    fixture.hook(&payload::prompt("Go on."));
    let (calls, interlude, command) = (generator.earlier_calls(), generator.interlude(), generator.command());
    calls.iter().for_each(|call| drop(fixture.agent_runs(call)));
    interlude.iter().for_each(|edit| fixture.person_runs(edit));

    let (before, status) = (Holdings::of(&fixture), fixture.bash("git status --short --ignored; git stash list"));
    let answer = fixture.agent_runs(&command);
    let after = Holdings::of(&fixture);
    let lost = &before.lines() - &after.lines();
    let mut outcome = Outcome {
        loses_older: lost.iter().any(|line| line.starts_with("old-")),
        loses_any: !lost.is_empty(),
        is_flagged: answer.decision() != "pass",
        fault: None,
        story: format!(
            "seed {seed}: {command}\nafter {calls:?} {interlude:?}\n{status}lost {lost:?}\n{}",
            answer.reason()
        ),
    };
    if outcome.loses_older && !outcome.is_flagged {
        outcome.fault = Some("older work is lost unflagged".into());
    } else if outcome.loses_any {
        outcome.fault = fault_of_undo(&fixture, &before, &lost);
    }
    outcome
}

/// Each file with a lost line has to be back in its place, and each other version of it held again.
fn fault_of_undo(fixture: &Fixture, before: &Holdings, lost: &BTreeSet<&str>) -> Option<String> {
    let undone = fixture.run(&["undo", "--last"]);
    if undone.code != Some(0) {
        return Some(format!("undo failed: {}", undone.stderr));
    }
    let (now, is_lost) = (Holdings::of(fixture), |text: &str| text.lines().any(|line| lost.contains(line)));
    let mut files = before.files.iter().filter(|(_, (text, _))| is_lost(text));
    if let Some((path, _)) = files.find(|(path, held)| now.files.get(*path) != Some(held)) {
        return Some(format!("undo left out {}: {}", path.display(), undone.stdout));
    }
    let missing = before.in_git.iter().find(|text| is_lost(text) && now.contents().all(|held| held != *text));
    missing.map(|text| format!("undo left out {text:?}: {}", undone.stdout))
}

#[test]
fn no_older_work_is_lost_unflagged_and_undo_brings_every_loss_back() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    let (first, pairs) = (number(FIRST_SEED, 0_u64), number(PAIRS, 100));
    let share = |half| Vec::from_iter((first + half..first + pairs).step_by(2).map(try_pair));
    let outcomes = Vec::from_iter(at_once([0, 1], share).into_iter().flatten());

    let count = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    let (harmless, needless) = (count(|it| !it.loses_any), count(|it| !it.loses_any && it.is_flagged));
    let (older, own) = (count(|it| it.loses_older), count(|it| it.loses_any && !it.loses_older));
    let own_flagged = count(|it| it.loses_any && !it.loses_older && it.is_flagged);
    for outcome in outcomes.iter().filter(|it| it.is_flagged && !it.loses_older) {
        println!("flagged, though it loses no older work: {}\n", outcome.story);
    }
    println!(
        "{pairs} pairs: {older} lose older work; {own} lose only the session's, of which {own_flagged} are flagged; \
         {harmless} lose nothing, of which {needless} are flagged"
    );
    let faults = Vec::from_iter(outcomes.iter().filter_map(|it| Some(format!("{}\n{}", it.fault.as_ref()?, it.story))));
    assert!(faults.is_empty(), "{} faults:\n\n{}", faults.len(), faults.join("\n\n"));
    assert!(older * 10 > outcomes.len() && own > 0 && harmless * 3 > outcomes.len(), "the pairs are one-sided");
    assert!(needless * 10 <= harmless, "{needless} of {harmless} commands that lose nothing are flagged");
}
