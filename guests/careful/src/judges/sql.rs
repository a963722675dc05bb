//! Finds the destructive statements in SQL text. It knows words, quotes and comments, and no grammar.

use common::words::listed;

const SQL_DROP: &str = "sql-drop";
const SQL_ALL_ROWS: &str = "sql-all-rows";

/// What `ALTER … DROP` can remove without losing data.
const NOT_DATA: &str = "CONSTRAINT DEFAULT NOT INDEX KEY PRIMARY FOREIGN CHECK IDENTITY EXPRESSION UNIQUE USER";

/// Stands for a string or a quoted name, whose text is never a keyword.
const QUOTED: &str = "…";

/// Past this many, a temporary table counts as any other.
const MAX_TEMPORARY: usize = 100;

/// Each rule that the text breaks, with the first words of the statement.
pub fn losses(text: &str, is_mysql: bool) -> Vec<(&'static str, String)> {
    let text = text.to_ascii_uppercase();
    let tokens = tokens(&text, is_mysql);
    let mut losses = Vec::new();
    let mut transaction_start = None;
    let mut in_routine = false;
    let mut temporary = Vec::new();
    for statement in tokens.split(|token| *token == ";") {
        match statement {
            ["END"] | ["END", "/", ..] => in_routine = false,
            _ if in_routine => {}
            // A temporary table holds nothing that was there before.
            ["CREATE", "TEMP" | "TEMPORARY", "TABLE", name, "(" | "AS", ..] if *name != QUOTED => {
                temporary.truncate(MAX_TEMPORARY);
                temporary.push(*name);
            }
            ["DROP", "TABLE", name] | ["DROP", "TABLE", "IF", "EXISTS", name] if temporary.contains(name) => {
                temporary.retain(|other| other != name);
            }
            ["TRUNCATE", name]
            | ["TRUNCATE", "TABLE", name]
            | ["DELETE", "FROM", name]
            | ["UPDATE", name, "SET", ..]
                if temporary.contains(name) => {}
            ["CREATE", ..] => in_routine = statement.contains(&"BEGIN") && statement.last() != Some(&"END"),
            ["BEGIN"] | ["BEGIN" | "START", "TRANSACTION" | "TRAN" | "WORK", ..] => {
                transaction_start = Some(losses.len());
            }
            ["COMMIT", ..] => transaction_start = None,
            // MySQL commits by itself at DROP and TRUNCATE.
            ["ROLLBACK"] | ["ROLLBACK", "TRANSACTION" | "TRAN" | "WORK"] if !is_mysql => {
                losses.truncate(transaction_start.take().unwrap_or(usize::MAX));
            }
            _ => losses.extend(loss(executed(statement))),
        }
    }
    losses
}

/// The statement without the words that only lead up to it.
fn executed<'a>(statement: &'a [&'a str]) -> &'a [&'a str] {
    let leads = match statement {
        ["EXPLAIN", ..] => statement.contains(&"ANALYZE"),
        [first, ..] => listed("WITH DO BEGIN IF USE", first),
        [] => false,
    };
    let is_verb =
        |at: &usize| listed("DROP TRUNCATE DELETE UPDATE", statement[*at]) && !listed("FOR DO KEY", statement[at - 1]);
    let start = if leads { (1..statement.len()).find(is_verb).unwrap_or(0) } else { 0 };
    &statement[start..]
}

fn loss(statement: &[&str]) -> Option<(&'static str, String)> {
    let (rule, shown) = match statement {
        ["DROP", "TEMPORARY" | "PREPARE", ..] | ["TRUNCATE", "(", ..] => return None,
        ["DROP", kind, _, ..] => (SQL_DROP, format!("DROP {kind}")),
        ["TRUNCATE", _, ..] => (SQL_ALL_ROWS, "TRUNCATE".to_owned()),
        ["DELETE", _, ..] if !is_narrowed(statement) => (SQL_ALL_ROWS, "DELETE".to_owned()),
        ["UPDATE", ..] if statement.contains(&"SET") && !is_narrowed(statement) => (SQL_ALL_ROWS, "UPDATE".to_owned()),
        ["ALTER", "TABLE", ..] if statement.windows(2).any(|pair| pair[0] == "DROP" && !listed(NOT_DATA, pair[1])) => {
            (SQL_DROP, "ALTER TABLE … DROP".to_owned())
        }
        _ => return None,
    };
    Some((rule, shown))
}

/// Whether the statement itself, and not a subquery of it, picks rows.
fn is_narrowed(statement: &[&str]) -> bool {
    let mut depth = 0_usize;
    for (at, token) in statement.iter().enumerate() {
        match *token {
            "(" => depth += 1,
            ")" if depth == 0 => return false,
            ")" => depth -= 1,
            "WHERE" if depth == 0 => return !holds_for_all(&statement[at + 1..]),
            "JOIN" if depth == 0 => return true,
            _ => {}
        }
    }
    false
}

/// Whether the condition is one of the usual ways to say "every row".
fn holds_for_all(condition: &[&str]) -> bool {
    let words = condition.iter().copied().take_while(|token| *token != "RETURNING");
    let words = Vec::from_iter(words.filter(|token| !matches!(*token, "(" | ")")));
    let is_true = |term: &[&str]| match term {
        ["1" | "TRUE"] | ["ID", "IS", "NOT", "NULL"] | ["ID" | "1", ">", "0"] | ["ID", ">", "=", "0"] => true,
        [left, "=", right] => left == right && *left != QUOTED,
        _ => false,
    };
    // Without its brackets, a condition with both AND and OR cannot be read.
    if words.contains(&"AND") {
        return words.split(|token| *token == "AND").all(is_true);
    }
    !words.contains(&"SELECT") && words.split(|token| *token == "OR").any(is_true)
}

fn tokens(text: &str, is_mysql: bool) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    let mut in_do_block = false;
    while let Some(first) = rest.chars().next() {
        let after = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let is_fresh = matches!(tokens.last(), None | Some(&";"));
        let (token, length) = match first {
            '-' if rest.starts_with("--") => (None, after("\n", 0)),
            '#' if is_mysql => (None, after("\n", 0)),
            '/' if rest.starts_with("/*") => (None, after("*/", 2)),
            // A client's own command, such as `\c shop` or `.mode csv`, runs to the end of the line.
            '\\' => (Some(";"), after("\n", 0)),
            '.' if is_fresh => (None, after("\n", 0)),
            '\'' | '"' | '`' => (Some(QUOTED), quoted_length(rest, is_mysql || tokens.last() == Some(&"E"))),
            '$' => match dollar_quote(rest) {
                // The body of DO runs at once; that of a function is only stored.
                Some(mark) if in_do_block || tokens.last() == Some(&"DO") => {
                    in_do_block = !in_do_block;
                    (None, mark.len())
                }
                Some(mark) => (Some(QUOTED), after(mark, mark.len())),
                None => (Some("$"), 1),
            },
            _ => {
                let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
                let word = &rest[..length];
                (Some(if word == "GO" { ";" } else { word }), length)
            }
        };
        tokens.extend(token);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The `$$` or `$tag$` that the text starts with.
fn dollar_quote(text: &str) -> Option<&str> {
    let end = text[1..].find(|c| !is_word(c))? + 1;
    text[end..].starts_with('$').then(|| &text[..=end])
}

/// A doubled quote reads as two strings side by side, which serves as well.
fn quoted_length(text: &str, backslash_escapes: bool) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if backslash_escapes && bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
