//! Reads a here-document, whose body starts on the line after its `<<`.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::Cursor;
use super::{Error, Expansion, Part, Result};

pub struct HereDocument {
    tag: String,
    expands: bool,
    strips_tabs: bool,
    /// The redirection in the tree shares this.
    pub body: Rc<OnceCell<Vec<Part>>>,
}

impl HereDocument {
    /// `tag` is the word after `<<` or `<<-`.
    pub fn new(tag: Vec<Part>, strips_tabs: bool) -> Result<Self> {
        let mut document = Self { tag: String::new(), expands: true, strips_tabs, body: Rc::default() };
        for part in tag {
            document.expands &= !matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. });
            match part {
                Part::Bare(text) | Part::Quoted(text) | Part::Expansion { written: text, .. } => document.tag += &text,
                Part::Tilde(user) => document.tag += &format!("~{user}"),
                Part::Open(_) | Part::Array(_) => {
                    return Err(Error::Syntax(": the tag of a here-document is unknown".into()));
                }
            }
        }
        Ok(document)
    }

    /// As in bash, the end of the text also ends the body, and so does `TAG)` in a substitution.
    pub fn read_body(self, cursor: &mut Cursor<'_>, in_substitution: bool) -> Result<()> {
        let mut body = String::new();
        while !cursor.rest().is_empty() {
            while self.strips_tabs && cursor.eat("\t") {}
            let rest = cursor.rest();
            let line = &rest[..memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1)];
            match line.strip_prefix(&self.tag) {
                Some("" | "\n" | "\r\n") => {
                    cursor.take(line.len());
                    break;
                }
                Some(after) if in_substitution && after.trim_start().starts_with(')') => {
                    cursor.take(self.tag.len());
                    break;
                }
                _ => body += cursor.take(line.len()),
            }
        }
        let mut parts = Vec::new();
        if self.expands {
            match cursor.over(&body).add_expanding_text(&mut parts, None) {
                Err(Error::Syntax(_)) => parts.push(faulty_rest()),
                result => result?,
            }
        } else {
            cursor.push_text(&mut parts, &body, true);
        }
        self.body.get_or_init(|| parts);
        Ok(())
    }
}

/// Stands for the rest of a body, from a substitution with a syntax fault on. Bash expands nothing after that.
fn faulty_rest() -> Part {
    Part::Expansion { what: Rc::new(Expansion::Faulty(Vec::new())), written: "$(…)".into(), quoted: true }
}
