//! The arguments of a wrapper or a builtin, taken apart by the catalogue and kept as the shell's own text.

use tenter_catalogue::{self as catalogue, Given, Parsed, Role};

use super::text::Text;

pub struct Options<'t> {
    pub parsed: Parsed,
    arguments: &'t [Text],
}

impl<'t> Options<'t> {
    /// `program` is a plain name.
    pub fn of(program: &str, arguments: &'t [Text]) -> Self {
        let texts = Vec::from_iter(arguments.iter().map(Text::written));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        Self::parsed(catalogue::parse(catalogue::find(program).map(|(program, _)| program), &texts), arguments)
    }

    pub fn parsed(parsed: Parsed, arguments: &'t [Text]) -> Self {
        Self { parsed, arguments }
    }

    /// The arguments from where the program's own options end.
    pub fn rest(&self) -> &'t [Text] {
        &self.arguments[self.parsed.rest..]
    }

    pub fn first_operand(&self) -> Option<&'t Text> {
        self.parsed.operands.first().map(|operand| &self.arguments[operand.word])
    }

    pub fn has(&self, name: &str) -> bool {
        self.parsed.has(name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.parsed.has_any(names)
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.parsed.has_role(role)
    }

    pub fn value(&self, name: &str) -> Option<Text> {
        self.values_where(|option| option.spec.is_some() && option.name == name).pop()
    }

    pub fn role_values(&self, role: Role) -> Vec<Text> {
        self.values_where(|option| option.has_role(role))
    }

    fn values_where(&self, is_wanted: impl Fn(&Given) -> bool) -> Vec<Text> {
        let spans = self.parsed.options.iter().filter(|option| is_wanted(option)).filter_map(|option| option.value);
        spans.map(|span| self.arguments[span.word].skip(span.offset)).collect()
    }
}
