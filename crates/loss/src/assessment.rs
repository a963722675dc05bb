//! From a call's steps to its loss.

use std::path::Path;
use std::time::Instant;

use crate::age::Ages;
use crate::copies::Shelf;
use crate::session::Session;
use crate::steps::{self, Call, Deed, Doubts, GitDeed, Step};
use crate::survey::{Survey, Told};
use crate::targets::Targets;
use crate::{Ground, Loss};

/// With no session, everything is older work.
pub fn assess(call: Call<'_>, ground: Ground<'_>, session: Option<&Session>, deadline: Instant) -> Loss {
    let steps = steps::of(call.facts);
    let mut survey = Survey::new(ground, Ages::new(session, ground), deadline);
    let doubts = Doubts::new(call);
    for step in &steps {
        survey.loss.note(step.command, doubts.about(step).map(str::to_owned));
    }
    let mut targets = Targets::of(&steps, call.facts, &mut survey);

    // No ref or stash that the call takes away may count as holding anything, so these come first.
    let moved_refs = survey.doom_refs(&steps);
    let dropped_stashes = survey.doom_stashes(&steps);
    for step in &steps {
        let told = match &step.deed {
            Deed::Unknown(cause) => Err((*cause).to_owned()),
            Deed::Git(folder, deed) => working_files(&mut survey, step, folder, deed, &mut targets),
            Deed::Delete(..) | Deed::Replace(..) => Ok(()),
        };
        survey.loss.note(step.command, told.err());
        if let (Deed::Git(folder, GitDeed::Discard(_) | GitDeed::Clean(_)), Some(_)) = (&step.deed, doubts.about(step))
        {
            // The doubt stands whether or not git answers.
            let _ = survey.take_precautions(folder, call.facts);
        }
    }
    let shelf = Shelf::new(&ground.places.state);
    survey.loss.takes_copies = targets.all.iter().any(|target| target.covers(shelf.folder()));
    survey.walk(&targets.all);
    survey.settle_stakes(&targets);
    for moved in moved_refs {
        let told = survey.lose_commits(&moved);
        survey.loss.note(moved.command, told.err());
    }
    for dropped in dropped_stashes {
        let told = survey.lose_stash(&dropped, &targets);
        survey.loss.note(dropped.command, told.err());
    }
    survey.loss.parts.sort_by_key(|part| part.command);
    survey.loss
}

fn working_files(
    survey: &mut Survey<'_>,
    step: &Step<'_>,
    folder: &Path,
    deed: &GitDeed,
    targets: &mut Targets,
) -> Told<()> {
    match deed {
        GitDeed::Discard(_) | GitDeed::Clean(_) if survey.ground.is_fleeting(folder) => Ok(()),
        GitDeed::Discard(discard) => survey.discard(folder, discard, step.command, targets),
        GitDeed::Clean(words) => survey.clean(folder, words, step.command, targets),
        GitDeed::MoveRef { .. } | GitDeed::DropStash(_) => Ok(()),
    }
}
