//! Clients of a database that is one file. Only a change to that file is known.

use super::Effects;
use crate::Access::Write;
use crate::Invocation;

const CHANGES: [&str; 10] =
    ["insert", "update", "delete", "replace", "create", "alter", "drop", "truncate", ".import", ".restore"];

pub fn file_client(call: &Invocation, stdin: Option<&str>) -> Effects {
    let commands = call.values("-cmd");
    let given = call.operands_from(1).iter().chain(&commands);
    if !given.map(|word| word.text.as_str()).chain(stdin).any(changes_data) {
        return Effects::none();
    }
    let is_file = |name: &str| !name.starts_with(":memory:") && !name.starts_with("file:");
    Effects::none().with(Write, call.operands.first().filter(|file| is_file(&file.text)))
}

fn changes_data(sql: &str) -> bool {
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines = outside_strings.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    let code = lines.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    code.split(';').filter_map(|statement| statement.split_whitespace().next()).any(|verb| CHANGES.contains(&verb))
}
