use tenter_sdk::prelude::*;

fn manifest() -> Manifest {
    Manifest::new()
        .summary("Denies forced pushes")
        .tool_kinds([ToolKind::Shell])
        .interests([Interest::new().program(["git"]).word(["push"])])
        .rule("force-push", "git push with --force")
}

fn check(event: &Event) -> Result<Option<Verdict>> {
    let mut calls = event.invocations()?.iter();
    let forced = calls.any(|call| call.is("git push") && call.has("--force"));
    let message = "A forced push can erase others' commits. Use --force-with-lease.";
    Ok(forced.then(|| Verdict::deny("force-push", message)))
}

export!(guard = check, manifest = manifest);

#[cfg(test)]
mod tests {
    use super::*;
    use tenter_sdk::testing::FakeEvent;

    #[test]
    fn only_a_forced_push_is_denied() -> Result<()> {
        let verdict = |command| check(&FakeEvent::shell(command).build());
        assert_eq!(verdict("git push -f")?.unwrap().kind, VerdictKind::Deny);
        assert_eq!(verdict("git push")?, None);
        Ok(())
    }
}
