//! The code that `osascript` runs. Only shell commands and the plain ways to delete files are found.

use tenter_catalogue::Role;

use super::words::{UNKNOWN, is_absolute};
use super::{Effects, Run};
use crate::Access::Delete;
use crate::{Invocation, Word};

#[derive(PartialEq)]
enum Token {
    /// In lower case.
    Name(String),
    Text(String),
    /// `&` or `+`.
    Join,
}

/// The words before a shell command: in AppleScript, in its dictionary for Terminal, and in JavaScript.
const RUNNERS: [&[&str]; 4] = [&["do", "shell", "script"], &["do", "script"], &["doshellscript"], &["doscript"]];
const FILE_CLASSES: [&str; 7] = ["file", "files", "folder", "folders", "alias", "disk", "posix"];

pub fn effects(call: &Invocation, stdin: Option<&str>) -> Effects {
    let lines = Vec::from_iter(call.role_values(Role::Code).into_iter().map(|line| line.text)).join("\n");
    let reads_input = lines.is_empty() && call.operands.first().is_none_or(|script| script.text == "-");
    let is_javascript = call.value("-l").is_some_and(|language| language.text.eq_ignore_ascii_case("javascript"));
    let (mut effects, mut application) = (Effects::none(), String::new());
    for line in statements(if reads_input { stdin.unwrap_or_default() } else { &lines }, is_javascript) {
        if let Some([Token::Text(name), ..]) = after(&line, &["application"]).or(after(&line, &["app"])) {
            application = name.to_lowercase();
        }
        let command = RUNNERS.iter().find_map(|runner| after(&line, runner));
        effects = effects.running(command.map(|rest| Run::Script(joined_text(rest)))).and(deleted(&line, &application));
    }
    effects
}

/// Finder moves to the Trash, and System Events deletes for good.
fn deleted(line: &[Token], application: &str) -> Effects {
    let has = |name| after(line, &[name]).is_some();
    let is_finder = application == "finder";
    if is_finder && has("empty") && (has("trash") || line.last() == Some(&Token::Name("empty".into()))) {
        return Effects::none().with_trees(Delete, [Word::literal("~/.Trash")], true);
    }
    let handles_files = is_finder || (application == "system events" && FILE_CLASSES.into_iter().any(has));
    let what = after(line, &["delete"]).or(after(line, &["move"]).filter(|_| has("trash")));
    let Some(what) = what.filter(|_| handles_files) else { return Effects::none() };
    let path = |token: &Token| match token {
        Token::Text(path) if is_absolute(path) && !path.contains(['$', '`']) => Some(Word::literal(path)),
        _ => None,
    };
    let mut paths = Vec::from_iter(what.iter().filter_map(path));
    if paths.is_empty() || what.contains(&Token::Join) {
        paths = vec![Word::unknown(UNKNOWN)];
    }
    let effects = Effects::none().with_trees(Delete, paths, true);
    if is_finder { effects.surviving() } else { effects }
}

/// What follows these words.
fn after<'t>(line: &'t [Token], names: &[&str]) -> Option<&'t [Token]> {
    let is_named = |(token, name): (&Token, &&str)| matches!(token, Token::Name(own) if own == name);
    let start = line.windows(names.len()).position(|window| window.iter().zip(names).all(is_named))?;
    Some(&line[start + names.len()..])
}

/// The text of an expression such as `"rm " & name`. It ends at what follows a string and is no `&`.
fn joined_text(tokens: &[Token]) -> String {
    let mut text = String::new();
    for operand in tokens.split(|token| *token == Token::Join) {
        match operand {
            [Token::Text(only)] => text += only,
            [Token::Text(last), ..] => return text + last,
            // As in `quoted form of "a b"`.
            [Token::Name(first), _, _, Token::Text(word), ..] if first == "quoted" => {
                text += &shlex::try_quote(word).unwrap_or_default();
            }
            _ => text += UNKNOWN,
        }
    }
    text
}

/// The tokens of each statement, without comments and brackets.
fn statements(code: &str, is_javascript: bool) -> Vec<Vec<Token>> {
    let (mut all, mut line, mut chars) = (Vec::new(), Vec::new(), code.chars().peekable());
    while let Some(c) = chars.next() {
        let is_comment = match (c, chars.peek()) {
            ('/', Some('/')) => is_javascript,
            ('-', Some('-')) | ('#', _) => !is_javascript,
            _ => false,
        };
        match c {
            _ if is_comment => while chars.next_if(|c| *c != '\n').is_some() {},
            '"' | '\'' | '`' if c == '"' || is_javascript => {
                let mut text = String::new();
                while let Some(next) = chars.next().filter(|next| *next != c) {
                    let escaped = if next == '\\' { chars.next() } else { None };
                    text.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(next) });
                }
                line.push(Token::Text(text));
            }
            '&' | '+' => line.push(Token::Join),
            // The statement goes on in the next line.
            '¬' => while chars.next_if(|c| c.is_whitespace()).is_some() {},
            '\n' | ';' => all.push(std::mem::take(&mut line)),
            _ if c.is_alphanumeric() => {
                let rest = std::iter::from_fn(|| chars.next_if(|c| c.is_alphanumeric() || *c == '_'));
                line.push(Token::Name(String::from_iter([c].into_iter().chain(rest)).to_lowercase()));
            }
            _ => {}
        }
    }
    all.push(line);
    all
}
