//! Expands a word of zsh. Its patterns become those that guests know, which match all the same files and maybe more.

use super::super::limits::Budget;
use super::super::syntax::zsh::qualifiers::{self, Qualifiers, bare};
use super::super::syntax::zsh::range_length;
use super::super::syntax::{Expansion, Part};
use super::super::text::{Kind, Text};
use super::super::walker::{Context, Walker};
use super::super::{Result, braces};
use tenter_core::paths;

type Words = Vec<Vec<Part>>;

impl Walker<'_> {
    /// `parts` has had its braces expanded.
    pub fn zsh_fields(&mut self, parts: &[Part], context: &Context) -> Result<Vec<Text>> {
        let (stem, qualifiers) = qualifiers::split(parts).unwrap_or_else(|| (parts.to_vec(), Qualifiers::default()));
        let mut fields = Vec::new();
        for mut word in self.choices(&stem, context)? {
            if self.shell.zsh.has_extended_patterns {
                let dropped;
                (word, dropped) = widened(word);
                self.text(&dropped, context)?;
            }
            for field in self.plain_fields(&word, context)? {
                let is_program = word.first().and_then(bare).is_some_and(|text| text.starts_with('='));
                let field = if is_program { self.program_path(field, context) } else { field };
                let hidden = hidden_twin(&field).filter(|_| qualifiers.has_dots || self.shell.zsh.globs_dots);
                fields.extend([field].into_iter().chain(hidden));
            }
        }
        self.qualified(fields, &qualifiers, context)
    }

    /// An argument of `noglob`.
    pub fn unglobbed(&mut self, parts: &[Part], context: &Context) -> Result<Vec<Text>> {
        let mut fields = Vec::new();
        for word in braces::expand(parts, &mut self.budget)?.unwrap_or_else(|| vec![parts.to_vec()]) {
            let quoted = |part| if let Part::Bare(text) = part { Part::Quoted(text) } else { part };
            fields.extend(self.plain_fields(&Vec::from_iter(word.into_iter().map(quoted)), context)?);
        }
        Ok(fields)
    }

    /// One word for each choice in `(a|b)`, and for each item of `${^array}`.
    fn choices(&mut self, parts: &[Part], context: &Context) -> Result<Words> {
        let mut words: Words = vec![Vec::new()];
        // For each open bracket, the words before it and its choices so far.
        let mut open: Vec<(Words, Words)> = Vec::new();
        let marks = if is_balanced(parts) { &['(', '|', ')'][..] } else { &[] };
        for part in parts {
            let Part::Bare(text) = part else {
                let ends = match part {
                    Part::Expansion { what, quoted, .. } if matches!(&**what, Expansion::Zsh(it) if it.has('^')) => {
                        let end = |value: Text| {
                            Vec::from_iter((*quoted || value.known() != Some("")).then_some(Part::Open(value)))
                        };
                        self.values(part, context)?.into_iter().map(end).collect()
                    }
                    _ => vec![vec![part.clone()]],
                };
                words = braces::product(words, &ends, &mut self.budget)?;
                continue;
            };
            for chunk in text.split_inclusive(marks) {
                let run = chunk.trim_end_matches(marks);
                if !run.is_empty() {
                    words = braces::product(words, &[vec![Part::Bare(in_plain_terms(run))]], &mut self.budget)?;
                }
                let mark = &chunk[run.len()..];
                self.budget.spend(mark.len() * Budget::STEP)?;
                if mark == "(" {
                    open.push((std::mem::replace(&mut words, vec![Vec::new()]), Vec::new()));
                } else if let Some((before, mut choices)) = open.pop_if(|_| !mark.is_empty()) {
                    choices.append(&mut words);
                    if mark == "|" {
                        open.push((before, choices));
                        words.push(Vec::new());
                    } else {
                        words = braces::product(before, &choices, &mut self.budget)?;
                    }
                }
            }
        }
        Ok(words)
    }

    /// `=rm` stands for the program's path. Failing that, the name runs the same program.
    fn program_path(&self, field: Text, context: &Context) -> Text {
        let name = field.skip(1);
        match name.known() {
            Some(known) if known.is_empty() || known.starts_with(['=', '~']) => field,
            Some(known) if !context.remote => {
                self.scene.machine.find_program(known).map_or(name, |path| Text::literal(paths::text(&path)))
            }
            _ => name,
        }
    }

    fn qualified(&mut self, fields: Vec<Text>, qualifiers: &Qualifiers, context: &Context) -> Result<Vec<Text>> {
        self.text(&qualifiers.expansions, context)?;
        let mut words = Vec::new();
        for field in fields {
            for code in &qualifiers.code {
                self.shell.set("REPLY", vec![field.clone()]);
                self.nested(|walker| walker.typed(code, &context.undecided()))?;
            }
            let word = self.modified(field, &qualifiers.modifiers)?;
            let is_known = !qualifiers.rewrites && !word.partial;
            words.push(if is_known { word } else { Text::new(Kind::Unknown, "$REPLY").fed_by(&word) });
        }
        Ok(words)
    }
}

fn is_balanced(parts: &[Part]) -> bool {
    let step = |open: usize, c| if c == ')' { open.checked_sub(1) } else { Some(open + usize::from(c == '(')) };
    parts.iter().filter_map(bare).flat_map(str::chars).try_fold(0, step) == Some(0)
}

/// A range of numbers becomes any name that starts with a digit, and `***/` becomes `**/`.
fn in_plain_terms(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(start) = text.find('<') {
        let length = range_length(&text[start..]);
        plain.extend([&text[..start], if length.is_some() { "[0-9]*" } else { "<" }]);
        text = &text[start + length.unwrap_or(1)..];
    }
    (plain + text).replace("***/", "**/")
}

/// Under `setopt extendedglob`, `^a` and `a#` become `*`, and what `~` would leave out stays in. Also returns the parts
/// that this takes away.
fn widened(word: Vec<Part>) -> (Vec<Part>, Vec<Part>) {
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    let (mut is_pattern, mut skips_name, mut skips_all) = (false, false, false);
    for part in word {
        let Part::Bare(text) = part else {
            if skips_name || skips_all {
                dropped.push(part)
            } else {
                kept.push(part)
            }
            continue;
        };
        let mut plain = String::new();
        for c in text.chars() {
            skips_all |= c == '~' && is_pattern;
            skips_name &= c != '/';
            match c {
                _ if skips_name || skips_all => {}
                '^' | '#' if !plain.ends_with('[') => {
                    if c == '#' {
                        plain.truncate(plain.rfind('/').map_or(0, |slash| slash + 1));
                    }
                    plain.push('*');
                    (is_pattern, skips_name) = (true, true);
                }
                _ => {
                    is_pattern |= matches!(c, '*' | '?' | '[');
                    plain.push(c);
                }
            }
        }
        kept.push(Part::Bare(plain));
    }
    (kept, dropped)
}

/// The pattern for the names with a leading dot that this one would match, if a wildcard could stand for the dot.
fn hidden_twin(field: &Text) -> Option<Text> {
    let word = Some(field).filter(|field| field.has(Kind::Pattern))?.word();
    let (folder, name) = word.text.split_at(word.text.rfind('/').map_or(0, |slash| slash + 1));
    let rest = name.strip_prefix('?').or(name.starts_with('*').then_some(name))?;
    word.literal.then(|| Text::new(Kind::Pattern, format!("{folder}.{rest}")).fed_by(field))
}
