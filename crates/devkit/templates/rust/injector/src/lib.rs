use tenter_sdk::prelude::*;

fn manifest() -> Manifest {
    Manifest::new()
        .summary("Starts each session with NOTES.md")
        .reads(["NOTES.md"])
}

fn inject(_event: &Event, project: &Project) -> Result<Option<Note>> {
    Ok(project.read_optional("NOTES.md")?.map(Note::new))
}

export!(injector = inject, manifest = manifest);

#[cfg(test)]
mod tests {
    use super::*;
    use tenter_sdk::testing::{FakeEvent, FakeProject};

    #[test]
    fn the_notes_are_passed_on() -> Result<()> {
        let start = FakeEvent::new("session-start").build();
        assert_eq!(inject(&start, &FakeProject::new().build())?, None);
        let project = FakeProject::new().file("NOTES.md", "Be brief.").build();
        assert_eq!(inject(&start, &project)?, Some(Note::new("Be brief.")));
        Ok(())
    }
}
