//! Spares the person a prompt where the host proves that a call only reads the project. It never objects.

use tenter_sdk::Doubt;
use tenter_sdk::prelude::*;

export!(guard = check, manifest = manifest);

const ONLY_READS: &str = "only-reads";
const LISTED: &str = "listed-command";
const ANY_FURTHER: &str = "*";

#[settings]
struct Settings {
    /// The project's own commands, which are allowed although nothing is proven about them.
    #[serde(default)]
    commands: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let mut manifest = Manifest::new()
        .tool_kinds([ToolKind::Shell, ToolKind::Read, ToolKind::Search])
        .interests([Interest::new().doubts(["none"])])
        .wants(["approve"])
        .only_warns()
        .rule(ONLY_READS, "A call that provably only reads the project")
        .rule(LISTED, "A call that also runs one of the listed `commands`");
    for (index, entry) in settings.commands.iter().enumerate() {
        let words = words_of(entry).map_err(|error| error.context(format!("setting `commands[{index}]`")))?;
        manifest = manifest.interests([Interest::new().input([&words[0]])]);
    }
    Ok(manifest)
}

fn words_of(entry: &str) -> Result<Vec<String>> {
    let is_syntax = |it: char| "|&;<>$`".contains(it) || (it.is_whitespace() && it != ' ');
    let words = shlex::split(entry).filter(|_| !entry.contains(is_syntax)).unwrap_or_default();
    let fixed = words.strip_suffix(&[ANY_FURTHER.to_owned()]).unwrap_or(&words);
    if fixed.first().is_none_or(|program| program.contains('=')) || fixed.iter().any(|word| word.contains('*')) {
        return Err(format!("`{entry}` is not one plain command, such as `npm test` or `cargo test *`").into());
    }
    Ok(words)
}

fn check(event: &Event, _: &Project, settings: &Settings) -> Result<Option<Verdict>> {
    let doubts = event.doubts();
    if doubts.is_empty() {
        return Ok(Some(Verdict::allow(ONLY_READS, "This only reads the project.")));
    }
    let listed = settings.commands.iter().map(|entry| words_of(entry)).collect::<Result<Vec<_>>>()?;
    let Some(doubt) = doubts.iter().find(|doubt| !listed.iter().any(|words| settles(words, doubt))) else {
        return Ok(Some(Verdict::allow(LISTED, "The user has listed this command.")));
    };
    if event.detail("explain").is_some() {
        debug!("It is not approved: {}.", doubt.reason);
    }
    Ok(None)
}

fn settles(entry: &[String], doubt: &Doubt) -> bool {
    match entry.strip_suffix(&[ANY_FURTHER.to_owned()]) {
        Some(start) => doubt.words.starts_with(start),
        None => doubt.words == entry,
    }
}
