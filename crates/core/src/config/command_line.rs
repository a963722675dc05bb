//! An action's `run`, and how its placeholders are filled in so that they stay data.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::{List, OneOrMany};

const SHELL: &str = "sh";
/// The variable that holds the text of `{message}`.
pub const MESSAGE_VARIABLE: &str = "TENTER_MESSAGE";

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(from = "OneOrMany<String>", untagged)]
#[schemars(!from, with = "List<String>")]
pub enum CommandLine {
    Shell(String),
    Words(Vec<String>),
}

impl From<OneOrMany<String>> for CommandLine {
    fn from(given: OneOrMany<String>) -> Self {
        match given {
            // The shell would take a carriage return for part of a word.
            OneOrMany::One(script) => Self::Shell(script.replace("\r\n", "\n")),
            OneOrMany::Many(words) => Self::Words(words),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placeholder {
    Files,
    Message,
}

impl Placeholder {
    const ALL: [Self; 2] = [Self::Files, Self::Message];

    fn text(self) -> &'static str {
        match self {
            Self::Files => "{files}",
            Self::Message => "{message}",
        }
    }

    fn parameter(self) -> String {
        match self {
            Self::Files => "${@}".to_owned(),
            Self::Message => format!("${{{MESSAGE_VARIABLE}}}"),
        }
    }
}

/// What the placeholders stand for.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub files: &'a [PathBuf],
    pub message: &'a str,
}

impl CommandLine {
    pub fn has(&self, placeholder: Placeholder) -> bool {
        match self {
            Self::Shell(script) => places(script).iter().any(|place| place.placeholder == placeholder),
            Self::Words(words) => words.iter().any(|word| word == placeholder.text()),
        }
    }

    /// The program that is started.
    pub fn program(&self) -> &str {
        match self {
            Self::Shell(_) => SHELL,
            Self::Words(words) => words.first().map_or("", String::as_str),
        }
    }

    /// The words after the program. With no filling, braces are plain text.
    pub fn arguments(&self, filling: Option<Filling<'_>>) -> Vec<OsString> {
        let files = filling.iter().flat_map(|filling| filling.files).map(|file| as_operand(file));
        let words = match (self, filling) {
            (Self::Shell(script), None) => return vec!["-c".into(), script.into()],
            (Self::Shell(script), Some(_)) => {
                let start = ["-c".into(), with_parameters(script).into(), SHELL.into()];
                return start.into_iter().chain(files.filter(|_| self.has(Placeholder::Files))).collect();
            }
            (Self::Words(words), _) => words.iter().skip(1),
        };
        let mut arguments = Vec::new();
        for word in words {
            match filling {
                Some(_) if word == Placeholder::Files.text() => arguments.extend(files.clone()),
                Some(filling) if word == Placeholder::Message.text() => arguments.push(filling.message.into()),
                _ => arguments.push(word.into()),
            }
        }
        arguments
    }

    pub(super) fn check(&self, has_placeholders: bool) -> Result<()> {
        let is_empty = match self {
            Self::Shell(script) => script.trim().is_empty(),
            Self::Words(_) => self.program().trim().is_empty(),
        };
        ensure!(!is_empty, "`run` names no program");
        match self {
            Self::Shell(script) if has_placeholders => check_script(script),
            Self::Words(words) if has_placeholders => check_words(words),
            Self::Shell(_) | Self::Words(_) => Ok(()),
        }
    }
}

/// Whole, and so that a list cannot be taken for shell text.
impl fmt::Display for CommandLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain =
            |word: &str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_./:=,@%+{}".contains(it));
        match self {
            Self::Shell(script) => formatter.write_str(script.trim()),
            Self::Words(words) => {
                let shown = words.iter().map(|word| if is_plain(word) { word.clone() } else { format!("{word:?}") });
                formatter.write_str(&crate::text::joined(shown, " "))
            }
        }
    }
}

fn check_words(words: &[String]) -> Result<()> {
    for (index, word) in words.iter().enumerate() {
        for text in Placeholder::ALL.map(Placeholder::text).into_iter().filter(|text| word.contains(text)) {
            ensure!(index > 0, "`{text}` cannot be the program");
            ensure!(word == text, "in a list, `{text}` must be a word of its own; a string for the shell can do more");
            ensure!(!takes_code(&words[..index]), "after `{}`, `{text}` would be read as code", words[index - 1]);
        }
    }
    Ok(())
}

fn check_script(script: &str) -> Result<()> {
    for Place { placeholder, start, quote } in places(script) {
        let before = &script[..quote.map_or(start, |(_, opening)| opening)];
        if takes_code(&Vec::from_iter(before.split_whitespace())) {
            let text = placeholder.text();
            bail!("`{text}` would become shell text for a second shell; give it to that shell as an argument");
        }
    }
    Ok(())
}

/// Whether a shell reads the word after these as code.
fn takes_code(before: &[impl AsRef<str>]) -> bool {
    match Vec::from_iter(before.iter().map(AsRef::as_ref))[..] {
        [.., "eval"] => true,
        [.., shell, option] => shell.ends_with("sh") && option.starts_with('-') && option.ends_with('c'),
        _ => false,
    }
}

/// A leading `-`, `+` or `@` would make the name an option to many programs, and a `=` an assignment.
fn as_operand(file: &Path) -> OsString {
    let name = file.to_string_lossy();
    let is_plain =
        name.starts_with(|first: char| first.is_alphanumeric() || "._".contains(first)) && !name.contains('=');
    let operand = if is_plain || file.is_absolute() { file.into() } else { Path::new(".").join(file) };
    // Many tools take a backslash for the escape of a glob, and all of them take `/`.
    if cfg!(windows) { crate::paths::text(&operand).into() } else { operand.into() }
}

/// A placeholder in shell text.
struct Place {
    placeholder: Placeholder,
    start: usize,
    /// The quote that it stands in, and where that opens.
    quote: Option<(char, usize)>,
}

fn places(script: &str) -> Vec<Place> {
    // A bracket starts afresh, so each open one has the quote that holds outside it.
    let (mut places, mut quote, mut outer) = (Vec::new(), None::<(char, usize)>, Vec::new());
    let (mut characters, mut previous) = (script.char_indices(), ' ');
    while let Some((at, character)) = characters.next() {
        match (character, quote.map(|(mark, _)| mark)) {
            ('{', _) if previous != '$' => {
                let found = Placeholder::ALL.into_iter().find(|it| script[at..].starts_with(it.text()));
                places.extend(found.map(|placeholder| Place { placeholder, start: at, quote }));
            }
            ('\'', Some('\'')) | ('"', Some('"')) => quote = None,
            (_, Some('\'')) => {}
            ('\\', _) => drop(characters.next()),
            ('\'' | '"', None) => quote = Some((character, at)),
            ('#', None) if previous.is_whitespace() => {
                characters.find(|(_, character)| *character == '\n');
                continue;
            }
            ('(', mark) if mark.is_none() || previous == '$' => outer.push(quote.take()),
            (')', None) => quote = outer.pop().flatten(),
            _ => {}
        }
        previous = character;
    }
    places
}

/// The script with a quoted parameter for each placeholder, so that the shell never parses what is filled in.
fn with_parameters(script: &str) -> String {
    let mut script = script.to_owned();
    for Place { placeholder, start, quote } in places(&script).into_iter().rev() {
        let parameter = placeholder.parameter();
        let quoted = match quote {
            None => format!("\"{parameter}\""),
            Some(('"', _)) => parameter,
            Some(_) => format!("'\"{parameter}\"'"),
        };
        script.replace_range(start..start + placeholder.text().len(), &quoted);
    }
    script
}
