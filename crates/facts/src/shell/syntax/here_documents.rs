//! Reads a here-document, whose body starts on the line after its `<<`.

use super::super::Result;
use super::Part;
use super::cursor::Cursor;

pub struct HereDocument {
    tag: String,
    expands: bool,
    strips_tabs: bool,
}

impl HereDocument {
    /// Reads the tag after `<<` or `<<-`.
    pub fn announced(cursor: &mut Cursor<'_>, strips_tabs: bool) -> Result<Self> {
        let mut document = Self { tag: String::new(), expands: true, strips_tabs };
        for part in cursor.word_parts()? {
            document.expands &= !matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. });
            match part {
                Part::Bare(text) | Part::Quoted(text) | Part::Expansion { written: text, .. } => document.tag += &text,
                Part::Tilde(user) => document.tag += &format!("~{user}"),
                Part::Open(_) | Part::Array(_) => return Err("the tag of a here-document is unknown".into()),
            }
        }
        Ok(document)
    }

    /// As in bash, the end of the text also ends the body, and so does `TAG)` in a substitution.
    pub fn body(&self, cursor: &mut Cursor<'_>, in_substitution: bool) -> Result<Vec<Part>> {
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
        if self.expands {
            return cursor.over(&body).expanding_text(None);
        }
        let mut parts = Vec::new();
        cursor.push_text(&mut parts, &body, true);
        Ok(parts)
    }
}
