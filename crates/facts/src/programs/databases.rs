//! Clients of a database that is one file. Only a change to that file is known.

use super::Effects;
use super::args::Args;
use crate::Access::Write;
use crate::{Word, among};

const VALUED: &str = "-c -s -cmd -init -separator -newline -nullvalue -vfs";
const CHANGES: &str = "insert update delete replace create alter drop truncate .import .restore";

pub fn file_client(words: &[Word], stdin: Option<&str>) -> Effects {
    let args = Args::whole_words(words, VALUED);
    let given = args.operands_from(1).iter().chain(args.values("-c -s -cmd"));
    let changes = given.map(|word| word.text.as_str()).chain(stdin).any(changes_data);
    let file =
        args.operands.first().filter(|file| !file.text.starts_with(":memory:") && !file.text.starts_with("file:"));
    Effects::default().with(Write, file.filter(|_| changes && !args.has("-readonly --readonly")))
}

fn changes_data(sql: &str) -> bool {
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines = outside_strings.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    let code = lines.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
    code.split(';').filter_map(|statement| statement.split_whitespace().next()).any(|verb| among(CHANGES, verb))
}
