//! What `echo` and `printf` print.

use super::Result;
use super::limits::Budget;
use super::syntax::escapes;
use super::text::{Kind, Text};

/// Zsh's `echo` decodes escapes unless it is told not to.
pub fn echo(arguments: &[Text], is_zsh: bool) -> Text {
    let is_option = |argument: &&Text| {
        let letters = argument.known().and_then(|option| option.strip_prefix('-'));
        letters.is_some_and(|letters| !letters.is_empty() && letters.chars().all(|letter| "neE".contains(letter)))
    };
    let (options, words) = arguments.split_at(arguments.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.head().contains(letter));
    let mut line = Text::joined(words, " ");
    if has('e') || (is_zsh && !has('E')) {
        line = decoded(line);
    }
    line.push(Kind::Literal, if has('n') { "" } else { "\n" });
    line
}

/// Widths and number formats are left out: each argument is printed as it is.
pub fn printf(arguments: &[Text], budget: &mut Budget) -> Result<Text> {
    let skipped = usize::from(arguments.first().is_some_and(|first| first.known() == Some("--")));
    let Some((format, mut values)) = arguments[skipped..].split_first() else { return Ok(Text::default()) };
    let format = decoded(format.clone());
    let mut output = Text::default();
    loop {
        budget.spend(format.size())?;
        let left = values.len();
        for piece in &format.pieces {
            match piece.kind {
                Kind::Literal => fill(&piece.text, &mut values, &mut output),
                kind => output.push(kind, &piece.text),
            }
        }
        // The format is used again for as long as it takes values.
        if values.is_empty() || values.len() == left {
            output.add_sources(&format);
            return Ok(output);
        }
    }
}

fn fill(mut format: &str, values: &mut &[Text], output: &mut Text) {
    while let Some((before, after)) = format.split_once('%') {
        output.push(Kind::Literal, before);
        let mut rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.".contains(c)).chars();
        match rest.next() {
            Some('%') | None => output.push(Kind::Literal, "%"),
            Some(conversion) => {
                let value = values.split_off_first().cloned().unwrap_or_default();
                output.append(&match conversion {
                    'b' => decoded(value),
                    'q' => quoted(value),
                    _ => value,
                });
            }
        }
        format = rest.as_str();
    }
    output.push(Kind::Literal, format);
}

pub fn decoded(text: Text) -> Text {
    map_literals(text, escapes::decode)
}

/// The text as one word of a script.
pub fn quoted(text: Text) -> Text {
    map_literals(text, |literal| shlex::try_quote(literal).unwrap_or_default().into_owned())
}

fn map_literals(mut text: Text, map: impl Fn(&str) -> String) -> Text {
    for piece in text.pieces.iter_mut().filter(|piece| piece.kind == Kind::Literal) {
        piece.text = map(&piece.text);
    }
    text
}
