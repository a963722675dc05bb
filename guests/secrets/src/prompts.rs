//! Stops a prompt with a token in it, unless the person says that it is meant.

use tenter_sdk::prelude::*;
use tenter_secrets::tokens;

use crate::rules::{CONSENT, TOKEN_IN_PROMPT};

/// A harness's own prompts pass, since nobody is there to send one again.
pub fn check(event: &Event) -> Option<Verdict> {
    let text = event.text().filter(|text| event.by_person() && !has_consent(text))?;
    let credential = tokens::find(&text).into_iter().next()?;
    let line = 1 + text[..credential.offset].matches('\n').count();
    Some(TOKEN_IN_PROMPT.deny(&format!(
        "Line {line} of your prompt holds what looks like {}, which the model's provider and the transcript would keep",
        credential.what
    )))
}

/// For the model, when a token is sent all the same.
pub fn advice(event: &Event) -> Option<String> {
    let text = event.text().filter(|text| event.name() == "prompt" && has_consent(text))?;
    let what = tokens::find(&text).first()?.what;
    Some(format!("The prompt holds {what}. Do not repeat it, and write it only to a secret file such as `.env`."))
}

fn has_consent(text: &str) -> bool {
    text.to_ascii_lowercase().contains(CONSENT)
}
