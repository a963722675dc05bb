//! Which commands the shell prints, with their variables filled in, before it runs them.

use common::words::listed;
use tenter_sdk::prelude::*;

use crate::written::{Piece, Written, words};

const SHELLS: &str = "sh bash zsh dash ksh";

#[derive(Clone, Copy, PartialEq)]
pub enum Traced {
    No,
    /// After `set -x`.
    BySet,
    /// Under `bash -x`.
    ByShell,
}

pub fn of_commands(commands: &[Command], written: &Written) -> Vec<Traced> {
    let starts_tracing_shell = |piece: &Piece| {
        switch(words(piece.text).skip_while(|word| !listed(SHELLS, path::file_name(word))).skip(1)) == Some(true)
    };
    let has_tracing_shell = written.pieces.iter().any(starts_tracing_shell);
    let (mut traced, mut by_set) = (Vec::new(), None);
    for command in commands {
        traced.push(match by_set {
            Some(true) => Traced::BySet,
            None if has_tracing_shell && command.wrappers.iter().any(|it| listed(SHELLS, it)) => Traced::ByShell,
            _ => Traced::No,
        });
        if command.program() == "set" {
            by_set = switch(command.argv[1..].iter().map(|word| &*word.text)).or(by_set);
        }
    }
    traced
}

/// Whether a shell's options switch tracing on or off.
fn switch<'w>(words: impl Iterator<Item = &'w str>) -> Option<bool> {
    let (mut is_on, mut last_sign) = (None, true);
    for word in words.take_while(|word| word.starts_with(['-', '+']) || listed("xtrace pipefail errexit nounset", word))
    {
        if word.starts_with(['-', '+']) {
            last_sign = word.starts_with('-');
        }
        if word == "xtrace" || (word.contains('x') && !word.starts_with("--") && word != "errexit") {
            is_on = Some(last_sign);
        }
    }
    is_on
}
