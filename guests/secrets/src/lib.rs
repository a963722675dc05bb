//! Denies reading secret files and writing credentials into source. `docs/guests/secrets.md` draws the line.

mod files;
mod reads;
mod rules;
#[cfg(test)]
mod tests;

use tenter_sdk::prelude::*;
use tenter_secrets::tokens;

use crate::files::SecretFiles;
use crate::rules::CREDENTIAL_IN_SOURCE;

#[settings]
#[derive(Default)]
#[serde(default)]
struct Settings {
    paths: Strings,
    allow: Strings,
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    for (name, globs) in [("paths", &settings.paths), ("allow", &settings.allow)] {
        for entry in globs {
            if entry.trim_matches(['/', '.']).is_empty() {
                return Err(format!("setting `{name}`: `{entry}` names no file").into());
            }
            glob::validate(entry).map_err(|error| error.context(format!("setting `{name}`")))?;
        }
    }
    // The host knows the same names and token formats, but nothing of the paths in the settings.
    let reads = Interest::new().access(["read"]);
    let reads = if settings.paths.is_empty() { reads.secret(["path"]) } else { reads };
    let manifest = Manifest::new().interests([reads, Interest::new().access(["write"]).secret(["token"])]);
    Ok(rules::ALL.iter().fold(manifest, |manifest, rule| manifest.rule(rule.name, rule.summary)))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let files = SecretFiles::new(project, &settings.paths, &settings.allow)?;
    let mut verdicts = reads::check(event, &files)?;
    for touch in event.touches()?.iter().filter(|touch| touch.access == Access::Write) {
        if !touch.path.starts_with("/dev/")
            && let Some(text) = event.new_text(touch)
            && !files.may_hold_credentials(touch)
        {
            verdicts.extend(tokens::find(&text).iter().map(|found| refuse_write(touch, &text, found)));
        }
    }
    Ok(verdicts)
}

/// The reason goes to the model and the log, so it never repeats the credential.
fn refuse_write(touch: &Touch, text: &str, credential: &tokens::Credential) -> Verdict {
    let line = 1 + text[..credential.offset].matches('\n').count();
    let message = format!(
        "Line {line} of the text for `{}` holds what looks like {}, which anyone with the file could use. {}.",
        touch.shown(),
        credential.what,
        CREDENTIAL_IN_SOURCE.instead,
    );
    Verdict::deny(CREDENTIAL_IN_SOURCE.name, message)
}

export!(guard = check, manifest = manifest);
