//! Tells keywords from words, and keeps count of the blocks that are open.
//!
//! The grammar sees a keyword only where this module took it for one, so it never nests deeper than was counted here.
//! A few tokens are added or changed on the way, each where the grammar would misread valid bash.

use super::super::Result;
use super::super::limits::MAX_CASE_DEPTH;
use super::tokens::Lexer;

/// What the next word is.
#[derive(Clone, Copy, PartialEq)]
pub enum Expect {
    Command,
    Argument,
    FunctionName,
    LoopVariable,
    /// The `in` or `do` after a loop's variable.
    LoopIn,
    CaseSubject,
    CaseIn,
    /// The first pattern of an arm, or `esac`.
    CaseArm,
    CasePattern,
}

impl Expect {
    pub fn after_word(self) -> Self {
        match self {
            Self::FunctionName => Self::Command,
            Self::CaseSubject => Self::CaseIn,
            Self::CaseArm | Self::CasePattern => Self::CasePattern,
            _ => Self::Argument,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Subshell,
    Group,
    If,
    Loop,
    Case,
}

impl Block {
    pub fn closer(self) -> &'static str {
        match self {
            Self::Subshell => ")",
            Self::Group => "}",
            Self::If => "fi",
            Self::Loop => "done",
            Self::Case => "esac",
        }
    }
}

impl Lexer<'_, '_> {
    /// Passes `text` on as a keyword, if it is one here.
    pub fn reserved_word(&mut self, text: &str) -> Result<bool> {
        match (self.expect, text) {
            (Expect::Command, "{") => self.open(Block::Group, text, Expect::Command)?,
            (Expect::Command, "if") => self.open(Block::If, text, Expect::Command)?,
            (Expect::Command, "while" | "until") => self.open(Block::Loop, text, Expect::Command)?,
            (Expect::Command, "for" | "select") => self.open_for()?,
            (Expect::Command, "case") => self.open_case()?,
            (Expect::Command | Expect::CaseArm, "esac") => self.close_case()?,
            (Expect::Command, "}" | "fi" | "done") => {
                self.close(text)?;
                self.pass(text, Expect::Command);
            }
            (Expect::Command, "then" | "elif" | "else" | "do") | (Expect::LoopIn, "do") => {
                self.end_line();
                self.pass(text, Expect::Command);
            }
            (Expect::Command, "function") => self.pass(text, Expect::FunctionName),
            (Expect::Command, "!") => self.pass(text, Expect::Command),
            (Expect::Command, "time") if self.is_time_keyword() => self.pass(text, Expect::Command),
            (Expect::LoopVariable, _) if !text.is_empty() => self.pass(text, Expect::LoopIn),
            (Expect::LoopIn, "in") => self.pass(text, Expect::Argument),
            (Expect::CaseIn, "in") => self.pass(text, Expect::CaseArm),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn separator(&mut self, operator: &str) -> Result<()> {
        self.expect = match operator {
            "|" if self.expect == Expect::CasePattern => Expect::CasePattern,
            ";;" | ";&" | ";;&" if self.blocks.last() == Some(&Block::Case) => Expect::CaseArm,
            ";;" | ";&" | ";;&" => return Err(self.error()),
            _ => Expect::Command,
        };
        self.operator(if operator == "|&" { "|" } else { operator });
        Ok(())
    }

    pub fn bracket(&mut self) -> Result<()> {
        let opens = self.cursor.take_char() == "(";
        self.cursor.skip_blanks();
        match self.expect {
            Expect::CaseArm if opens => {
                self.expect = Expect::CasePattern;
                return Ok(());
            }
            Expect::Command | Expect::Argument if opens && self.cursor.eat(")") => {
                self.operator("(");
                self.operator(")");
            }
            Expect::Command if opens => {
                self.enter(Block::Subshell)?;
                self.operator("(");
                // The grammar would take `( (a) )` for arithmetic.
                self.end_line();
            }
            _ if opens => return Err(self.error()),
            Expect::CasePattern => self.operator(")"),
            _ => {
                self.close(")")?;
                self.operator(")");
            }
        }
        self.expect = Expect::Command;
        Ok(())
    }

    /// With options, or anywhere but at the start of a pipeline, `time` is left to be a wrapper.
    fn is_time_keyword(&mut self) -> bool {
        self.cursor.skip_blanks();
        self.cursor.peek() != Some('-') && !matches!(self.last_mark(), "|" | "!" | "time")
    }

    /// `for (( … ))` is passed on as `while (( … ))`.
    fn open_for(&mut self) -> Result<()> {
        self.cursor.skip_blanks();
        if !self.cursor.rest().starts_with("((") {
            return self.open(Block::Loop, "for", Expect::LoopVariable);
        }
        self.open(Block::Loop, "while", Expect::Command)?;
        self.start = self.cursor.at;
        self.test_or_negation().map(drop)
    }

    /// A `case` is put in braces, or the grammar would take the `esac)` of `(case … esac)` for a pattern.
    fn open_case(&mut self) -> Result<()> {
        if self.blocks.iter().filter(|block| **block == Block::Case).count() >= MAX_CASE_DEPTH {
            return Err(format!("`case` is nested more than {MAX_CASE_DEPTH} levels deep"));
        }
        self.keyword("{");
        self.open(Block::Case, "case", Expect::CaseSubject)
    }

    fn close_case(&mut self) -> Result<()> {
        self.close("esac")?;
        self.keyword("esac");
        self.end_line();
        self.pass("}", Expect::Command);
        Ok(())
    }

    fn open(&mut self, block: Block, keyword: &str, next: Expect) -> Result<()> {
        self.pass(keyword, next);
        self.enter(block)
    }

    fn enter(&mut self, block: Block) -> Result<()> {
        self.blocks.push(block);
        self.cursor.descend()
    }

    fn close(&mut self, closer: &str) -> Result<()> {
        self.blocks.pop_if(|block| block.closer() == closer).ok_or_else(|| self.error())?;
        self.cursor.ascend();
        // After a line break, the grammar cannot take the closer for an argument.
        self.end_line();
        Ok(())
    }

    fn pass(&mut self, keyword: &str, next: Expect) {
        self.keyword(keyword);
        self.expect = next;
    }

    fn end_line(&mut self) {
        if self.last_token() != "\n" {
            self.operator("\n");
        }
    }
}
