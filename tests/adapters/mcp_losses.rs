//! `careful` on MCP tools that run SQL or destroy something, under each harness's way of naming them.

use serde_json::{Value, json};

use super::agent::ALL;
use super::agent::Harness::{Claude, Codex, Copilot, Cursor, Gemini, Hermes};
use crate::support::Fixture;

fn assert_judged(cases: &[(&str, &str, Value)], check: impl Fn(usize, &Value) -> bool) {
    let fixture = Fixture::new();
    let mut wrong = Vec::new();
    for (index, (server, tool, input)) in cases.iter().enumerate() {
        for agent in ALL.map(|harness| harness.at(&fixture)) {
            let name = match agent.harness {
                Claude | Codex | Hermes => format!("mcp__{server}__{tool}"),
                Gemini => format!("mcp_{server}_{tool}"),
                Cursor => format!("MCP:{tool}"),
                Copilot => format!("{server}-{tool}"),
            };
            let call = agent.tool(&name, input.clone());
            let answer = fixture.pipe(&["check", "--json", "--payload", "-"], call.to_string()).json();
            let report = answer["guests"].as_array().unwrap().iter().find(|it| it["name"] == "careful").unwrap();
            if !report["error"].is_null() || !check(index, report) {
                wrong.push(format!("{name} {input}: {report}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_loss_breaks_the_rule_that_it_would_in_a_shell() {
    let (rules, cases): (Vec<_>, Vec<_>) = [
        ("sql-drop", ("supabase", "execute_sql", json!({ "project_id": "a", "query": "drop\ttable a" }))),
        ("sql-drop", ("supabase", "apply_migration", json!({ "query": "ALTER TABLE a DROP COLUMN b" }))),
        ("sql-drop", ("neon", "run_sql_transaction", json!({ "params": { "sqlStatements": ["DROP SCHEMA a"] } }))),
        ("sql-drop", ("shop", "drop_table", json!({ "name": "a" }))),
        ("sql-all-rows", ("postgres", "query", json!({ "sql": "TRUNCATE orders" }))),
        ("sql-all-rows", ("sqlite", "write_query", json!({ "query": "DELETE FROM a" }))),
        ("sql-all-rows", ("mysql", "query", json!({ "sql": "UPDATE\na\nSET b = 1" }))),
        ("database-wipe", ("mongodb", "drop-database", json!({ "database": "a" }))),
        ("database-wipe", ("mongodb", "delete-many", json!({ "collection": "a", "filter": {} }))),
        ("database-wipe", ("redis", "flushall", json!({}))),
        ("cloud-delete", ("cloudflare", "r2_bucket_delete", json!({ "name": "a" }))),
        ("cloud-delete", ("aws", "deleteDBInstance", json!({ "id": 1 }))),
        ("cloud-delete", ("github", "delete_repository", json!({ "repo": "a" }))),
        ("cluster-delete", ("k8s", "kubectl_delete", json!({ "name": "a" }))),
        ("container-data", ("docker", "remove_volume", json!({ "name": "a" }))),
        ("infra-destroy", ("iac", "terraform_destroy", json!({}))),
    ]
    .into_iter()
    .unzip();
    assert_judged(&cases, |index, report| report["rules"] == json!([rules[index]]));
}

#[test]
fn small_changes_and_mere_words_pass() {
    let cases = [
        ("supabase", "execute_sql", json!({ "query": "DELETE FROM a WHERE id = 1; SELECT 'drop table a'" })),
        ("supabase", "search_docs", json!({ "query": "drop table syntax" })),
        ("notes", "query", json!({ "query": "delete old notes" })),
        ("mongodb", "delete-many", json!({ "collection": "a", "filter": { "b": 1 } })),
        ("github", "delete_project_item", json!({ "id": 1 })),
        ("linear", "delete_comment", json!({ "id": 1 })),
        ("host", "remove_member_from_project", json!({ "id": 1 })),
        ("host", "delete_project", json!({ "dry_run": true })),
        ("playwright", "browser_drag_and_drop", json!({})),
    ];
    assert_judged(&cases, |_, report| report["verdict"] == "pass");
}

#[test]
fn reads_do_not_wake_the_guard() {
    let cases = [
        ("supabase", "execute_sql", json!({ "query": "SELECT updated_at FROM a" })),
        ("github", "get_issue", json!({ "number": 1 })),
        ("github", "create_issue", json!({ "body": "delete from the list" })),
    ];
    assert_judged(&cases, |_, report| report["woken"] == false);
}
