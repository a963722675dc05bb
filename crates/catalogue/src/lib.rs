//! The programs that tenter knows, and the one parser of their arguments. The files in `programs/` hold the knowledge,
//! in the form that `README.md` describes.
//!
//! This crate is a part of tenter, and promises no stable API.

mod effects;
mod parse;
mod parsed;
mod program;

pub use effects::{Effect, EffectSet};
pub use parse::{parse, parse_exactly};
pub use parsed::{Given, Operand, Parsed, Span};
pub use program::{
    Case, Command, Hosts, Operands, OptionSpec, Place, Program, Proof, Proven, Role, Syntax, Takes, Value, Wrapper,
};

include!(concat!(env!("OUT_DIR"), "/programs.rs"));

const MAX_NAME_BYTES: usize = 255;

/// A program's name without its folder.
pub fn file_name(named: &str) -> &str {
    let name = named.rsplit(['/', '\\']).next().unwrap_or_default();
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// The same in lower case and without `.exe` or `.cmd`, which make no difference on macOS and Windows.
pub fn plain_name(named: &str) -> String {
    let mut name = file_name(named).to_ascii_lowercase();
    name.truncate(name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(&name).len());
    name
}

/// The program of this plain name, and the name that the catalogue gives it.
pub fn find(name: &str) -> Option<(&'static Program, &str)> {
    let look_up = |name: &str| NAMES.binary_search_by_key(&name, |(known, ..)| known).ok().map(|index| NAMES[index]);
    if let Some((_, canonical, program)) = look_up(name) {
        return Some((program, canonical));
    }
    let (_, canonical, program) =
        look_up(name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))?;
    program.versioned.then_some((program, canonical))
}

/// The cmdlet that PowerShell knows by this name or alias, which is in lower case, and the cmdlet's own name.
pub fn find_cmdlet(name: &str) -> Option<(&'static Program, &'static str)> {
    let (_, own, program) = CMDLETS[CMDLETS.binary_search_by_key(&name, |(known, ..)| known).ok()?];
    Some((program, own))
}

/// Every name and alias of every cmdlet, sorted.
pub fn cmdlet_names() -> impl Iterator<Item = &'static str> {
    CMDLETS.iter().map(|(name, ..)| *name)
}

/// Every name of every program, sorted.
pub fn programs() -> impl Iterator<Item = (&'static str, &'static Program)> {
    NAMES.iter().map(|(name, _, program)| (*name, *program))
}

/// `catalogue.global-options` of the WIT.
pub fn global_options(command: &[impl AsRef<str>]) -> Vec<&'static str> {
    let Some((name, subcommands)) = command.split_first() else { return Vec::new() };
    let Some((program, _)) = find(&plain_name(name.as_ref())) else { return Vec::new() };
    let mut level = Some(&program.root);
    let mut inherited = Vec::new();
    for name in subcommands {
        let Some(current) = level else { break };
        if !current.options_come_first {
            inherited.extend(current.global_options());
        }
        level = current.subcommand(name.as_ref());
    }
    inherited.extend(level.into_iter().flat_map(Command::global_options));
    if program.toolchain && subcommands.is_empty() {
        inherited.push("+");
    }
    inherited
}
