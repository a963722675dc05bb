//! Finds the credentials that a call writes into files which are not secret.

use tenter_sdk::prelude::*;
use tenter_secrets::tokens;

use crate::files::SecretFiles;
use crate::rules::CREDENTIAL_IN_SOURCE;

pub fn check(event: &Event, files: &SecretFiles) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for touch in event.touches()?.iter().filter(|touch| touch.access == Access::Write) {
        if !touch.path.starts_with("/dev/")
            && let Some(text) = event.new_text(touch)
            && !files.may_hold_credentials(touch)
        {
            verdicts.extend(tokens::find(&text).iter().map(|found| refuse(touch, &text, found)));
        }
    }
    Ok(verdicts)
}

/// The reason goes to the model and the log, so it never repeats the credential.
fn refuse(touch: &Touch, text: &str, credential: &tokens::Credential) -> Verdict {
    let line = 1 + text[..credential.offset].matches('\n').count();
    CREDENTIAL_IN_SOURCE.deny(&format!(
        "Line {line} of the text for `{}` holds what looks like {}, which anyone with the file could use",
        touch.shown(),
        credential.what,
    ))
}
