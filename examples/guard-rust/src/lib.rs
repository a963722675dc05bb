use tenter_sdk::prelude::*;

#[settings]
struct Settings {
    /// The branches to protect; none means all.
    #[serde(default)]
    branches: Strings,
}

fn manifest() -> Manifest {
    Manifest::new()
        .summary("Denies forced pushes")
        .tool_kinds(["shell"])
        .interests([Interest::new().program(["git"]).word(["push"])])
        .rule("force-push", "git push with --force")
}

fn check(event: &Event, _: &Project, Settings { branches }: &Settings) -> Result<Option<Verdict>> {
    let is_listed = |word: &str| branches.iter().any(|branch| branch == word);
    let mut pushes = event.invocations()?.iter().filter(|call| call.is("git push") && call.has("--force"));
    let forced = pushes.any(|push| branches.is_empty() || push.operand_texts().any(is_listed));
    Ok(forced.then(|| Verdict::deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.")))
}

export!(guard = check, manifest = manifest);
