//! Expands a word into arguments, and follows the commands in its substitutions.

use super::limits::{MAX_WORDS, too_many_words};
use super::syntax::{Chain, Expansion, Part, name_length};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, braces};

/// The arguments that a word has become so far.
#[derive(Default)]
struct Fields {
    done: Vec<Text>,
    current: Option<Text>,
}

impl Fields {
    fn add(&mut self, text: &Text) {
        self.current.get_or_insert_default().append(text);
    }

    fn add_unquoted(&mut self, text: &str) {
        if !text.is_empty() {
            self.current
                .get_or_insert_default()
                .push(if is_pattern(text) { Kind::Pattern } else { Kind::Literal }, text);
        }
    }

    fn add_split(&mut self, value: &Text, separators: &str) -> Result<()> {
        for piece in &value.pieces {
            for (index, run) in piece.text.split(|c| piece.kind == Kind::Literal && separators.contains(c)).enumerate()
            {
                if index > 0 {
                    self.end()?;
                }
                match piece.kind {
                    Kind::Literal => self.add_unquoted(run),
                    kind => self.current.get_or_insert_default().push(kind, run),
                }
                if let Some(field) = &mut self.current {
                    field.add_sources(value);
                }
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.done.extend(self.current.take());
        if self.done.len() > MAX_WORDS { Err(too_many_words()) } else { Ok(()) }
    }
}

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?'])
        || text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
        || (text.contains('(') && ["!(", "@(", "+("].iter().any(|group| text.contains(group)))
}

impl Walker<'_> {
    /// Expands a word where it can become several, and patterns count.
    pub fn fields(&mut self, parts: &[Part], context: &Context) -> Result<Vec<Text>> {
        self.check_word(parts);
        let expand = if self.is_zsh() { Self::zsh_fields } else { Self::plain_fields };
        let Some(words) = braces::expand(parts, &mut self.budget)? else { return expand(self, parts, context) };
        let mut fields = Vec::new();
        for word in words {
            fields.extend(expand(self, &word, context)?);
            if fields.len() > MAX_WORDS {
                return Err(too_many_words());
            }
        }
        Ok(fields)
    }

    /// The same for a word that has no braces, and none of zsh's own patterns.
    pub fn plain_fields(&mut self, parts: &[Part], context: &Context) -> Result<Vec<Text>> {
        let mut fields = Fields::default();
        self.add_word(parts, &mut fields, context)?;
        self.check_split(parts, &fields.done);
        self.budget.spend(fields.done.iter().map(Text::size).sum())?;
        Ok(fields.done)
    }

    /// Expands a word where it stays one, as in an assignment or a here-document.
    pub fn text(&mut self, parts: &[Part], context: &Context) -> Result<Text> {
        self.check_word(parts);
        let mut text = Text::default();
        for part in parts {
            let value = Text::joined(&self.values(part, context)?, " ");
            match part {
                Part::Expansion { what, written, .. } if matches!(&**what, Expansion::Zsh(it) if it.regroups()) => {
                    text.append(&Text::new(Kind::Unknown, written).fed_by(&value));
                }
                _ => text.append(&value),
            }
        }
        Ok(text)
    }

    fn add_word(&mut self, parts: &[Part], fields: &mut Fields, context: &Context) -> Result<()> {
        for part in parts {
            if let Part::Bare(text) = part {
                fields.add_unquoted(text);
                continue;
            }
            for (index, value) in self.values(part, context)?.iter().enumerate() {
                if index > 0 {
                    fields.end()?;
                }
                match part {
                    Part::Expansion { what, quoted: false, .. } if matches!(**what, Expansion::Zsh(_)) => {
                        if value.known() != Some("") {
                            fields.add(value);
                        }
                    }
                    Part::Expansion { quoted: false, .. } => fields.add_split(value, &self.shell.separators()?)?,
                    _ => fields.add(value),
                }
            }
        }
        fields.end()
    }

    /// A part has one value, unless it is an array.
    pub fn values(&mut self, part: &Part, context: &Context) -> Result<Vec<Text>> {
        let values = match part {
            Part::Bare(text) | Part::Quoted(text) => vec![Text::literal(text)],
            Part::Open(text) => vec![text.clone()],
            Part::Tilde(user) => vec![self.tilde(user, context)],
            Part::Array(elements) => self.elements(elements, context)?,
            Part::Expansion { what, written, .. } => {
                let values = self.nested(|walker| walker.expansion(what, written, context))?;
                values.into_iter().map(|value| or_as_written(value, written)).collect()
            }
        };
        self.budget.spend(values.iter().map(Text::size).sum())?;
        Ok(values)
    }

    pub fn elements(&mut self, elements: &[Vec<Part>], context: &Context) -> Result<Vec<Text>> {
        let mut values = Vec::new();
        for element in elements {
            values.extend(self.fields(element, context)?);
        }
        Ok(values)
    }

    fn tilde(&self, user: &str, context: &Context) -> Text {
        let is_own = !context.remote && self.scene.home.file_name().is_some_and(|name| name == user);
        let name = match user {
            "" => "HOME",
            "+" => "PWD",
            "-" => "OLDPWD",
            _ if is_own => "HOME",
            _ => "",
        };
        or_as_written(self.scalar(name, context), &format!("~{user}"))
    }

    fn expansion(&mut self, expansion: &Expansion, written: &str, context: &Context) -> Result<Vec<Text>> {
        let value = match expansion {
            Expansion::Parameter(parameter) => return self.parameter(parameter, context),
            Expansion::Zsh(parameter) => return self.zsh_parameter(parameter, context),
            Expansion::Command(script) => {
                let mut output = self.substitution(script, context)?;
                output.trim_final_newlines();
                output
            }
            Expansion::SharedCommand(script) => {
                let mut output = self.shared_substitution(script, context)?;
                output.trim_final_newlines();
                output
            }
            Expansion::Reply(script) => {
                // `REPLY` is local to the substitution, and starts unset.
                let outer = self.shell.save("REPLY");
                self.shell.set("REPLY", Vec::new());
                self.shared_substitution(script, context)?;
                let reply = self.scalar("REPLY", context);
                self.shell.restore(vec![outer]);
                reply
            }
            Expansion::Process(script) => {
                let output = self.substitution(script, context)?;
                // `>(…)` does not feed the command that names it.
                let name = if written.starts_with('>') { Text::opaque() } else { Text::opaque().fed_by(&output) };
                self.pipes.insert(written.to_owned(), output);
                name
            }
            Expansion::Faulty(script) => {
                // Another shell may read on where bash stops.
                self.note_difference(|_| true);
                self.facts.complete = false;
                Text::opaque().fed_by(&self.substitution(script, context)?)
            }
            Expansion::Arithmetic(parts) => {
                let expression = self.text(parts, context)?;
                self.forget_assigned(&expression.written());
                Text::opaque()
            }
        };
        Ok(vec![value])
    }

    fn substitution(&mut self, script: &[Chain], context: &Context) -> Result<Text> {
        self.subshell(|walker| walker.sequence(script, &context.undecided()))
    }

    /// What the script changes stays in the current shell, but a `return` ends only the substitution.
    fn shared_substitution(&mut self, script: &[Chain], context: &Context) -> Result<Text> {
        let returned = self.shell.exits.returned;
        let output = self.sequence(script, &context.undecided())?;
        self.shell.exits.returned = returned;
        Ok(output)
    }

    /// Arithmetic is not worked out, so a variable that it may change is no longer known.
    pub fn forget_assigned(&mut self, expression: &str) {
        if expression.contains('=') || expression.contains("++") || expression.contains("--") {
            let words = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words.filter(|word| name_length(word) > 0).for_each(|name| self.shell.forget(name));
        }
    }
}

pub fn or_as_written(value: Text, written: &str) -> Text {
    if value.partial { Text::new(Kind::Unknown, written).fed_by(&value) } else { Text { listing: false, ..value } }
}
