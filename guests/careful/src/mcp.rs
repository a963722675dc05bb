//! MCP tools that run destructive SQL, or whose name says that they destroy something.
//!
//! Harnesses join the server's name to the tool's in different ways, or leave it out, so only the words count.

use common::words::{each, listed};
use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::findings::quote;
use crate::judges::sql;
use crate::names;

/// A name that holds one of these is a database's tool.
const DATABASES: &str = "sql postgres pg maria database db supabase neon snowflake bigquery clickhouse redshift oracle \
    cockroach planetscale turso d1 duck databricks trino athena spanner prisma migration";
/// A tool with one of these may take SQL, or a question in plain words.
const RUNNERS: &str = "query exec run statement";
/// A tool with one of these words does not run the text that it is given.
const ONLY_READS: &str = "search docs documentation explain validate lint format parse translate generate";
const SQL_KEYS: &str = "*sql* query queries statement statements stmt ddl command script";
/// How a statement starts, where plain words are possible too.
const PLAINLY_SQL: &str = "*drop_table_* *drop_database_* *drop_schema_* *drop_column_* *delete_from_* truncate_* \
    update_*_set_*=*";

pub fn interests() -> [Interest; 3] {
    let any_tool = Interest::new().kind(["mcp"]);
    let takes_sql = any_tool.clone().tool(each(DATABASES).chain(each(RUNNERS)));
    [
        any_tool.tool(each(names::VERBS)),
        takes_sql.clone().input(["drop", "truncate", "delete"]),
        // With both words, so that reading `updated_at` wakes nobody.
        takes_sql.input(["update"]).input(["set"]),
    ]
}

/// Each rule that the call breaks, with the words that start the sentence about it.
pub fn losses(event: &Event) -> Vec<(&'static str, String)> {
    let tool = event.tool().unwrap_or_default();
    // Input that is nested too deeply to read still has a name to go by.
    let input = event.input::<Value>().ok().flatten().unwrap_or_default();
    if ["dry_run", "dryRun"].iter().any(|key| input[key] == true) {
        return Vec::new();
    }
    let through = |(rule, statement): (_, String)| (rule, format!("{} through {}", quote(&statement), quote(&tool)));
    let mut losses = Vec::from_iter(statements(&tool, &input).into_iter().map(through));
    losses.extend(rule_by_name(&tool, &input).map(|rule| (rule, quote(&tool))));
    losses
}

fn rule_by_name(tool: &str, input: &Value) -> Option<&'static str> {
    // MongoDB's server takes every document when the filter is empty.
    let is_unfiltered = input["filter"].is_null() || input["filter"].as_object().is_some_and(|it| it.is_empty());
    if names::words(tool).join("_").ends_with("delete_many") && input["collection"].is_string() && is_unfiltered {
        return Some("database-wipe");
    }
    names::rule_broken_by(tool)
}

fn statements(tool: &str, input: &Value) -> Vec<(&'static str, String)> {
    let (name, words) = (tool.to_ascii_lowercase(), names::words(tool));
    let is_database = words.iter().any(|word| each(DATABASES).any(|it| word.starts_with(it) || word.ends_with(it)));
    if !(is_database || each(RUNNERS).any(|it| name.contains(it))) || words.iter().any(|it| listed(ONLY_READS, it)) {
        return Vec::new();
    }
    let mut texts = Vec::new();
    collect_texts("", input, &mut texts);
    texts.retain(|(key, text)| {
        let text = text.to_ascii_lowercase();
        let joined = Vec::from_iter(text.split_ascii_whitespace()).join("_");
        is_database || key.contains("sql") || listed(PLAINLY_SQL, &joined)
    });
    let is_mysql = name.contains("mysql") || name.contains("maria");
    texts.into_iter().flat_map(|(_, text)| sql::losses(text, is_mysql)).collect()
}

/// The strings, at any depth, whose key says that they may be SQL.
fn collect_texts<'a>(key: &str, value: &'a Value, texts: &mut Vec<(String, &'a str)>) {
    match value {
        Value::String(text) if listed(SQL_KEYS, key) => texts.push((key.to_owned(), text)),
        Value::Array(items) => items.iter().for_each(|item| collect_texts(key, item, texts)),
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| collect_texts(&key.to_ascii_lowercase(), it, texts))
        }
        _ => {}
    }
}
