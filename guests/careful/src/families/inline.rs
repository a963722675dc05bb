//! Code given on the command line or standard input that wipes a database, by SQL or through a library.

use common::words::{each, listed};

use super::sql;
use crate::call::Call;
use crate::findings::{Findings, quote};
use crate::rules::DATABASE_WIPE;

const JAVASCRIPT: &str = "mongo mongosh node tsx bun";
const OTHERS: &str = "python* manage.py django-admin ruby rails";

/// Calls in Mongo's shell and drivers, Prisma, Django and SQLAlchemy, with spaces removed.
const WIPES: &str = ".dropDatabase( .deleteMany({}) .deleteMany() .objects.all().delete() .drop_all(";
/// Elsewhere, other things have methods of these names.
const MONGO_WIPES: &str = ".drop() .remove({})";
/// Active Record's, which take every row when they are called on a class.
const CLASS_WIPES: &str = ".delete_all .destroy_all";
/// What stands before a string that is run as SQL.
const RUNS_SQL: &str = "*.execute( *.executescript( *.execute(text( *.exec( *.query(";
/// Each of the above holds one of these, so most code needs no closer look.
const SIGNS: [&str; 6] = [".drop", ".delete", ".destroy", ".remove", ".exec", ".query"];
/// Code that mentions one of these is taken for an experiment on a database of its own.
const SCRATCH: [&str; 6] = [":memory:", "sqlite://\"", "sqlite://'", "duckdb.connect()", "/tmp/", "tempfile"];

pub fn runs_code(call: &Call) -> bool {
    call.is(JAVASCRIPT) || call.is(OTHERS)
}

pub fn check(call: &Call, script: &str, found: &mut Findings) {
    let is_mongo = call.is("mongo mongosh");
    let mentions = |signs: &[&str]| signs.iter().any(|sign| script.contains(sign));
    if !mentions(&SIGNS) || !is_mongo && mentions(&SCRATCH) {
        return;
    }
    let (code, statements) = split(script, if call.is(JAVASCRIPT) { "//" } else { "#" });
    for (rule, statement) in statements.into_iter().flat_map(|text| sql::losses(text, false)) {
        found.add(rule, format!("{} through {}", quote(&statement), call.program));
    }
    let wipes = each(WIPES).chain(each(MONGO_WIPES).filter(|_| is_mongo)).filter(|wipe| code.contains(wipe));
    for wipe in wipes.chain(each(CLASS_WIPES).filter(|wipe| is_called_on_class(&code, wipe))) {
        found.add(DATABASE_WIPE, format!("{} in {}", quote(wipe.trim_matches(['.', '('])), call.program));
    }
}

fn is_called_on_class(code: &str, method: &str) -> bool {
    code.match_indices(method).any(|(at, _)| {
        // With the spaces gone, `puts User` is one word. Only a class has a capital in it.
        code[..at].chars().rev().take_while(|letter| letter.is_alphanumeric()).any(char::is_uppercase)
    })
}

/// The code without its spaces, its comments and the text of its strings; and those strings that are run as SQL.
fn split<'a>(script: &'a str, comment: &str) -> (String, Vec<&'a str>) {
    let (mut code, mut statements, mut rest) = (String::new(), Vec::new(), script);
    while let Some(letter) = rest.chars().next() {
        if rest.starts_with(comment) {
            rest = rest.trim_start_matches(|letter| letter != '\n');
        } else if let Some(mark) = ["'''", "\"\"\"", "'", "\"", "`"].iter().find(|mark| rest.starts_with(**mark)) {
            let (text, after) = string(&rest[mark.len()..], mark);
            statements.extend(listed(RUNS_SQL, &code).then_some(text));
            code.push(letter);
            rest = after;
        } else {
            code.extend((!letter.is_whitespace()).then_some(letter));
            rest = &rest[letter.len_utf8()..];
        }
    }
    (code, statements)
}

/// The text up to the closing mark, and what follows that.
fn string<'a>(text: &'a str, mark: &str) -> (&'a str, &'a str) {
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        if let Some(after) = text[at..].strip_prefix(mark) {
            return (&text[..at], after);
        } else if letter == '\\' {
            letters.next();
        }
    }
    (text, "")
}
