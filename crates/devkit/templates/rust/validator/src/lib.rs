use tenter_sdk::prelude::*;

fn manifest() -> Manifest {
    Manifest::new()
        .summary("Keeps the agent working until there is a changelog")
        .reads(["CHANGELOG.md"])
        .rule("no-changelog", "CHANGELOG.md is missing")
}

fn validate(_event: &Event, project: &Project) -> Result<Option<Finding>> {
    let missing = !project.exists("CHANGELOG.md")?;
    let message = "Create CHANGELOG.md and say in it what you changed.";
    Ok(missing.then(|| Finding::error("no-changelog", message)))
}

export!(validator = validate, manifest = manifest);

#[cfg(test)]
mod tests {
    use super::*;
    use tenter_sdk::testing::{FakeEvent, FakeProject};

    #[test]
    fn a_changelog_is_required() -> Result<()> {
        let stop = FakeEvent::new("stop").build();
        let empty = FakeProject::new().build();
        assert_eq!(validate(&stop, &empty)?.unwrap().id, "no-changelog");
        let done = FakeProject::new().file("CHANGELOG.md", "# Changes").build();
        assert_eq!(validate(&stop, &done)?, None);
        Ok(())
    }
}
