//! The catalogue's global options as a table for the TypeScript and Python helpers. They cannot ask the host, since
//! authors also run them outside the sandbox, in unit tests and at a guest's top level.

use std::collections::BTreeMap;

use tenter_catalogue::{Command, global_options};

use super::template::Files;

const ABOUT: [&str; 2] = [
    "Written by tenter from its catalogue. For a program and its subcommands: the options with a value that may stand",
    "right after them, and those that may stand after a further subcommand that has no row of its own.",
];

pub fn typescript() -> Files {
    let about = ABOUT.join("\n// ");
    let text = format!("// {about}\n\nexport const GLOBAL_OPTIONS: Record<string, [string, string]> = {};\n", table());
    Files::from([("tenter/global-options.ts".into(), text)])
}

pub fn python() -> Files {
    let about = ABOUT.join("\n# ");
    let text = format!("# {about}\n\nGLOBAL_OPTIONS: dict[str, list[str]] = {}\n", table());
    Files::from([("tenter/global_options.py".into(), text)])
}

/// As JSON, which both languages read. Each list is one text, with spaces between its options.
fn table() -> String {
    let mut rows = BTreeMap::new();
    for (name, program) in tenter_catalogue::programs() {
        add_rows(&mut rows, &[name], &program.root, "");
    }
    let lines =
        rows.iter().map(|(words, row)| format!("  {}: {},\n", serde_json::json!(words), serde_json::json!(row)));
    format!("{{\n{}}}", String::from_iter(lines))
}

/// A command that has only what it inherits needs no row.
fn add_rows(rows: &mut BTreeMap<String, [String; 2]>, words: &[&str], command: &Command, inherited: &str) {
    let own = global_options(words).join(" ");
    let passed_on = global_options(&[words, &["an unknown subcommand"]].concat()).join(" ");
    for subcommand in command.subcommands {
        for name in subcommand.names {
            add_rows(rows, &[words, &[name]].concat(), subcommand, &passed_on);
        }
    }
    if own != inherited || passed_on != inherited {
        rows.insert(words.join(" "), [own, passed_on]);
    }
}
