//! `tenter man`: one page for all commands. Their part comes from the definitions that `--help` shows.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, Command};
use roff::{Inline, Roff, bold, italic, line_break, roman};

use super::output;
use tenter_core::text;

pub fn main(cli: Command) -> Result<ExitCode> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let mut reference = Roff::new();
    reference.control("SH", ["OPTIONS"]).text([roman("Every command takes these, but for --version.")]);
    cli.get_arguments().for_each(|argument| describe_argument(&mut reference, argument));
    reference.control("SH", ["COMMANDS"]);
    describe_subcommands(&mut reference, &mut cli);

    let page = include_str!("page.roff").replace("@VERSION@", env!("CARGO_PKG_VERSION"));
    // Not every formatter reads UTF-8.
    output::print_raw(page.replace("@REFERENCE@\n", &reference.render().replace('…', r"\&...")).trim_end());
    output::exit(true)
}

fn describe_subcommands(page: &mut Roff, parent: &mut Command) {
    for command in parent.get_subcommands_mut().filter(|command| !command.is_hide_set()) {
        let usage = command.render_usage().to_string();
        page.control("SS", command.get_bin_name());
        for form in usage.trim_start_matches("Usage:").lines() {
            page.text([bold(form.trim())]).control("PP", []);
        }
        let about = command.get_long_about().or(command.get_about());
        page.text(about.map(|about| roman(format!("{about}."))).as_slice());
        let is_own =
            |argument: &&Arg| !argument.is_global_set() && !argument.is_hide_set() && argument.get_id() != "help";
        command.get_arguments().filter(is_own).for_each(|argument| describe_argument(page, argument));
        if let Some(after) = command.get_after_long_help().or(command.get_after_help()) {
            page.control("PP", []).text([roman(after.to_string())]);
        }
        describe_subcommands(page, command);
    }
}

fn describe_argument(page: &mut Roff, argument: &Arg) {
    let mut lines = Vec::from_iter(argument.get_long_help().or(argument.get_help()).map(ToString::to_string));
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        if !values.is_empty() {
            lines.push(format!("One of: {}", text::joined(values.iter().map(|value| value.get_name()), ", ")));
        }
        lines.extend(values.iter().filter_map(|value| Some(format!("{}: {}", value.get_name(), value.get_help()?))));
        lines.extend(argument.get_default_values().iter().map(|value| format!("Default: {}", value.display())));
    }
    page.control("TP", []).text(heading(argument));
    for (index, line) in lines.into_iter().enumerate() {
        page.text(if index == 0 { vec![roman(line)] } else { vec![line_break(), roman(line)] });
    }
}

/// Such as `-n, --limit COUNT`.
fn heading(argument: &Arg) -> Vec<Inline> {
    let short = argument.get_short().map(|short| format!("-{short}"));
    let flags = text::joined(short.into_iter().chain(argument.get_long().map(|long| format!("--{long}"))), ", ");
    let value = if argument.get_action().takes_values() { argument.get_value_names() } else { None };
    match value.map(|names| italic(text::joined(names, " "))) {
        Some(value) if argument.is_positional() => vec![value],
        Some(value) => vec![bold(flags), roman(" "), value],
        None => vec![bold(flags)],
    }
}
