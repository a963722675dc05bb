//! Follows a tool's command, which bash or zsh may run. Nothing in the environment has a say in that.

use super::super::Result;
use super::super::syntax::{self, Dialect, Error, List};
use super::super::text::Text;
use super::super::walker::Walker;
use super::merge::merge;
use crate::{Facts, Scene};

/// One walk through a tool's command.
#[derive(Default)]
pub struct Reading {
    /// What the person's login shell is taken to be.
    pub login: Dialect,
    /// Zsh would do something else, so it takes a second walk.
    pub differs: bool,
    /// Bash would stop at a syntax error that is none to zsh.
    pub needs_zsh: bool,
}

pub fn of_either_shell(
    scene: Scene<'_>,
    input_bytes: usize,
    walk: impl Fn(&mut Walker<'_>) -> Result<Text>,
) -> Result<Facts> {
    let read = |login, needs_zsh| -> Result<(Reading, Facts)> {
        let mut walker = Walker::new(scene, input_bytes);
        walker.reading = Reading { login, differs: false, needs_zsh };
        walker.shell.dialect = login;
        walk(&mut walker)?;
        walker.run_traps(0)?;
        Ok((std::mem::take(&mut walker.reading), walker.finish()?))
    };
    let (reading, of_bash) = read(Dialect::Either, false)?;
    if !reading.differs && !reading.needs_zsh {
        return Ok(of_bash);
    }
    let (_, of_zsh) = read(Dialect::Zsh, reading.needs_zsh)?;
    if reading.needs_zsh {
        return Ok(merge(of_zsh, of_bash));
    }
    let final_cwd = of_bash.final_cwd.clone().filter(|_| of_bash.final_cwd == of_zsh.final_cwd);
    Ok(Facts { final_cwd, ..merge(of_bash, of_zsh) })
}

impl Walker<'_> {
    /// The commands that the current shell would run. A syntax error counts only if no shell that may run it can go on.
    pub fn parse(&mut self, source: &Text) -> Result<List> {
        let dialect = self.shell.dialect;
        let parsed = syntax::parse(source, dialect, self.depth, &mut self.budget);
        let cause = match parsed.error {
            None => return Ok(parsed.script),
            Some(Error::Limit(cause)) => return Err(cause),
            Some(syntax_error) => String::from(syntax_error),
        };
        if dialect == Dialect::Either {
            let by_zsh = syntax::parse(source, Dialect::Zsh, self.depth, &mut self.budget);
            if by_zsh.error.is_none() && !by_zsh.has_slip {
                self.reading.needs_zsh = true;
                // Bash runs each line as soon as it has read it.
                return Ok(parsed.script.into_iter().take(parsed.on_whole_lines).collect());
            }
        } else if dialect == Dialect::Zsh && self.reading.login == Dialect::Zsh && !self.reading.needs_zsh {
            // The text is right for bash, so it is no mistake.
            return Ok(parsed.script);
        }
        Err(cause)
    }

    /// Notes that zsh would do something else here, if `differs` says so and it may be zsh that runs this.
    pub fn note_difference(&mut self, differs: impl FnOnce(&Self) -> bool) {
        if self.shell.dialect == Dialect::Either && !self.reading.differs {
            self.reading.differs = differs(self);
        }
    }
}
