//! The facts of a call with some of its parts left out, so that a guest can judge the rest.

use std::collections::BTreeSet;

use crate::{Command, Facts, Invocation, Word};

/// Indexes among a call's commands and touches.
#[derive(Debug, Default)]
pub struct Parts {
    pub commands: BTreeSet<u32>,
    pub touches: BTreeSet<usize>,
}

impl Parts {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.touches.is_empty()
    }
}

impl Facts {
    /// A command that is left out keeps its index, and does nothing.
    pub fn without(&self, parts: &Parts) -> Self {
        let mut rest = self.clone();
        let is_kept = |command: Option<u32>| command.is_none_or(|index| !parts.commands.contains(&index));
        let touches = self.touches.iter().enumerate().filter(|(index, _)| !parts.touches.contains(index));
        rest.touches = touches.map(|(_, touch)| touch).filter(|touch| is_kept(touch.command)).cloned().collect();
        rest.remote_touches.retain(|touch| is_kept(touch.command));
        rest.launchers.retain(|call| is_kept(Some(call.command)));
        rest.invocations.retain(|call| is_kept(Some(call.command)));
        for &command in &parts.commands {
            let nothing = Word::literal(":");
            rest.invocations.push(Invocation { command, ..Invocation::new(&nothing, &[]) });
            let Command { argv, wrappers, env, stdin, .. } = &mut rest.commands[command as usize];
            (*argv, *wrappers, *env, *stdin) = (vec![nothing], Vec::new(), Vec::new(), None);
        }
        rest.invocations.sort_by_key(|call| call.command);
        rest
    }
}
