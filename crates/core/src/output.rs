//! What a tool call gave back, in no harness's form.

use crate::event::Lazy;

const WITHHELD: &str = "[withheld]";

#[derive(Clone, Debug)]
pub struct Output {
    pub texts: Texts,
    pub exit_code: Lazy<Option<i32>>,
}

/// The strings of a response, in an order from which its harness can put it together again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts {
    pub all: Vec<String>,
    /// The indexes of those that are the output proper, and not such things as a file's name.
    pub body: Vec<usize>,
}

impl Texts {
    /// Some harnesses drop the end of the last line, so it is dropped for all.
    pub fn text(&self) -> String {
        let parts = self.body.iter().map(|&index| self.all[index].trim_end_matches(['\r', '\n']));
        Vec::from_iter(parts.filter(|part| !part.is_empty())).join("\n")
    }

    pub fn withheld(&self) -> Self {
        let hide = |text: &String| if text.is_empty() { String::new() } else { WITHHELD.to_owned() };
        Self { all: self.all.iter().map(hide).collect(), body: self.body.clone() }
    }
}

/// What the model should get in place of the output.
#[derive(Clone, Debug, PartialEq)]
pub struct Redacted {
    pub texts: Texts,
    /// A filter failed, so nothing of the output is left.
    pub is_withheld: bool,
}
