//! Redirections: the files that they open, and what they put on standard input.

use std::sync::Arc;

use super::Result;
use super::syntax::{Operator, Part, Redirect, Target};
use super::text::Text;
use super::walker::{Context, Walker};
use crate::{Access, FileUse, Writing};

#[derive(Default)]
struct Redirections {
    stdin: Option<Text>,
    /// Indexes among the touches.
    touches: Vec<usize>,
    /// Standard output goes elsewhere: to these touches, or to another descriptor.
    stdout: Option<Vec<usize>>,
}

impl Walker<'_> {
    pub fn redirected(
        &mut self,
        redirects: &[Redirect],
        context: &Context,
        walk: impl FnOnce(&mut Self, &Context) -> Result<Text>,
    ) -> Result<Text> {
        self.check_redirects(redirects);
        let mut open = Redirections::default();
        for redirect in redirects {
            self.redirect(redirect, &mut open, context)?;
        }
        let first = self.next_index();
        let output = match open.stdin.take() {
            Some(stdin) => walk(self, &context.reading(stdin))?,
            None => walk(self, context)?,
        };
        self.close(open, first, output, context)
    }

    /// Gives the touches to a command from `first` on, and returns the output that was not sent elsewhere.
    fn close(&mut self, open: Redirections, first: u32, output: Text, context: &Context) -> Result<Text> {
        if !open.touches.is_empty() && self.next_index() == first {
            // A redirection with no command does what it would do for `:`.
            self.list(&[Text::literal(":")], context)?;
        }
        let printer = output.from.iter().copied().find(|index| *index >= first).unwrap_or(first);
        for index in open.touches {
            let touch = &mut self.facts.touches[index];
            touch.command = Some(if touch.access == Access::Read { first } else { printer });
        }
        let Some(files) = open.stdout else { return Ok(output) };
        let new_text = output.content().map(Arc::<str>::from);
        for index in files {
            self.facts.touches[index].new_text.clone_from(&new_text);
        }
        Ok(Text::default().fed_by(&output))
    }

    fn redirect(&mut self, redirect: &Redirect, open: &mut Redirections, context: &Context) -> Result<()> {
        let parts = match &redirect.target {
            Target::File(operator, name) => return self.open_file(redirect.descriptor, *operator, name, open, context),
            Target::HereString(parts) => parts,
            Target::HereDocument(body) => body.get_or_init(Vec::new),
        };
        let text = self.text(parts, context)?;
        if redirect.descriptor.unwrap_or(0) == 0 {
            open.stdin = Some(text);
        }
        Ok(())
    }

    fn open_file(
        &mut self,
        descriptor: Option<u32>,
        operator: Operator,
        target: &[Part],
        open: &mut Redirections,
        context: &Context,
    ) -> Result<()> {
        let names = self.fields(target, context)?;
        let is_descriptor = |name: &Text| name.head().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let (default_descriptor, accesses): (_, &[Access]) = match operator {
            Operator::Read => (0, &[Access::Read]),
            Operator::ReadAndWrite => (0, &[Access::Read, Access::Write]),
            Operator::DuplicateInput => (0, &[]),
            Operator::DuplicateOutput if names.iter().all(is_descriptor) => (1, &[]),
            Operator::Write | Operator::Append | Operator::DuplicateOutput => (1, &[Access::Write]),
        };
        let writing = match operator {
            Operator::Write | Operator::DuplicateOutput => Writing::Replaces,
            Operator::Append => Writing::Appends,
            _ => Writing::Edits,
        };
        let first = self.facts.touches.len();
        for name in &names {
            for access in accesses {
                self.touch(&FileUse { writing, ..FileUse::new(*access, name.word()) }, None, context)?;
            }
        }
        let touches = first..self.facts.touches.len();
        open.touches.extend(touches.clone());
        match descriptor.unwrap_or(default_descriptor) {
            0 => open.stdin = Some(names.first().map_or_else(Text::opaque, |name| self.contents(name, context))),
            // Zsh writes to every file that is named, and bash to the last.
            1 if self.is_zsh() => open.stdout.get_or_insert_default().extend(touches),
            1 => {
                self.note_difference(|_| open.stdout.as_ref().is_some_and(|earlier| !earlier.is_empty()));
                open.stdout = Some(touches.collect());
            }
            _ => {}
        }
        Ok(())
    }

    /// What reading a file gives. That is known only for standard input and a process substitution.
    pub fn read(&self, file: &Text, context: &Context) -> Text {
        match file.known() {
            Some("-" | "/dev/stdin" | "/dev/fd/0") => Text::clone(&context.stdin),
            _ => self.pipe(&file.word()).cloned().unwrap_or_else(Text::opaque),
        }
    }
}
