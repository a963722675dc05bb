//! The result of an action, as a case gives it.

use serde::Deserialize;
use tenter_runtime::event_context::ActionRun;

#[derive(Deserialize)]
#[serde(try_from = "Keys")]
pub struct Supplied(pub Result<ActionRun, String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    succeeded: Option<bool>,
    output: Option<String>,
    error: Option<String>,
}

impl TryFrom<Keys> for Supplied {
    type Error = &'static str;

    fn try_from(Keys { succeeded, output, error }: Keys) -> Result<Self, Self::Error> {
        match (succeeded, output, error) {
            (Some(succeeded), output, None) => {
                Ok(Self(Ok(ActionRun { succeeded, output: output.unwrap_or_default() })))
            }
            (None, None, Some(cause)) => Ok(Self(Err(cause))),
            _ => Err("an action has either `succeeded`, with `output` if you like, or `error`"),
        }
    }
}
