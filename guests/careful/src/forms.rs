//! Tables of destructive subcommands, for programs whose options are too many to list.
//!
//! A form is the programs, then these terms; `a|b` is either, and `*` is any text.
//!
//! | Term | Means |
//! |---|---|
//! | `word` | the next operand |
//! | `..` | any operands |
//! | `-o`, `+word` | an argument that is present, anywhere |
//! | `!word` | an argument that is absent |

use common::words::{each, matches};

use crate::call::Call;
use crate::findings::Findings;
use crate::rules::Rule;

pub type Forms = [(&'static Rule, &'static [&'static str])];

/// Reports the first form that the call has.
pub fn check(tables: &Forms, call: &Call, found: &mut Findings) {
    let tool = call.tool();
    for (rule, forms) in tables {
        if let Some(words) = forms.iter().find_map(|form| fit(form, call.program, &call.words)) {
            return found.add_call(rule, call, &words);
        }
        if let Some((name, own)) = tool
            && let Some(words) = forms.iter().find_map(|form| fit(form, name, own))
        {
            return found.add_call(rule, call, &[&[name], &words[..]].concat());
        }
    }
}

/// The arguments that give a program's call this form, if it has it.
fn fit<'a>(form: &str, program: &str, words: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut terms = each(form);
    if !either(terms.next()?, program) || words.first() == Some(&"help") {
        return None;
    }
    let mut operands = operands(words);
    let mut shown = Vec::new();
    let mut skipping = false;
    for term in terms {
        if term == ".." {
            skipping = true;
        } else if let Some(unwanted) = term.strip_prefix('!') {
            if argument(unwanted, words).is_some() {
                return None;
            }
        } else if term.starts_with(['-', '+']) {
            shown.push(argument(term.trim_start_matches('+'), words)?);
        } else {
            let mut has_skipped = false;
            loop {
                let (word, may_be_value) = operands.next()?;
                // Deep in a command line, `--filter delete` is a value. At its start, `--quiet delete` is a verb.
                if either(term, word) && !(may_be_value && has_skipped) {
                    shown.push(word);
                    break;
                } else if !may_be_value {
                    shown.push(skipping.then_some(word)?);
                    has_skipped = true;
                }
            }
            skipping = false;
        }
    }
    shown.dedup();
    Some(shown)
}

/// Each word that is not an option, and whether it could be the value of the option before it.
fn operands<'a>(args: &[&'a str]) -> impl Iterator<Item = (&'a str, bool)> {
    let previous = std::iter::once(&"").chain(args);
    let words = args.iter().zip(previous).filter(|(word, _)| !word.starts_with('-'));
    words.map(|(word, previous)| (*word, previous.starts_with('-') && !previous.contains('=')))
}

fn argument<'a>(term: &str, args: &[&'a str]) -> Option<&'a str> {
    let is = |wanted: &str, arg: &str| {
        matches(wanted, arg.strip_suffix("=true").unwrap_or(arg)) || is_in_cluster(wanted, arg)
    };
    args.iter().copied().find(|arg| term.split('|').any(|wanted| is(wanted, arg)))
}

/// `-v` is in `-fsv`. A longer word is taken for a Go-style option, such as `-force`.
fn is_in_cluster(option: &str, arg: &str) -> bool {
    match (option.as_bytes(), arg.as_bytes()) {
        ([b'-', letter], [b'-', letters @ ..]) => {
            letters.len() <= 4 && letters.iter().all(u8::is_ascii_alphabetic) && letters.contains(letter)
        }
        _ => false,
    }
}

fn either(term: &str, word: &str) -> bool {
    term.split('|').any(|pattern| matches(pattern, word))
}
