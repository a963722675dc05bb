//! Sequences, pipes, redirections, `if` and `for`. Every branch is followed, whatever its condition.

use std::sync::Arc;

use super::Prompt;
use super::tokens::{self, Token};
use crate::programs::windows::at_any_depth;
use crate::shell::Result;
use crate::shell::absence::FileTest;
use crate::shell::limits::Budget;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;
use crate::{Access, FileUse, Writing, drives};

fn is_word(token: Option<&Token>, wanted: &str) -> bool {
    matches!(token, Some(Token::Word(word)) if word.trim_start_matches('@').eq_ignore_ascii_case(wanted))
}

impl Prompt<'_, '_> {
    pub fn script(&mut self, source: &str, context: &Context) -> Result<Text> {
        self.walker.budget.spend(4 * source.len())?;
        self.sequence(&tokens::of(source, self.walker.depth)?, context)
    }

    fn sequence(&mut self, tokens: &[Token], context: &Context) -> Result<Text> {
        self.walker.descend()?;
        let output = self.commands(tokens, context);
        self.walker.depth -= 1;
        output
    }

    fn commands(&mut self, mut tokens: &[Token], context: &Context) -> Result<Text> {
        self.walker.budget.spend(8 * tokens.len())?;
        let is_one_chain = tokens.iter().all(|token| !matches!(token, Token::Operator(it) if *it != "&&"));
        let context = context.undecided_if(!is_one_chain);
        let (mut output, mut piped) = (Text::default(), None);
        while !tokens.is_empty() {
            self.walker.steps += 1;
            self.walker.budget.spend(Budget::STEP + self.walker.shell.size())?;
            // The commands after `if` or `for` belong to it, up to the end of the line.
            let takes_line = is_word(tokens.first(), "if") || is_word(tokens.first(), "for");
            let ends = |token: &Token| matches!(token, Token::Operator(it) if !takes_line || *it == "\n");
            let (command, rest) = tokens.split_at(tokens.iter().position(ends).unwrap_or(tokens.len()));
            let context = piped.take().map_or_else(|| context.clone(), |stdin| context.reading(stdin));
            let printed = match command {
                [] => Text::default(),
                [_, rest @ ..] if is_word(command.first(), "if") => self.branches(rest, &context.undecided())?,
                [_, rest @ ..] if takes_line => self.for_loop(rest, &context)?,
                _ => self.redirected(command, &context)?,
            };
            self.walker.budget.spend(printed.size())?;
            match rest.first() {
                Some(Token::Operator("|")) => piped = Some(printed),
                _ => output.append(&printed),
            }
            tokens = rest.get(1..).unwrap_or_default();
        }
        Ok(output)
    }

    fn redirected(&mut self, command: &[Token], context: &Context) -> Result<Text> {
        let (mut words, mut files, mut group) = (Vec::new(), Vec::new(), None);
        let (mut tokens, mut has_title) = (command.iter(), false);
        while let Some(token) = tokens.next() {
            match token {
                // To `start`, the first word in quotes is the window's title.
                Token::Word(word)
                    if word.starts_with('"')
                        && is_word(command.first(), "start")
                        && !has_title
                        && words[1..].iter().all(|it: &Text| it.head().starts_with('/')) =>
                {
                    has_title = true
                }
                Token::Word(word) => words.push(self.word(word, context)?),
                Token::Group(inside) if words.is_empty() => group = Some(inside),
                Token::Redirect(stream, mark) => {
                    let Some(Token::Word(name)) = tokens.next() else { continue };
                    let name = self.word(name, context)?;
                    files.push((*stream, *mark, self.walker.windows_path(&name, false).word()));
                }
                Token::Group(_) | Token::Operator(_) => words.push(Text::new(Kind::Unknown, "${text}")),
            }
        }
        let (index, cwd) = (self.walker.next_index(), self.walker.shell.cwd.clone());
        let mut output = match group {
            Some(inside) => self.sequence(inside, context)?,
            None => self.command(words, context)?,
        };
        if !files.is_empty() && self.walker.next_index() == index {
            self.walker.list(&[Text::literal(":")], context)?;
        }
        // The files were opened before the command changed the folder.
        let cwd = std::mem::replace(&mut self.walker.shell.cwd, cwd);
        for (stream, mark, path) in files {
            let access = if mark == "<" { Access::Read } else { Access::Write };
            let writing = match mark {
                ">" => Writing::Replaces,
                ">>" => Writing::Appends,
                _ => Writing::Edits,
            };
            let new_text = if stream == 1 { output.content().map(Arc::from) } else { None };
            self.walker.touch(&FileUse { writing, new_text, ..FileUse::new(access, path) }, Some(index), context)?;
            if stream == 1 {
                output = Text::default().fed_by(&output);
            }
        }
        self.walker.shell.cwd = cwd;
        Ok(output)
    }

    fn branches(&mut self, mut tokens: &[Token], context: &Context) -> Result<Text> {
        let mut is_negated = false;
        while is_word(tokens.first(), "not") || is_word(tokens.first(), "/i") {
            is_negated ^= is_word(tokens.first(), "not");
            tokens = &tokens[1..];
        }
        let has_equals = |token: Option<&Token>| matches!(token, Some(Token::Word(word)) if word.contains("==") && !word.ends_with("=="));
        let length = match tokens.first() {
            first if ["exist", "defined", "errorlevel"].iter().any(|test| is_word(first, test)) => 2,
            first if has_equals(first) => 1,
            Some(Token::Word(first)) if first.ends_with("==") || has_equals(tokens.get(1)) => 2,
            _ => 3,
        };
        let (taken, otherwise) = match tokens.get(length..).unwrap_or_default() {
            [Token::Group(taken), word, rest @ ..] if is_word(Some(word), "else") => (&taken[..], rest),
            all => (all, &[][..]),
        };
        let file = match tokens {
            [_, Token::Word(file), ..] if is_word(tokens.first(), "exist") => self.word(file, context)?,
            _ => Text::opaque(),
        };
        let (file, cwd) = (file.known().map(drives::portable), self.walker.shell.known_cwd());
        let test = cwd.zip(file).map(|(cwd, file)| FileTest::new(cwd, &file, !is_negated));
        let (before, first) = (self.walker.shell.clone(), self.walker.facts.touches.len());
        let mut output = self.sequence(taken, context)?;
        self.walker.spare_if_present(test.as_ref(), true, first);
        let end = std::mem::replace(&mut self.walker.shell, before);
        output.append(&self.sequence(otherwise, context)?);
        self.walker.shell.join(end);
        Ok(output)
    }

    fn for_loop(&mut self, tokens: &[Token], context: &Context) -> Result<Text> {
        let unread = || "tenter cannot read this `for` of `cmd`".to_owned();
        let at = tokens.iter().position(|token| matches!(token, Token::Group(_))).ok_or_else(unread)?;
        let ([options @ .., Token::Word(variable), _in], [Token::Group(set), _do, body @ ..]) = tokens.split_at(at)
        else {
            return Err(unread());
        };
        let letter = variable.chars().last().ok_or_else(unread)?;
        let (context, mut output) = (self.walker.looping(context), Text::opaque());
        for value in self.loop_values(options, set, &context)? {
            self.counters.push((letter, value));
            let printed = self.sequence(body, &context);
            self.counters.pop();
            output.append(&printed?);
        }
        Ok(output)
    }

    fn loop_values(&mut self, options: &[Token], set: &[Token], context: &Context) -> Result<Vec<Text>> {
        let has = |option: &str| options.iter().any(|token| is_word(Some(token), option));
        let words = Vec::from_iter(
            set.iter().filter_map(|token| if let Token::Word(word) = token { Some(word.as_str()) } else { None }),
        );
        let unknown = |source: &Text| vec![Text::new(Kind::Unknown, "${line}").fed_by(source)];
        if has("/l") {
            return Ok(unknown(&Text::default()));
        }
        if has("/f") {
            let text = words.join(" ");
            let quotes_files =
                options.iter().any(|it| matches!(it, Token::Word(word) if word.to_lowercase().contains("usebackq")));
            let script = match text.strip_prefix(['\'', '`']) {
                Some(command) => command.trim_end_matches(['\'', '`']).to_owned(),
                None if text.starts_with('"') && !quotes_files => return Ok(unknown(&Text::default())),
                None => format!("type {text}"),
            };
            let printed = self.script(&script, context)?;
            return Ok(printed
                .lines()?
                .filter(|lines| printed.listing && !lines.is_empty())
                .unwrap_or_else(|| unknown(&printed)));
        }
        // The folder that `/r` starts in is the one word that is no option.
        let root = options.iter().find_map(|token| match token {
            Token::Word(word) if !word.starts_with('/') => Some(format!("{word}/")),
            _ => None,
        });
        let mut values = Vec::new();
        for word in words.iter().flat_map(|word| word.split([',', ';'])).filter(|word| !word.is_empty()) {
            let word = self.word(&format!("{}{word}", root.as_deref().unwrap_or_default()), context)?;
            let path = self.walker.windows_path(&word, true);
            values.push(if has("/r") { Text::from(&at_any_depth(&path.word())) } else { path });
        }
        Ok(values)
    }
}
