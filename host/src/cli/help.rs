//! The top of `--help`, with the commands grouped by who uses them. clap lists subcommands under one heading.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Commands for getting set up", &["install", "init", "add", "import", "trust", "doctor", "uninstall"]),
    (
        "Commands for everyday work",
        &["check", "approve", "undo", "override", "pause", "resume", "list", "remove", "run", "state"],
    ),
    ("Commands for authors of guests", &["new", "build", "test", "inspect", "push"]),
    ("Commands for teams and administrators", &["fetch", "log", "replay"]),
    ("Commands for agents, shells and editors", &["hook", "completions", "man", "schema"]),
];

pub fn grouped(cli: Command) -> Command {
    let (header, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let mut listing = String::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(listing, "{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(listing, "  {literal}{:12}{literal:#} {about}", command.get_name());
        }
        listing.push('\n');
    }
    cli.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{header}Options:{header:#}\n{{options}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn each_command_is_in_one_group() {
        let cli = super::grouped(crate::cli::Cli::command());
        let mut shown = Vec::from_iter(cli.get_subcommands().filter(|it| !it.is_hide_set()).map(|it| it.get_name()));
        let mut grouped = super::GROUPS.map(|(_, names)| names).concat();
        shown.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, shown);
    }
}
