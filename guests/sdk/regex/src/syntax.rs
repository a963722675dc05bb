//! The structure of a pattern that regress has accepted.

use std::ops::Range;

use regress::Flags;

use super::class::Class;

pub enum Node {
    Char(char),
    /// An index into [`Tree::classes`].
    Class(usize),
    Assert(Assertion),
    Sequence(Vec<Node>),
    Either(Vec<Node>),
    /// Groups count from 1.
    Group(usize, Box<Node>),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    Reference {
        group: usize,
        any_case: bool,
    },
    Repeat(Box<Repeat>),
}

pub struct Repeat {
    pub body: Node,
    pub min: usize,
    pub max: Option<usize>,
    pub greedy: bool,
    /// Those inside the body.
    pub groups: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordEdge,
    NoWordEdge,
}

pub struct Tree {
    pub root: Node,
    pub classes: Vec<Class>,
    /// One for each group; empty if it has no name.
    pub names: Vec<String>,
    pub has_references: bool,
}

/// None for the few oddities that only regress reads.
pub fn parse(pattern: &str, flags: Flags) -> Option<Tree> {
    let read = |all_names: &[String]| {
        let (classes, names) = (Vec::new(), Vec::new());
        let mut parser = Parser { rest: pattern, flags, all_names, classes, names, has_references: false };
        let root = parser.alternatives()?;
        Some(Tree { root, classes: parser.classes, names: parser.names, has_references: parser.has_references })
    };
    // Whether `\2` is a reference or a character depends on the groups, later ones included.
    let tree = read(&[])?;
    let may_refer = pattern.split('\\').skip(1).any(|it| it.starts_with(|next| matches!(next, '1'..='9' | 'k')));
    if may_refer { read(&tree.names) } else { Some(tree) }
}

/// Groups in different alternatives may share a name.
pub fn groups_named(names: &[String], wanted: &str) -> impl Iterator<Item = usize> {
    (1..=names.len()).filter(move |group| !wanted.is_empty() && names[group - 1] == wanted)
}

pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

struct Parser<'a> {
    rest: &'a str,
    flags: Flags,
    all_names: &'a [String],
    classes: Vec<Class>,
    names: Vec<String>,
    has_references: bool,
}

impl<'a> Parser<'a> {
    fn alternatives(&mut self) -> Option<Node> {
        let mut all = vec![self.sequence()?];
        while self.skip("|") {
            all.push(self.sequence()?);
        }
        if all.len() == 1 { all.pop() } else { Some(Node::Either(all)) }
    }

    fn sequence(&mut self) -> Option<Node> {
        let mut all = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let first_group = self.names.len() + 1;
            let body = self.atom()?;
            all.push(match self.counts() {
                Some((min, max)) => {
                    let (greedy, groups) = (!self.skip("?"), first_group..self.names.len() + 1);
                    Node::Repeat(Box::new(Repeat { body, min, max, greedy, groups }))
                }
                None => body,
            });
        }
        Some(Node::Sequence(all))
    }

    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        for (sign, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.skip(sign) {
                return Some(counts);
            }
        }
        // A brace that starts no count is a character.
        let (min, rest) = split_digits(self.rest.strip_prefix('{')?);
        let (max, rest) = rest.strip_prefix(',').map_or((min, rest), split_digits);
        let number = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX));
        let counts = (number(min)?, number(max));
        self.rest = rest.strip_prefix('}')?;
        Some(counts)
    }

    fn atom(&mut self) -> Option<Node> {
        let by_line = self.flags.multiline;
        for (sign, assertion) in [
            ("^", if by_line { Assertion::LineStart } else { Assertion::TextStart }),
            ("$", if by_line { Assertion::LineEnd } else { Assertion::TextEnd }),
            (r"\b", Assertion::WordEdge),
            (r"\B", Assertion::NoWordEdge),
        ] {
            if self.skip(sign) {
                return Some(Node::Assert(assertion));
            }
        }
        match self.rest.chars().next()? {
            '(' => {
                let group = self.group()?;
                self.skip(")").then_some(group)
            }
            '\\' => self.escape(),
            '[' => Some(self.class(bracket_length(self.rest)?)),
            '.' => Some(self.class(1)),
            other if self.flags.icase && (other.is_ascii_alphabetic() || !other.is_ascii()) => {
                Some(self.class(other.len_utf8()))
            }
            other => Some(self.literal(other, other.len_utf8())),
        }
    }

    fn group(&mut self) -> Option<Node> {
        for (start, behind, negated) in
            [("(?=", false, false), ("(?!", false, true), ("(?<=", true, false), ("(?<!", true, true)]
        {
            if self.skip(start) {
                return Some(Node::Look { behind, negated, body: Box::new(self.alternatives()?) });
            }
        }
        let name = if self.skip("(?<") {
            self.name()?
        } else if self.skip("(?") {
            return self.with_own_flags();
        } else {
            self.skip("(");
            ""
        };
        self.names.push(name.into());
        Some(Node::Group(self.names.len(), Box::new(self.alternatives()?)))
    }

    /// The inside of `(?:…)` or `(?i-m:…)`.
    fn with_own_flags(&mut self) -> Option<Node> {
        let (changes, outer) = (self.until(':')?, self.flags);
        let (on, off) = changes.split_once('-').unwrap_or((changes, ""));
        let Flags { icase, multiline, dot_all, .. } = &mut self.flags;
        for (letter, flag) in [('i', icase), ('m', multiline), ('s', dot_all)] {
            *flag = (*flag || on.contains(letter)) && !off.contains(letter);
        }
        let body = self.alternatives();
        self.flags = outer;
        body
    }

    fn escape(&mut self) -> Option<Node> {
        let (all_names, any_case, after) = (self.all_names, self.flags.icase, &self.rest[1..]);
        let (digits, rest) = split_digits(after);
        if let Ok(group) = digits.parse::<usize>()
            && !digits.starts_with('0')
            && group <= all_names.len()
        {
            (self.rest, self.has_references) = (rest, true);
            return Some(Node::Reference { group, any_case });
        }
        if all_names.iter().any(|name| !name.is_empty()) && self.skip(r"\k<") {
            self.has_references = true;
            let each = groups_named(all_names, self.name()?).map(|group| Node::Reference { group, any_case });
            return Some(Node::Either(each.collect()));
        }
        Some(match after.chars().next()? {
            sign if sign.is_ascii_punctuation() => self.literal(sign, 2),
            'c' if !after[1..].starts_with(|it: char| it.is_ascii_alphabetic()) => self.literal('\\', 1),
            _ => self.class(1 + escape_length(after)?),
        })
    }

    fn name(&mut self) -> Option<&'a str> {
        self.until('>').filter(|name| !name.contains('\\'))
    }

    fn literal(&mut self, character: char, length: usize) -> Node {
        self.rest = &self.rest[length..];
        Node::Char(character)
    }

    fn class(&mut self, length: usize) -> Node {
        let (source, rest) = self.rest.split_at(length);
        self.rest = rest;
        Node::Class(self.classes.iter().position(|class| class.is(source, self.flags)).unwrap_or_else(|| {
            self.classes.push(Class::new(source, self.flags));
            self.classes.len() - 1
        }))
    }

    fn skip(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let (before, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(before)
    }
}

fn bracket_length(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    loop {
        match bytes.next()? {
            (at, b']') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

/// The text is what follows the backslash. An escape that is cut short, such as `\xz`, stands for its letter.
fn escape_length(text: &str) -> Option<usize> {
    let hex = |range: Range<usize>| u32::from_str_radix(text.get(range)?, 16).ok();
    let octal = |most: usize| text.bytes().take(most).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
    Some(match text.chars().next()? {
        'c' => 2,
        'x' if hex(1..3).is_some() && !text.starts_with("x+") => 3,
        'u' if text.starts_with("u{") => match text.find('}') {
            Some(end) if hex(2..end).is_some_and(|code| code <= char::MAX.into()) => end + 1,
            _ => 1,
        },
        'u' => match hex(1..5) {
            Some(0xD800..=0xDBFF) if text[5..].starts_with(r"\u") => match hex(7..11) {
                Some(0xDC00..=0xDFFF) => 11,
                _ => return None,
            },
            Some(_) => 5,
            None => 1,
        },
        '0'..='3' => octal(3),
        '4'..='7' => octal(2),
        other => other.len_utf8(),
    })
}
