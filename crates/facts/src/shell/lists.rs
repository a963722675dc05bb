//! Sequences, `&&` and `||`, and pipelines: which state each command starts from, and which decide the outcome.
//!
//! An ordinary command is taken to succeed, so that the directory after `mkdir x && cd x` is known. A condition, such
//! as `[ -d x ]`, may go either way.

use brush_parser::ast::{self, AndOr, CompoundCommand, SeparatorOperator};

use super::Result;
use super::simple;
use super::state::Shell;
use super::syntax::{Role, Script, Word};
use super::text::Text;
use super::walker::{Context, Walker};

/// Programs that are run to ask a question.
const CONDITIONS: [&str; 9] = ["[", "test", "false", "grep", "cmp", "which", "command", "type", "hash"];

impl Walker<'_> {
    pub fn sequence(&mut self, lists: &[ast::CompoundList], context: &Context) -> Result<Text> {
        let mut output = Text::default();
        let mut items = lists.iter().flat_map(|list| &list.0).peekable();
        while let Some(ast::CompoundListItem(chain, separator)) = items.next() {
            let printed = if matches!(separator, SeparatorOperator::Async) {
                self.subshell(|walker| walker.chain(chain, &context.undecided()))?
            } else if items.peek().is_none() {
                self.chain(chain, context)?
            } else {
                let errexit = self.shell.errexit && !context.tested && trips_errexit(chain);
                let gives_up = matches!(chain.additional.last(), Some(AndOr::Or(last)) if fails(last, &context.script));
                let mut context = context.clone();
                context.decides = context.exit_decides && (errexit || gives_up);
                self.chain(chain, &context)?
            };
            self.budget.spend(printed.size())?;
            output.append(&printed);
        }
        Ok(output)
    }

    fn chain(&mut self, chain: &ast::AndOrList, context: &Context) -> Result<Text> {
        if chain.additional.is_empty() {
            return self.pipeline(&chain.first, context);
        }
        let recovers = |link: &AndOr| matches!(link, AndOr::Or(fallback) if !fails(fallback, &context.script));
        // Up to here, a failure is made good by what comes after `||`.
        let last_recovery = chain.additional.iter().rposition(recovers).map(|index| index + 1);
        let links = chain.additional.iter().map(|link| match link {
            AndOr::And(pipeline) => (false, pipeline),
            AndOr::Or(pipeline) => (true, pipeline),
        });
        let mut output = Text::default();
        let mut before_last = self.shell.clone();
        let mut cut_short: Option<Shell> = None;
        for (index, (is_fallback, pipeline)) in [(false, &chain.first)].into_iter().chain(links).enumerate() {
            let may_not_matter = is_fallback || last_recovery.is_some_and(|recovery| index <= recovery);
            let mut link = if may_not_matter { context.undecided() } else { context.clone() };
            link.exit_decides &= index == 0 || link.decides;
            link.tested |= index < chain.additional.len();
            if is_fallback {
                let printed = self.fallback(pipeline, before_last.clone(), &mut cut_short, &link)?;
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
            if index > 0 && self.shell.exits.certain {
                // What follows `a && exit` is written for when `a` fails.
                self.shell.join(before_last.clone());
            }
            if matches!(chain.additional.get(index), Some(AndOr::And(_))) && is_condition(pipeline, &context.script) {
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
        pipeline: &ast::Pipeline,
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
        if fails(pipeline, &context.script) {
            *cut_short = None;
        } else if failed.same_values(&start) {
            self.shell.exits.possible |= failed.exits.possible;
            self.shell.exits.returned |= failed.exits.returned;
        } else {
            self.shell.join(failed);
        }
        Ok(printed)
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, context: &Context) -> Result<Text> {
        let may_be_skipped = self.shell.exits.possible || self.shell.exits.returned || self.shell.exits.certain;
        let mut context = if pipeline.bang || may_be_skipped { context.undecided() } else { context.clone() };
        if pipeline.timed.is_some() {
            context = context.under("time");
        }
        if let [command] = &pipeline.seq[..] {
            return self.command(command, &context);
        }
        let mut output = Text::default();
        for (index, command) in pipeline.seq.iter().enumerate() {
            let mut stage = if index == 0 { context.clone() } else { context.reading(output) };
            stage.decides &= self.shell.pipefail || index + 1 == pipeline.seq.len();
            output = self.subshell(|walker| walker.command(command, &stage.in_own_shell()))?;
        }
        Ok(output)
    }
}

/// The words of the pipeline's last command, if that is a simple one.
pub fn last_words<'s>(pipeline: &ast::Pipeline, script: &'s Script) -> Vec<&'s Word> {
    let Some(ast::Command::Simple(command)) = pipeline.seq.last() else { return Vec::new() };
    let words = simple::words(command).filter_map(|word| script.word(word).ok());
    words.skip_while(|word| word.role == Role::Assignment).take(2).collect()
}

/// Under `set -e`, a failure before `&&` does not end the shell, and neither does a group that ends in one.
fn trips_errexit(chain: &ast::AndOrList) -> bool {
    chain.additional.is_empty()
        && !matches!(chain.first.seq[..], [ast::Command::Compound(CompoundCommand::BraceGroup(_), _)])
}

fn is_condition(pipeline: &ast::Pipeline, script: &Script) -> bool {
    let asks = |word: &&Word| word.role == Role::Test || word.bare().is_some_and(|name| CONDITIONS.contains(&name));
    pipeline.bang || last_words(pipeline, script).first().is_some_and(asks)
}

/// Whether a fallback ends the shell with a failure: `exit`, `exit 1` or `{ …; exit 1; }`.
fn fails(fallback: &ast::Pipeline, script: &Script) -> bool {
    let exits_with_failure = |pipeline: &ast::Pipeline, keeps_status: bool| match last_words(pipeline, script)[..] {
        _ if pipeline.seq.len() > 1 => false,
        [name] => name.bare() == Some("exit") && keeps_status,
        [name, status] => name.bare() == Some("exit") && status.bare().is_some_and(is_failure),
        _ => false,
    };
    match &fallback.seq[..] {
        [ast::Command::Compound(CompoundCommand::BraceGroup(group), _)] => group
            .list
            .0
            .last()
            .is_some_and(|last| last.0.additional.is_empty() && exits_with_failure(&last.0.first, false)),
        _ => exits_with_failure(fallback, true),
    }
}

pub fn is_failure(status: &str) -> bool {
    status.parse::<u8>().is_ok_and(|status| status != 0)
}
