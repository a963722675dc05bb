//! Swaps a rule's words for its replacement in the shell text, and leaves every other byte alone.

use std::ops::Range;

use rule_language::{Pattern, Rule, Subject};
use tenter_sdk::prelude::*;

use crate::{message, source};

type Edit = (Range<usize>, String);

/// All rules give the same text, since the host denies two rewrites that differ.
pub fn verdicts(rules: &[(String, &Rule)], subject: Subject<'_>) -> Result<Vec<Verdict>> {
    let event = subject.event;
    let mut text = event.shell().unwrap_or_default();
    let calls = Vec::from_iter(event.invocations()?);
    let (mut all, mut applied, mut verdicts) = (Vec::<Edit>::new(), Vec::new(), Vec::new());
    for (name, rule) in rules {
        let overlaps = |(own, _): &Edit| all.iter().any(|(other, _)| own.start < other.end && other.start < own.end);
        let calls = Vec::from_iter(
            calls.iter().copied().filter(|call| rule.looks_at(call, event) && rule.fits_in_call(call, subject)),
        );
        match edits(rule, event, &calls, &text).filter(|edits| !edits.iter().any(overlaps)) {
            Some(edits) if edits.is_empty() => {}
            Some(edits) => {
                all.extend(edits);
                applied.push((name, rule));
            }
            None => {
                let (said, replacement) = (message(rule), rule.rewrite.as_deref().unwrap_or_default());
                let advice = format!("tenter cannot safely rewrite this call; write it with `{replacement}` yourself.");
                verdicts.push(Verdict::deny(name, format!("{said} {advice}")));
            }
        }
    }
    all.sort_by_key(|(range, _)| range.start);
    for (range, new) in all.into_iter().rev() {
        text.replace_range(range, &new);
    }
    verdicts.extend(applied.into_iter().map(|(name, rule)| Verdict::rewrite(name, message(rule), &text)));
    Ok(verdicts)
}

/// None unless every command that meets the rule can be changed.
fn edits(rule: &Rule, event: &Event, calls: &[&Invocation], text: &str) -> Option<Vec<Edit>> {
    let commands = event.commands().ok()?;
    let new = Pattern::parse(rule.rewrite.as_deref()?)?;
    // The host does not say which words were a wrapper's.
    let needs_wrapper_changed =
        |it: &&Invocation| rule.names_wrapped(it, commands) && !new.matches_wrapped(&rule.flags_of(it), commands);
    if calls.iter().any(needs_wrapper_changed) {
        return None;
    }
    let mut unclaimed = source::commands(text).into_iter();
    let mut edits = Vec::new();
    for call in calls {
        let Some(old) = rule.pattern_for(call, commands) else { continue };
        let (command, flags) = (&commands[call.command], rule.flags_of(call));
        // In `python -m pip`, the rule's words do not start the command.
        if !old.names_program(event.invocation(call.command)?) {
            return None;
        }
        // A replacement that only adds words meets its own rule.
        let only_adds = old.words.iter().all(|word| new.words.contains(word));
        if only_adds && new.fit(&flags, true).is_some() {
            continue;
        }
        let (start, written) = unclaimed.find_map(|it| Some((it.start_of(command, commands, text)?, it)))?;
        let mut lead = written.words[..start].iter().map(|range| &text[range.clone()]);
        if only_adds && lead.any(|word| word == new.words[0]) {
            continue;
        }
        let place = |(index, word): (usize, &String)| {
            let (words, mut spellings) = (&written.words[start..], flags.spellings(word));
            if index > 0 && call.subcommand.get(index - 1) == Some(word) {
                spellings.push(&call.as_written[index]);
            }
            let mut found = words[1..].iter().filter(|range| spellings.contains(&&text[(*range).clone()]));
            if index == 0 { words.first() } else { found.next().filter(|_| found.next().is_none()) }.cloned()
        };
        let places: Vec<_> = old.words.iter().enumerate().map(place).collect::<Option<_>>()?;
        edits.extend(swap(&old.words, &new.words, &places, text)?);
    }
    Some(edits)
}

/// Keeps the words that both start and end with, and replaces those between.
fn swap(old: &[String], new: &[String], places: &[Range<usize>], text: &str) -> Option<Vec<Edit>> {
    let front = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(|(old, new)| old == new).count();
    let quoted = |word: &String| match word.chars().all(|it| it.is_alphanumeric() || "-_=./:@,+".contains(it)) {
        true if !word.is_empty() => Some(word.clone()),
        _ => shlex::try_quote(word).ok().map(String::from),
    };
    let added = new[front..new.len() - back].iter().map(quoted).collect::<Option<Vec<_>>>()?.join(" ");
    let kept = places[front.saturating_sub(1)].clone();
    Some(match &places[front..old.len() - back] {
        // `uv pip` is a command, and `uv pip3` is none.
        [] if front == 0 && text[kept.clone()].starts_with(&old[0]) => vec![(kept, format!("{added} {}", old[0]))],
        [] if front == 0 => vec![(kept.clone(), format!("{added} {}", &text[kept]))],
        [] => vec![(kept.clone(), format!("{} {added}", &text[kept]))],
        [first, rest @ ..] => {
            let with_space = |it: &Range<usize>| it.start - usize::from(text[..it.start].ends_with(' '))..it.end;
            rest.iter().map(|place| (with_space(place), String::new())).chain([(first.clone(), added)]).collect()
        }
    })
}
