//! Operators and their precedence.

use super::operands::{Mode, number_length};
use super::parser::{DASHES, Parser, is_quote};
use super::{Expression, Result};

/// The operators that bind most loosely come first.
const LEVELS: [&str; 8] = [
    "-and -or -xor",
    "-band -bor -bxor",
    "-eq -ne -lt -le -gt -ge -like -notlike -match -notmatch -replace -contains -notcontains -in -notin -split -join \
     -is -isnot -as -shl -shr",
    "??",
    "+ -",
    "* / %",
    "-f",
    "..",
];

fn level_of(operator: &str) -> Option<usize> {
    LEVELS.iter().position(|level| level.split(' ').any(|known| known == operator))
}

impl Parser<'_> {
    /// The blanks after it are taken too.
    pub fn expression(&mut self) -> Result<Expression> {
        self.choice(true)
    }

    /// For an item of a list that has commas of its own.
    pub fn expression_without_commas(&mut self) -> Result<Expression> {
        self.choice(false)
    }

    fn choice(&mut self, has_commas: bool) -> Result<Expression> {
        let condition = self.binary(has_commas)?;
        if self.rest().starts_with("??") || !self.cursor.eat("?") {
            return Ok(condition);
        }
        self.nested(|parser| {
            parser.skip_lines()?;
            let one = parser.choice(has_commas)?;
            parser.expect(":")?;
            parser.skip_lines()?;
            Ok(Expression::Choice(Box::new([condition, one, parser.choice(has_commas)?])))
        })
    }

    fn binary(&mut self, has_commas: bool) -> Result<Expression> {
        let (first, mut rest) = (self.list(has_commas)?, Vec::new());
        while let Some(operator) = self.binary_operator() {
            self.skip_lines()?;
            rest.push((operator, self.list(has_commas)?));
        }
        Ok(by_precedence(first, rest))
    }

    /// Without the `c` or `i` that says whether letter case counts.
    fn binary_operator(&mut self) -> Option<String> {
        if let Some((word, length)) = self.dashed_word() {
            let uncased = word.strip_prefix("-c").or(word.strip_prefix("-i")).map(|rest| format!("-{rest}"));
            let operator = [Some(word), uncased].into_iter().flatten().find(|it| level_of(it).is_some())?;
            self.cursor.take(length);
            return Some(operator);
        }
        let rest = self.rest();
        let symbol = ["??", "..", "+", "*", "/", "%"].into_iter().find(|symbol| rest.starts_with(symbol));
        let after = symbol.map_or_else(|| rest.strip_prefix(DASHES), |symbol| rest.strip_prefix(symbol))?;
        // These are `+=` and its kin, and the redirection `*>`.
        if after.starts_with(['=', '>']) {
            return None;
        }
        self.cursor.take(rest.len() - after.len());
        Some(symbol.unwrap_or("-").into())
    }

    /// A dash and the letters after it, in lower case, with their length in the text.
    fn dashed_word(&self) -> Option<(String, usize)> {
        let after = self.rest().strip_prefix(DASHES)?;
        let letters = after.bytes().take(16).take_while(u8::is_ascii_alphabetic).count();
        let word = format!("-{}", after[..letters].to_ascii_lowercase());
        (letters > 0).then_some((word, self.rest().len() - after.len() + letters))
    }

    pub fn unary_ahead(&self) -> Option<(String, usize)> {
        if let Some(found) = self.dashed_word() {
            return matches!(&*found.0, "-not" | "-bnot" | "-split" | "-join").then_some(found);
        }
        let symbol = ["++", "--", "!", "+", ","].into_iter().find(|symbol| self.rest().starts_with(symbol));
        let dash = self.cursor.peek().filter(|first| DASHES.contains(first));
        symbol.map(|it| (it.into(), it.len())).or(dash.map(|dash| ("-".into(), dash.len_utf8())))
    }

    fn list(&mut self, has_commas: bool) -> Result<Expression> {
        let mut items = vec![self.unary()?];
        while has_commas && self.cursor.eat(",") {
            self.skip_lines()?;
            items.push(self.unary()?);
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Expression::List(items) })
    }

    pub fn unary(&mut self) -> Result<Expression> {
        self.cursor.count_token()?;
        if let Some((operator, length)) = self.unary_ahead() {
            self.cursor.take(length);
            self.skip_lines()?;
            return Ok(Expression::Unary(operator, Box::new(self.nested(Self::unary)?)));
        }
        let operand = if self.cursor.eat("[") { self.after_type()? } else { self.operand(Mode::Expression)? };
        self.skip_blanks()?;
        let Some(operator) = self.cursor.eat_any(&["++", "--"]) else { return Ok(operand) };
        self.skip_blanks()?;
        Ok(Expression::Unary(operator.into(), Box::new(operand)))
    }

    fn after_type(&mut self) -> Result<Expression> {
        let name = self.type_name()?;
        if self.rest().starts_with("::") || (self.at(&['.']) && number_length(self.rest()) == 0) {
            return self.members(Expression::Type(name), Mode::Expression);
        }
        self.skip_blanks()?;
        let has_operand = self.at(&['$', '(', '[', '{', '@'])
            || self.rest().starts_with(is_quote)
            || number_length(self.rest()) > 0
            || (self.unary_ahead().is_some() && !self.at(&[',']));
        Ok(if has_operand {
            Expression::Cast(name, Box::new(self.nested(Self::unary)?))
        } else {
            Expression::Type(name)
        })
    }
}

/// Cuts a run of operators at those that bind most loosely, and each piece in turn.
fn by_precedence(first: Expression, rest: Vec<(String, Expression)>) -> Expression {
    let Some(loosest) = rest.iter().map(|(operator, _)| level_of(operator)).min() else { return first };
    let mut pieces = vec![(String::new(), first, Vec::new())];
    for (operator, operand) in rest {
        match pieces.last_mut() {
            Some((_, _, tighter)) if level_of(&operator) != loosest => tighter.push((operator, operand)),
            _ => pieces.push((operator, operand, Vec::new())),
        }
    }
    let mut grouped =
        Vec::from_iter(pieces.into_iter().map(|(operator, first, rest)| (operator, by_precedence(first, rest))));
    let (_, first) = grouped.remove(0);
    Expression::Binary(Box::new(first), grouped)
}
