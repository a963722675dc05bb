//! Follows a secret from the command that prints it to where it ends up.

use common::words::listed;
use tenter_sdk::prelude::*;

use crate::expansions::shown_variables;
use crate::files::SecretFiles;
use crate::tracing::{self, Traced};
use crate::written::{Piece, Written};
use crate::{filters, patterns};

/// These print what they read, or a part of it.
const FILTERS: &str = "cat tac head tail less more bat nl sort uniq cut tr sed awk perl column fold rev paste strings \
                       xxd od hexdump base64 base32 jq yq json.tool tee diff comm dd grep egrep fgrep ugrep rg ag \
                       findstr select-* *-object format-* out-string out-host convert*-json convert*-csv *-stringdata";
/// These put what they read in a file, and print nothing.
const WRITERS: &str = "set-content add-content out-file export-*";
/// These print their arguments.
pub const PRINTERS: &str = "echo printf print";
/// These send what they read to another machine.
const SENDERS: &str = "curl wget http nc ncat socat mail sendmail";
/// These put what they are given into variables.
const LOADERS: &str = "source . eval export";
/// A secret that goes through more commands than this counts as shown.
const MAX_STEPS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Secret {
    /// All of a secret file. Only programs that are known not to show it may have it.
    File,
    /// All of a `.env` file.
    EnvFile,
    /// Lines that a search has picked from one, or the environment after one was loaded.
    Settings,
    /// The environment, of which most is no secret.
    Environment,
    /// A credential, which any program may use.
    Value,
}

pub struct Flow<'a> {
    pub commands: &'a [Command],
    pub calls: &'a [Invocation],
    pub touches: Vec<&'a Touch>,
    pub written: Written<'a>,
    pub event: &'a Event,
    pub files: &'a SecretFiles,
    /// One for each command.
    pub traced: Vec<Traced>,
    /// For each command, those that get its output.
    takers: Vec<Vec<usize>>,
}

impl<'a> Flow<'a> {
    pub fn new(event: &'a Event, text: &'a str, files: &'a SecretFiles) -> Result<Self> {
        let touches = Vec::from_iter(event.touches()?.iter().chain(event.remote_touches()?));
        let commands = event.commands()?;
        let written = Written::new(text);
        let mut takers = vec![Vec::new(); commands.len()];
        for (index, command) in commands.iter().enumerate() {
            command.fed_by.iter().for_each(|source| takers[*source].push(index));
        }
        Ok(Self {
            commands,
            calls: event.invocations()?,
            touches,
            traced: tracing::of_commands(commands, &written),
            written,
            event,
            files,
            takers,
        })
    }

    /// Whether a secret that the command at this index prints is shown or sent away.
    pub fn exposes_output(&self, index: usize, secret: Secret) -> bool {
        self.follow(index, secret, &mut 0)
    }

    /// The same for a secret that the command reads.
    pub fn exposes_input(&self, index: usize, secret: Secret) -> bool {
        self.take(index, secret, true, &mut 0)
    }

    fn follow(&self, index: usize, secret: Secret, steps: &mut usize) -> bool {
        *steps += 1;
        let pieces = self.written.of(&self.commands[index]);
        let all = |test: fn(&Piece) -> bool| !pieces.is_empty() && pieces.iter().copied().all(test);
        if *steps > MAX_STEPS || (all(|piece| piece.captured) && self.traced[index] != Traced::No) {
            return true;
        }
        if all(|piece| piece.redirected && !piece.captured) {
            // Zsh sends the output down a pipe as well as to the file.
            let is_piped = |next: &usize| {
                *next == index + 1 && self.written.of(&self.commands[*next]).iter().any(|piece| piece.piped)
            };
            let next = self.takers[index].iter().copied().find(is_piped);
            return self.writes_in_sight(index, secret)
                || next.is_some_and(|next| self.take(next, secret, true, steps));
        }
        if self.takers[index].is_empty() {
            // A file in a variable can be printed in more ways than can be followed.
            return is_file(secret) || !all(|piece| piece.captured || piece.redirected);
        }
        self.takers[index].iter().any(|&taker| self.take(taker, secret, self.reads_input(taker), steps))
    }

    /// Whether the command exposes a secret that it reads, or else gets in its arguments.
    fn take(&self, index: usize, secret: Secret, reads_it: bool, steps: &mut usize) -> bool {
        let (command, Some(call)) = (&self.commands[index], self.event.invocation(index)) else { return true };
        let has_names = !matches!(secret, Secret::File | Secret::Value);
        let program = call.program.as_str();
        if listed(PRINTERS, program) {
            let shows = |word: &Word| {
                !word.literal && (word.text.contains(['(', '`']) || !shown_variables(&word.text).is_empty())
            };
            let has_it = command.wrappers.iter().any(|it| it == "xargs") || command.argv.iter().any(shows);
            return has_it && self.follow(index, secret, steps);
        }
        if self.loads(index) && (has_names || !is_file(secret) || listed("source .", program)) {
            return self.traced[index] != Traced::No;
        }
        if !reads_it {
            return is_file(secret) || (program == "curl" && call.has("--verbose"));
        }
        if filters::prints_nothing_of_it(call)
            || (secret != Secret::File && filters::prints_no_secret_value(call, command))
        {
            return false;
        }
        if listed(WRITERS, program) {
            return self.writes_in_sight(index, secret);
        }
        if !listed(FILTERS, program) && !call.is("git show") {
            return is_file(secret) || listed(SENDERS, program) || call.is("gh gist");
        }
        let secret = match (secret, patterns::of(call)) {
            (Secret::Environment, Some(patterns)) if patterns.iter().all(|it| patterns::avoids_secrets(it)) => {
                return false;
            }
            (Secret::EnvFile, Some(patterns)) if patterns.iter().all(|it| patterns::choices(it).is_some()) => {
                Secret::Settings
            }
            // After these, a line may no longer start with its name.
            (Secret::EnvFile, _) if !keeps_lines(call) => Secret::File,
            _ => secret,
        };
        (program == "tee" && self.writes_in_sight(index, secret)) || self.follow(index, secret, steps)
    }

    fn reads_input(&self, index: usize) -> bool {
        let command = &self.commands[index];
        let is_given = |piece: &Piece| piece.piped || piece.text.contains("<<<") || piece.text.contains("<(");
        command.argv.iter().all(|word| word.literal) || self.written.of(command).into_iter().any(is_given)
    }

    /// As in `source .env`, `export $(…)`, `env $(…) make`, or a loop that reads lines and exports them.
    pub fn loads(&self, index: usize) -> bool {
        let command = &self.commands[index];
        let later = || self.commands[index..].iter().map(Command::program);
        listed(LOADERS, command.program())
            || (!command.argv[0].literal && command.wrappers.last().is_some_and(|wrapper| wrapper == "env"))
            || (command.program() == "read"
                && later().any(|it| it == "export")
                && !later().any(|it| listed(PRINTERS, it)))
    }

    /// A secret file may be copied only to another. A single credential may go to any file.
    fn writes_in_sight(&self, index: usize, secret: Secret) -> bool {
        let mut writes = Vec::from_iter(self.touches.iter().filter(|touch| touch.access == Access::Write));
        // A group's redirection belongs to only one of its commands.
        if writes.iter().any(|touch| touch.command == Some(index)) {
            writes.retain(|touch| touch.command == Some(index));
        }
        writes.into_iter().filter(|touch| touch.as_named != "/dev/null").any(|touch| {
            let is_of_file = is_file(secret) || secret == Secret::Settings;
            touch.as_named.starts_with("/dev/") || (is_of_file && self.files.of_touch(touch).is_none())
        })
    }
}

fn is_file(secret: Secret) -> bool {
    matches!(secret, Secret::File | Secret::EnvFile)
}

fn keeps_lines(call: &Invocation) -> bool {
    let is_tidying = |script: &str| script.ends_with("/d") || script.contains("export") || script.contains("\\r");
    match call.program.as_str() {
        "sed" => call.operand_texts().chain(call.values("--expression")).any(is_tidying),
        "tr" => call.operands.len() == 1 || call.operand_texts().eq(["\\0", "\\n"]),
        program => {
            listed("cat tac head tail sort uniq nl tee git select-object sort-object out-string", program)
                || (patterns::is_search(call) && !call.has("--only-matching"))
        }
    }
}
