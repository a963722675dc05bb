//! Operands that are small programs, and the quirks of single programs. Only forms that cannot write, run or open anything are accepted.

use crate::Invocation;

/// With these, awk runs a command, opens a file of its own choice, or shows the environment.
const AWK_REACHES_OUT: [&str; 7] = ["system", "getline", "@", "ARG", "ENVIRON", "SYMTAB", "\\\n"];
const JQ_REACHES_OUT: [&str; 5] = ["env", "ENV", "import", "include", "modulemeta"];

pub fn has_script(call: &Invocation) -> bool {
    matches!(call.parsed.command().and_then(|command| command.handler), Some("sed" | "awk"))
}

pub fn check(call: &Invocation) -> Result<(), String> {
    let first = call.operands.first().map_or("", |word| &word.text);
    let is_harmless = match (call.parsed.command().and_then(|command| command.handler), call.program.as_str()) {
        (Some("sed"), _) if call.has("--expression") => {
            call.values("--expression").iter().all(|script| sed(&script.text).is_some())
        }
        (Some("sed"), _) => sed(first).is_some(),
        (Some("awk"), _) => awk(first),
        (Some("jq"), _) => !first.split(|it: char| !it.is_alphanumeric()).any(|word| JQ_REACHES_OUT.contains(&word)),
        // The shell's own `printf` sets a variable for `%n`, and zsh's evaluates the argument of `%d`.
        (_, "printf") => {
            let format = first.replace("%%", "").replace("%s", "");
            !format.contains('%') && !format.replace("\\n", "").replace("\\t", "").contains('\\')
        }
        // It takes each value from the next word, and reads on in the cluster.
        (_, "tree") => call.parsed.options.iter().all(|option| option.value.is_none_or(|span| span.offset == 0)),
        // In BSD's grep the number is optional, so the pattern would be a file.
        (Some("search"), _) => call.words.iter().all(|word| word.text != "--context"),
        // Any other operand sets the clock.
        (_, "date") => call.operands.iter().all(|word| word.text.starts_with('+')),
        _ => true,
    };
    if is_harmless { Ok(()) } else { Err(format!("with these words, `{}` may do more than print", call.program)) }
}

/// Output can be redirected only after the word `print`.
fn awk(script: &str) -> bool {
    let after_print = script.split_once("print").map_or("", |(_, rest)| rest);
    !AWK_REACHES_OUT.iter().any(|text| script.contains(text)) && !after_print.contains(['>', '|'])
}

/// None unless it only selects, substitutes and prints.
fn sed(mut script: &str) -> Option<()> {
    while let Some(next) = script.chars().next() {
        script = &script[next.len_utf8()..];
        match next {
            '0'..='9' | '$' | ',' | '+' | '~' | '!' | ' ' | ';' | '\n' | '{' | '}' => {}
            'p' | 'P' | 'd' | 'D' | 'q' | 'Q' | 'n' | 'N' | '=' => {}
            '/' => script = after_regex(script, '/')?,
            's' => {
                let delimiter = script.chars().next().filter(|it| "/|#,:@!%".contains(*it))?;
                script = after_text(after_regex(&script[1..], delimiter)?, delimiter)?;
                script = script.trim_start_matches(|it: char| it.is_ascii_digit() || "gpiI".contains(it));
                script.chars().next().is_none_or(|it| ";}\n".contains(it)).then_some(())?;
            }
            _ => return None,
        }
    }
    Some(())
}

fn after_text(text: &str, delimiter: char) -> Option<&str> {
    let mut letters = text.chars();
    loop {
        match letters.next()? {
            '\n' => return None,
            '\\' => drop(letters.next().filter(|it| *it != '\n')?),
            letter if letter == delimiter => return Some(letters.as_str()),
            _ => {}
        }
    }
}

/// Versions of sed disagree on whether a delimiter between brackets ends the regex, so there must be none.
fn after_regex(text: &str, delimiter: char) -> Option<&str> {
    let rest = after_text(text, delimiter)?;
    let mut regex = &text[..text.len() - rest.len() - 1];
    while let Some(at) = regex.find(['\\', '[']) {
        let mut letters = regex[at..].chars();
        if letters.next() == Some('\\') {
            letters.next();
            regex = letters.as_str();
        } else {
            regex = after_brackets(letters.as_str())?;
        }
    }
    Some(rest)
}

fn after_brackets(text: &str) -> Option<&str> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut text = text.strip_prefix(']').unwrap_or(text);
    loop {
        text = &text[text.find(['[', ']'])?..];
        text = match text.get(..2) {
            _ if text.starts_with(']') => return Some(&text[1..]),
            Some("[:") => text[2..].split_once(":]")?.1,
            Some("[." | "[=") => return None,
            _ => &text[1..],
        };
    }
}
