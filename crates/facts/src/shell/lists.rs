//! Sequences, `&&` and `||`, and pipelines: which state each command starts from, and which decide the outcome.
//!
//! An ordinary command is taken to succeed, so that the directory after `mkdir x && cd x` is known. A condition, such
//! as `[ -d x ]`, may go either way.

use super::Result;
use super::state::Shell;
use super::syntax::{Chain, Command, Compound, Form, Link, Pipeline, Word};
use super::text::{Kind, Text};
use super::walker::{Context, Walker};

/// Programs that are run to ask a question.
const CONDITIONS: [&str; 9] = ["[", "test", "false", "grep", "cmp", "which", "command", "type", "hash"];

impl Walker<'_> {
    pub fn sequence(&mut self, list: &[Chain], context: &Context) -> Result<Text> {
        let mut output = Text::default();
        for (index, chain) in list.iter().enumerate() {
            let printed = if chain.background {
                self.subshell(|walker| walker.chain(chain, &in_background(context)))?
            } else if index + 1 == list.len() {
                self.chain(chain, context)?
            } else {
                let errexit = self.shell.errexit && !context.tested && trips_errexit(chain);
                let gives_up = matches!(chain.links.last(), Some(Link::Or(last)) if fails(last));
                let mut context = context.clone();
                context.decides = context.exit_decides && (errexit || gives_up);
                self.chain(chain, &context)?
            };
            self.budget.spend(printed.size())?;
            output.append(&printed);
        }
        Ok(output)
    }

    fn chain(&mut self, chain: &Chain, context: &Context) -> Result<Text> {
        if chain.links.is_empty() {
            return self.pipeline(&chain.first, context);
        }
        let recovers = |link: &Link| matches!(link, Link::Or(fallback) if !fails(fallback));
        // Up to here, a failure is made good by what comes after `||`.
        let last_recovery = chain.links.iter().rposition(recovers).map(|index| index + 1);
        let mut output = Text::default();
        let mut before_last = self.shell.clone();
        let mut cut_short: Option<Shell> = None;
        let mut file_test = None;
        for (index, pipeline) in chain.pipelines().enumerate() {
            let is_fallback = index > 0 && matches!(chain.links[index - 1], Link::Or(_));
            let may_not_matter = is_fallback || last_recovery.is_some_and(|recovery| index <= recovery);
            let mut link = context.undecided_if(may_not_matter);
            link.exit_decides &= index == 0 || link.decides;
            link.tested |= index < chain.links.len();
            let (first, test) = (self.facts.touches.len(), file_test.take());
            if is_fallback {
                let printed = self.fallback(pipeline, before_last.clone(), &mut cut_short, &link)?;
                self.spare_if_present(test.as_ref().filter(|_| index == 1), false, first);
                // After known output, the fallback is taken not to run.
                if output.partial {
                    output.append(&printed)
                } else {
                    output.add_sources(&printed)
                }
                continue;
            }
            before_last = self.shell.clone();
            output.append(&self.pipeline(pipeline, &link)?);
            self.spare_if_present(test.as_ref(), true, first);
            file_test = self.file_test(pipeline);
            if index > 0 && self.shell.exits.certain {
                // What follows `a && exit` is written for when `a` fails.
                self.shell.join(before_last.clone());
            }
            if matches!(chain.links.get(index), Some(Link::And(_))) && is_condition(pipeline) {
                output.partial = true;
                cut_short.get_or_insert_with(|| self.shell.clone()).join(self.shell.clone());
            }
        }
        if let Some(shell) = cut_short {
            self.shell.join(shell);
        }
        Ok(output)
    }

    /// Follows what comes after `||`, from the state before the command that failed.
    fn fallback(
        &mut self,
        pipeline: &Pipeline,
        mut start: Shell,
        cut_short: &mut Option<Shell>,
        context: &Context,
    ) -> Result<Text> {
        if let Some(shell) = cut_short {
            start.join(shell.clone());
        }
        let succeeded = std::mem::replace(&mut self.shell, start.clone());
        let printed = self.pipeline(pipeline, context)?;
        let failed = std::mem::replace(&mut self.shell, succeeded);
        if fails(pipeline) {
            *cut_short = None;
        } else if failed.same_values(&start) {
            self.shell.exits.possible |= failed.exits.possible;
            self.shell.exits.returned |= failed.exits.returned;
        } else {
            self.shell.join(failed);
        }
        Ok(printed)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, context: &Context) -> Result<Text> {
        let may_be_skipped = self.shell.exits.possible || self.shell.exits.returned || self.shell.exits.certain;
        let mut context = context.undecided_if(pipeline.negated || may_be_skipped);
        if pipeline.timed {
            context = context.under("time");
        }
        if let [command] = &pipeline.commands[..] {
            let first = self.facts.touches.len();
            let output = self.command(command, &context)?;
            if self.facts.touches.len() > first {
                self.note_exact_text(command, None, first, &context);
            }
            return Ok(output);
        }
        let (mut output, mut exact) = (Text::default(), None);
        for (index, command) in pipeline.commands.iter().enumerate() {
            let mut stage = if index == 0 { context.clone() } else { context.reading(output) };
            let is_last = index + 1 == pipeline.commands.len();
            stage.decides &= self.shell.pipefail || is_last;
            let first = self.facts.touches.len();
            output = self.stage(command, is_last, &stage.in_own_shell())?;
            exact = self.note_exact_text(command, exact, first, &context);
        }
        Ok(output)
    }

    /// Zsh runs a pipeline's last command in the shell itself, and pipes on what an earlier one sends to a file.
    fn stage(&mut self, command: &Command, is_last: bool, context: &Context) -> Result<Text> {
        if is_last && self.is_zsh() {
            return self.command(command, context);
        }
        let (before, first) = (self.shell.clone(), self.facts.touches.len());
        let mut output = self.subshell(|walker| {
            let output = walker.command(command, context)?;
            walker.note_difference(|walker| is_last && !walker.shell.keeps(&before));
            Ok(output)
        })?;
        let sent = self.facts.touches[first..].last().and_then(|touch| touch.new_text.clone());
        if let Some(sent) = sent.filter(|_| !is_last && output.known() == Some("")) {
            self.note_difference(|_| true);
            output.push(Kind::Literal, if self.is_zsh() { &sent } else { "" });
        }
        Ok(output)
    }
}

/// The context of a job that the shell does not wait for.
pub fn in_background(context: &Context) -> Context {
    let mut job = context.undecided();
    job.multiplies |= context.spins;
    job
}

/// The name of the pipeline's last command, if that is a simple one.
pub fn last_name(pipeline: &Pipeline) -> Option<&str> {
    match pipeline.commands.last()? {
        Command::Simple(simple) => simple.name(),
        _ => None,
    }
}

/// Under `set -e`, a failure before `&&` does not end the shell, and neither does a group that ends in one.
fn trips_errexit(chain: &Chain) -> bool {
    chain.links.is_empty() && group(&chain.first).is_none()
}

/// The commands in the braces, if the pipeline is only `{ …; }`.
fn group(pipeline: &Pipeline) -> Option<&[Chain]> {
    match &pipeline.commands[..] {
        [Command::Compound(Compound { form: Form::Group(list), .. })] => Some(list),
        _ => None,
    }
}

fn is_condition(pipeline: &Pipeline) -> bool {
    pipeline.negated
        || matches!(pipeline.commands.last(), Some(Command::Compound(Compound { form: Form::Test(_), .. })))
        || last_name(pipeline).is_some_and(|name| CONDITIONS.contains(&name))
}

/// Whether a fallback ends the shell with a failure: `exit`, `exit 1` or `{ …; exit 1; }`.
fn fails(fallback: &Pipeline) -> bool {
    match group(fallback) {
        Some([.., last]) => last.links.is_empty() && exits_with_failure(&last.first, false),
        _ => exits_with_failure(fallback, true),
    }
}

/// An `exit` with no status passes on that of the command before it, and `has_failed` tells whether that failed.
fn exits_with_failure(pipeline: &Pipeline, has_failed: bool) -> bool {
    let [Command::Simple(simple)] = &pipeline.commands[..] else { return false };
    let is_failing = |status: &Word| status.bare().is_some_and(is_failure);
    simple.name() == Some("exit") && simple.words.get(1).map_or(has_failed, is_failing)
}

pub fn is_failure(status: &str) -> bool {
    status.parse::<u8>().is_ok_and(|status| status != 0)
}
