//! What database clients are told to do.

use super::environments::is_for_tests;
use super::{Case, as_found, inline, sql};
use crate::findings::quote;

const MYSQL_CLIENTS: [&str; 4] = ["mysql", "mariadb", "mycli", "mysqlsh"];

pub fn sql_on_server(case: &Case<'_>) -> Vec<String> {
    let is_mysql = MYSQL_CLIENTS.contains(&case.call().program.as_str());
    statements(case, texts(case), is_mysql)
}

/// Passes a database in memory, in a temp folder or among build artefacts.
pub fn sql_in_file(case: &Case<'_>) -> Vec<String> {
    let is_scratch = |file| file == ":memory:" || case.places.holds_disposable(&case.locate(file));
    if case.call().operand_texts().next().is_none_or(is_scratch) { Vec::new() } else { sql_on_server(case) }
}

pub fn sql_in_console(case: &Case<'_>) -> Vec<String> {
    if is_for_tests(case) { Vec::new() } else { sql_on_server(case) }
}

pub fn sql_in_code(case: &Case<'_>) -> Vec<String> {
    let run_as_sql = scripts(case).into_iter().flat_map(|script| inline::statements(&case.call().program, script));
    statements(case, run_as_sql.collect(), false)
}

pub fn wipe_in_code(case: &Case<'_>) -> Vec<String> {
    let program = &case.call().program;
    let wipes = scripts(case).into_iter().flat_map(|script| inline::wipes(program, script));
    wipes.map(|wipe| format!("{} in {program}", quote(wipe.trim_matches(['.', '('])))).collect()
}

pub fn redis(case: &Case<'_>) -> Vec<String> {
    let command = case.command();
    let lines = command.stdin.iter().flat_map(|input| input.lines()).filter_map(|line| line.split_whitespace().next());
    let deletes_a_listing = command.wrappers.iter().any(|wrapper| wrapper == "xargs");
    let wipes = |verb: &&str| match verb.to_ascii_lowercase().as_str() {
        "flushall" | "flushdb" => true,
        "del" | "unlink" => deletes_a_listing,
        _ => false,
    };
    case.call().operand_texts().take(1).chain(lines).filter(wipes).flat_map(|verb| case.named_by([verb])).collect()
}

pub fn outside_tests(case: &Case<'_>) -> Vec<String> {
    if is_for_tests(case) { Vec::new() } else { as_found(case) }
}

/// Those that break the rule that is being judged.
fn statements(case: &Case<'_>, texts: Vec<&str>, is_mysql: bool) -> Vec<String> {
    let losses = texts.into_iter().flat_map(|text| sql::losses(text, is_mysql)).filter(|(rule, _)| *rule == case.rule);
    losses.map(|(_, statement)| format!("{} through {}", quote(&statement), case.call().program)).collect()
}

fn scripts<'a>(case: &'a Case<'_>) -> Vec<&'a str> {
    if is_for_tests(case) { Vec::new() } else { texts(case) }
}

/// Whatever could be a statement. Clients differ in their options, but a host or a user name never reads as one.
fn texts<'a>(case: &'a Case<'_>) -> Vec<&'a str> {
    let (call, command) = (case.call(), case.command());
    let mut texts = Vec::from_iter(call.operand_texts().chain(command.stdin.as_deref()));
    for option in &call.options {
        texts.extend(option.value.as_ref().map(|value| value.text.as_str()));
        // A statement may be attached to a letter that the catalogue does not know.
        if option.spellings.is_empty() && !option.name.starts_with("--") {
            texts.extend(option.name.get(2..));
        }
    }
    // A statement that starts with a comment looks like an option.
    texts.extend(command.argv.iter().map(|word| word.text.as_str()).filter(|word| word.starts_with("-- ")));
    texts
}
