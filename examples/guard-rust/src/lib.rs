use tenter_sdk::prelude::*;

#[settings]
struct Settings {
    /// The branches to protect; none means all.
    #[serde(default)]
    branches: Strings,
}

fn manifest() -> Manifest {
    Manifest::new().summary("Denies forced pushes").tool_kinds(["shell"]).rule("force-push", "git push with --force")
}

fn check(event: &Event, _: &Project, Settings { branches }: &Settings) -> Result<Option<Verdict>> {
    let protected = |push: &Args| branches.is_empty() || push.operands().iter().any(|it| branches.contains(&it.text));
    let mut pushes = event.commands()?.iter().filter_map(|command| command.matches("git push"));
    let forced = pushes.any(|push| push.has(&["--force", "-f"]) && protected(&push));
    Ok(forced.then(|| Verdict::deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")))
}

export!(guard = check, manifest = manifest);
