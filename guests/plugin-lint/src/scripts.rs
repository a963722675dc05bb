//! Whether the script that a command hook starts will be there once the plugin is installed.

use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::lint::{Lint, items};

const ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";
const RUNNERS: &str = "bash sh zsh node bun deno tsx npx python python3 uv ruby perl pwsh env exec source . run";
const INLINE: [&str; 5] = ["-e", "--eval", "-p", "--print", "-m"];
const EXTENSIONS: &str = "sh bash zsh js mjs cjs ts py rb pl ps1 cmd";

pub fn check(file: &str, hook: &Value, lint: &mut Lint) {
    let command = hook["command"].as_str().unwrap_or_default();
    let words = match hook.get("args") {
        Some(args) => {
            [command].into_iter().chain(items(args).iter().filter_map(Value::as_str)).map(Into::into).collect()
        }
        None => shlex::split(&command.replace(&format!("{ROOT}\\"), &format!("{ROOT}/"))).unwrap_or_default(),
    };
    let moves = words.iter().any(|word| matches!(word.trim_start_matches('('), "cd" | "pushd" | "--directory"));
    for (index, script) in started(&words) {
        // A later command may be guarded by a test, and one with a fallback may be optional.
        let is_certain = index == 0 && !command.contains("||");
        let script = script.replace("$CLAUDE_PLUGIN_ROOT", ROOT);
        let finding = match script.strip_prefix(ROOT).and_then(|rest| rest.strip_prefix('/')) {
            Some(relative) => under_root(relative, lint),
            None if moves => None,
            None => elsewhere(&script, lint),
        };
        match finding {
            Some(finding) if is_certain => lint.findings.push(finding.path(file)),
            Some(finding) => lint.warning(&finding.id, file, finding.message),
            None => {}
        }
    }
}

/// What each command in the words starts, past any interpreter, with that command's position.
fn started(words: &[String]) -> impl Iterator<Item = (usize, &str)> {
    let commands = words.split_inclusive(|word| word.ends_with(';') || matches!(word.as_str(), "&&" | "||" | "|"));
    commands.enumerate().filter_map(|(index, words)| {
        let is_runner = |word: &str| !word.contains('$') && RUNNERS.split(' ').any(|it| it == path::file_name(word));
        // What follows inline code or a module is its own argument, to be read from wherever it likes.
        let mut words = words.iter().map(|word| word.trim_end_matches(';')).take_while(|word| !INLINE.contains(word));
        let word = words.find(|word| !is_runner(word) && !word.starts_with('-') && !is_assignment(word))?;
        Some((index, word))
    })
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9' | b'_')))
}

fn under_root(relative: &str, lint: &Lint) -> Option<Finding> {
    if relative.contains(['$', '*', '?', '`', ';', '|', '&', '<', '>', ')']) {
        return None;
    }
    if path::join("", relative).starts_with("../") {
        let message = format!("`{relative}` leaves the plugin, and only the plugin is installed. Move it inside.");
        return Some(Finding::error("script-outside-plugin", message));
    }
    let is_missing = |relative: &str| lint.is_missing(&lint.in_plugin(relative.trim_start_matches('/')));
    // The text of `sh -c` goes on after the script, and Node and Windows add an extension.
    let first_word = relative.split(' ').next().unwrap_or(relative);
    let mut forms =
        [relative.into(), first_word.into(), format!("{relative}.js"), format!("{relative}.exe")].into_iter();
    forms.all(|form: String| is_missing(&form)).then(|| {
        Finding::error("missing-script", format!("The plugin has no `{relative}`. Create it or fix the path."))
    })
}

fn elsewhere(script: &str, lint: &Lint) -> Option<Finding> {
    let has_extension = script.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.split(' ').any(|it| it == end));
    if script.contains(['$', '`', ' ', '%']) || !(has_extension || script.contains('/')) {
        return None;
    }
    let root = path::join(&lint.project.root(), lint.root);
    let whole = path::join(&root, script);
    match path::relative_to(&whole, &root).filter(|own| lint.is_file(&lint.in_plugin(own))) {
        Some(own) => {
            let message = format!("`{script}` is not found once the plugin is installed. Write `\"{ROOT}/{own}\"`.");
            Some(Finding::error("script-outside-plugin", message))
        }
        // It may be meant to be the user's own.
        None => has_extension.then(|| {
            let message = format!("`{script}` is not part of the plugin. Ship it, and start its path with `{ROOT}`.");
            Finding::warning("script-outside-plugin", message)
        }),
    }
}
