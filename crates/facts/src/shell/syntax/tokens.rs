//! Cuts a script into tokens and hands them to brush-parser's grammar.

use std::collections::BTreeMap;
use std::panic;
use std::rc::Rc;
use std::sync::Arc;

use brush_parser::{ParseError, ParserOptions, SourcePosition, SourceSpan, Token};

use super::super::Result;
use super::cursor::Cursor;
use super::here_documents::HereDocument;
use super::keywords::{Block, Expect};
use super::words::ends_word;
use super::{Part, Role, Script, Word, name_length};

/// Longest first, where one starts another.
const REDIRECTIONS: [&str; 12] = ["<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"];
const SEPARATORS: [&str; 9] = [";;&", ";;", ";&", ";", "&&", "&", "||", "|&", "|"];
/// What the grammar sees of a word that is no keyword.
const STAND_IN: &str = "_";

pub struct Lexer<'c, 'a> {
    pub cursor: &'c mut Cursor<'a>,
    pub expect: Expect,
    pub blocks: Vec<Block>,
    /// Where the token that is being read starts.
    pub start: usize,
    tokens: Vec<Token>,
    words: BTreeMap<usize, Word>,
    /// Those announced on this line, each with the position of the word that will hold its body.
    here_documents: Vec<(usize, HereDocument)>,
    in_substitution: bool,
}

/// Reads to the end of the text or, in a substitution, through its closing bracket.
pub fn script(cursor: &mut Cursor<'_>, in_substitution: bool) -> Result<Rc<Script>> {
    let mut lexer = Lexer {
        cursor,
        expect: Expect::Command,
        blocks: Vec::new(),
        start: 0,
        tokens: Vec::new(),
        words: BTreeMap::new(),
        here_documents: Vec::new(),
        in_substitution,
    };
    while lexer.next_token()? {}
    lexer.parse()
}

impl Lexer<'_, '_> {
    fn parse(self) -> Result<Rc<Script>> {
        if let Some(block) = self.blocks.last() {
            return Err(format!("a closing {} is missing", block.closer()));
        }
        match panic::catch_unwind(|| brush_parser::parse_tokens(&self.tokens, &ParserOptions::default())) {
            Ok(Ok(program)) => {
                Ok(Rc::new(Script { lists: program.complete_commands, words: self.words, ..Script::default() }))
            }
            Ok(Err(ParseError::ParsingNear(position))) => Err(self.cursor.error_at(position.index)),
            Ok(Err(error)) => Err(error.to_string()),
            Err(_) => Err("the shell parser failed on this command".into()),
        }
    }

    /// False at the end of the script.
    fn next_token(&mut self) -> Result<bool> {
        self.cursor.skip_blanks();
        self.cursor.skip_comment();
        self.start = self.cursor.at;
        self.cursor.count_token()?;
        if self.cursor.peek().is_none_or(|c| c == ')' && self.blocks.is_empty() && self.in_substitution) {
            if self.in_substitution {
                self.cursor.close(")")?;
            }
            return Ok(false);
        }
        if self.cursor.eat("\n") {
            self.newline()?;
        } else if self.expect == Expect::Command && self.test_or_negation()? {
        } else if self.cursor.at_word() {
            self.word()?;
        } else if let Some(operator) = self.cursor.eat_any(&REDIRECTIONS) {
            self.redirection(operator)?;
        } else if let Some(operator) = self.cursor.eat_any(&SEPARATORS) {
            self.separator(operator)?;
        } else {
            self.bracket()?;
        }
        Ok(true)
    }

    fn newline(&mut self) -> Result<()> {
        self.operator("\n");
        if self.expect == Expect::Argument {
            self.expect = Expect::Command;
        }
        for (position, document) in std::mem::take(&mut self.here_documents) {
            let parts = document.body(self.cursor, self.in_substitution)?;
            self.words.insert(position, Word { parts, role: Role::Plain });
        }
        Ok(())
    }

    fn word(&mut self) -> Result<()> {
        let word = self.cursor.word()?;
        let text = word.bare().filter(|_| word.role == Role::Plain).unwrap_or_default();
        if self.cursor.rest().starts_with(['<', '>'])
            && let Some(descriptor) = descriptor(text)
        {
            self.keyword(descriptor);
        } else if !self.reserved_word(text)? {
            self.stand_in(word);
        }
        Ok(())
    }

    /// Reads `[[ … ]]` or `(( … ))` as a command of one word, or the `!` of `!(…)`, if one of these comes next.
    pub fn test_or_negation(&mut self) -> Result<bool> {
        let mut parts = Vec::new();
        if let Some(arithmetic) = self.cursor.arithmetic()? {
            parts.push(self.cursor.part(arithmetic, self.start, true));
        } else if self.eat_word("[[") {
            while !self.eat_word("]]") {
                if self.cursor.at_word() {
                    self.cursor.count_token()?;
                    parts.extend(self.cursor.word_parts()?);
                } else if self.cursor.take_char().is_empty() {
                    return Err("a closing ]] is missing".into());
                }
                self.cursor.skip_blanks();
            }
        } else if self.cursor.rest().starts_with("!(") {
            let bang = self.cursor.take(1);
            self.keyword(bang);
            return Ok(true);
        } else {
            return Ok(false);
        }
        self.stand_in(Word { parts, role: Role::Test });
        // A keyword may follow at once, as in `if [[ a ]] then`.
        self.expect = Expect::Command;
        Ok(true)
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let after = self.cursor.rest().strip_prefix(word);
        after.is_some_and(|after| after.chars().next().is_none_or(ends_word)) && self.cursor.eat(word)
    }

    /// The grammar sees a here-document as a here-string, whose word is filled in at the end of the line.
    fn redirection(&mut self, operator: &str) -> Result<()> {
        let is_document = matches!(operator, "<<" | "<<-");
        self.operator(if is_document { "<<<" } else { operator });
        self.cursor.skip_blanks();
        self.start = self.cursor.at;
        if !self.cursor.at_word() {
            return Err(self.error());
        }
        let mut parts = Vec::new();
        if is_document {
            self.here_documents.push((self.start, HereDocument::announced(self.cursor, operator == "<<-")?));
        } else {
            parts = self.cursor.word_parts()?;
            parts.extend((operator == "<<<").then(|| Part::Quoted("\n".into())));
        }
        self.stand_in(Word { parts, role: Role::Plain });
        self.expect = Expect::Argument;
        Ok(())
    }

    pub fn error(&self) -> String {
        self.cursor.error_at(self.start)
    }

    pub fn last_token(&self) -> &str {
        self.tokens.last().map_or("\n", Token::to_str)
    }

    /// The last token that is not a line break.
    pub fn last_mark(&self) -> &str {
        self.tokens.iter().rev().map(Token::to_str).find(|text| *text != "\n").unwrap_or_default()
    }

    pub fn operator(&mut self, text: &str) {
        self.tokens.push(Token::Operator(text.to_owned(), self.span()));
    }

    pub fn keyword(&mut self, text: &str) {
        self.tokens.push(Token::Word(text.to_owned(), self.span()));
    }

    fn stand_in(&mut self, word: Word) {
        self.keyword(STAND_IN);
        self.words.insert(self.start, word);
        self.expect = self.expect.after_word();
    }

    fn span(&self) -> SourceSpan {
        let position = |index| Arc::new(SourcePosition { index, ..SourcePosition::default() });
        SourceSpan { start: position(self.start), end: position(self.cursor.at) }
    }
}

/// The file descriptor that a word before `<` or `>` names. For `{name}` the shell picks one, from 10 up.
fn descriptor(text: &str) -> Option<&str> {
    match text.strip_prefix('{').and_then(|text| text.strip_suffix('}')) {
        Some(name) => (!name.is_empty() && name_length(name) == name.len()).then_some("10"),
        None => (text.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<i32>().is_ok()).then_some(text),
    }
}
