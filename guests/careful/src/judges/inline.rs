//! Code given on the command line or standard input that wipes a database, by SQL or through a library.

const JAVASCRIPT: [&str; 5] = ["mongo", "mongosh", "node", "tsx", "bun"];

/// Calls in Mongo's shell and drivers, Prisma, Django and SQLAlchemy, with spaces removed.
const WIPES: [&str; 5] =
    [".dropDatabase(", ".deleteMany({})", ".deleteMany()", ".objects.all().delete()", ".drop_all("];
/// Elsewhere, other things have methods of these names.
const MONGO_WIPES: [&str; 2] = [".drop()", ".remove({})"];
/// Active Record's, which take every row when they are called on a class.
const CLASS_WIPES: [&str; 2] = [".delete_all", ".destroy_all"];
/// What stands before a string that is run as SQL.
const RUNS_SQL: [&str; 5] = [".execute(", ".executescript(", ".execute(text(", ".exec(", ".query("];
/// Code that mentions one of these is taken for an experiment on a database of its own.
const SCRATCH: [&str; 6] = [":memory:", "sqlite://\"", "sqlite://'", "duckdb.connect()", "/tmp/", "tempfile"];

/// The strings that the script runs as SQL.
pub fn statements<'a>(program: &str, script: &'a str) -> Vec<&'a str> {
    read(program, script).1
}

/// The calls by which the script wipes a database through a library.
pub fn wipes(program: &str, script: &str) -> Vec<&'static str> {
    let (code, _) = read(program, script);
    let mut wipes = WIPES.to_vec();
    if is_mongo(program) {
        wipes.extend(MONGO_WIPES);
    }
    wipes.retain(|wipe| code.contains(wipe));
    wipes.extend(CLASS_WIPES.into_iter().filter(|wipe| is_called_on_class(&code, wipe)));
    wipes
}

fn is_mongo(program: &str) -> bool {
    matches!(program, "mongo" | "mongosh")
}

fn read<'a>(program: &str, script: &'a str) -> (String, Vec<&'a str>) {
    if !is_mongo(program) && SCRATCH.iter().any(|sign| script.contains(sign)) {
        return (String::new(), Vec::new());
    }
    split(script, if JAVASCRIPT.contains(&program) { "//" } else { "#" })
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
            if RUNS_SQL.iter().any(|call| code.ends_with(call)) {
                statements.push(text);
            }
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
