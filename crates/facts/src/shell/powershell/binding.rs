//! Gives a cmdlet's arguments to its parameters, as PowerShell does: by a name or the start of one, or else by position.

use tenter_catalogue::{OptionSpec, Program, Value};

use super::value::{Item, Values, is_false, known};

/// Every cmdlet has these, and they change nothing of what it does.
const COMMON_VALUES: &str = "erroraction ea warningaction wa informationaction infa progressaction proga errorvariable \
    ev warningvariable wv informationvariable iv outvariable ov outbuffer ob pipelinevariable pv";
const COMMON_SWITCHES: &str = "verbose vb debug db confirm cf";

#[derive(Clone)]
pub enum Given {
    /// With its dash, and with the value after a colon.
    Parameter(String, Option<Values>),
    Value(Values),
}

pub struct Bound {
    /// The cmdlet's own name.
    pub name: &'static str,
    pub takes_paths: bool,
    /// By the parameter's full name. A switch has no values.
    pub named: Vec<(&'static str, Option<Values>)>,
    /// What no known parameter takes.
    pub rest: Vec<Given>,
}

/// The catalogue also lists the spellings of the program that a cmdlet stands for.
pub fn spellings(spec: &'static OptionSpec) -> impl Iterator<Item = &'static str> {
    let is_powershells = |it: &&str| it.len() > 2 && (it.as_bytes()[1].is_ascii_uppercase() || *it == "-wi");
    spec.spellings.iter().copied().filter(is_powershells)
}

fn starts_with(name: &str, wanted: &str) -> bool {
    name.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted))
}

fn find(program: &'static Program, wanted: &str) -> Option<&'static OptionSpec> {
    let mut specs = program.root.options.iter();
    let exact = specs.clone().find(|spec| spellings(spec).any(|name| name.eq_ignore_ascii_case(wanted)));
    exact.or_else(|| specs.find(|spec| spellings(spec).any(|name| starts_with(name, wanted))))
}

impl Bound {
    pub fn new(name: &'static str, program: &'static Program, arguments: Vec<Given>) -> Self {
        let takes_paths = program.positional.contains(&"-Path");
        let mut bound = Self { name, takes_paths, named: Vec::new(), rest: Vec::new() };
        let mut arguments = arguments.into_iter().peekable();
        while let Some(argument) = arguments.next() {
            let Given::Parameter(written, attached) = argument else {
                bound.rest.push(argument);
                continue;
            };
            let mut value = |attached: Option<Values>| {
                attached.or_else(|| match arguments.next_if(|next| matches!(next, Given::Value(_)))? {
                    Given::Value(values) => Some(values),
                    Given::Parameter(..) => None,
                })
            };
            let is_among = |names: &str| names.split(' ').any(|name| starts_with(name, &written[1..]));
            match find(program, &written).and_then(|spec| Some((spellings(spec).next()?, spec.value))) {
                Some((_, Value::None)) if attached.as_deref().is_some_and(is_false) => {}
                // Only what is sure to be true makes a dry run.
                Some(("-WhatIf", _)) if attached.as_deref().is_some_and(|it| known(it).is_none()) => {}
                Some((name, Value::None)) => bound.named.push((name, None)),
                Some((name, _)) => bound.named.push((name, Some(value(attached).unwrap_or_default()))),
                None if written.len() > 2 && is_among(COMMON_VALUES) => drop(value(attached)),
                None if written.len() > 2 && is_among(COMMON_SWITCHES) => {}
                None => bound.rest.push(Given::Parameter(written, attached)),
            }
        }
        bound.fill_positions(program);
        bound
    }

    fn fill_positions(&mut self, program: &'static Program) {
        for &name in program.positional {
            let is_taken = self.has(name) || (name == "-Path" && self.has("-LiteralPath"));
            let next = self.rest.iter().position(|given| matches!(given, Given::Value(_))).filter(|_| !is_taken);
            if let Some(Given::Value(values)) = next.map(|index| self.rest.remove(index)) {
                self.named.push((name, Some(values)));
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.named.iter().any(|(own, _)| *own == name)
    }

    pub fn values(&self, name: &str) -> Values {
        let given = self.named.iter().filter(|(own, _)| *own == name);
        given.flat_map(|(_, values)| values.iter().flatten().cloned()).collect()
    }

    /// Removes the parameter. None if it was not given.
    pub fn take(&mut self, name: &str) -> Option<Values> {
        let values = self.has(name).then(|| self.values(name));
        self.named.retain(|(own, _)| *own != name);
        values
    }

    pub fn unnamed(&self) -> Values {
        self.rest.iter().flat_map(Given::values).cloned().collect()
    }

    pub fn all_values(&self) -> Values {
        self.named.iter().flat_map(|(_, values)| values.iter().flatten().cloned()).chain(self.unnamed()).collect()
    }

    pub fn has_unknown_parameter(&self) -> bool {
        let is_long_option = |values: &Values| values.first().is_some_and(|it| it.text().head().starts_with('-'));
        self.rest.iter().any(|given| matches!(given, Given::Parameter(..)))
            || self.named.iter().flat_map(|(_, values)| values).any(is_long_option)
    }
}

impl Given {
    /// A switch is, unless the value after its colon is false or not known.
    pub fn is_surely_on(&self) -> bool {
        !matches!(self, Self::Parameter(_, Some(values)) if is_false(values) || known(values).is_none())
    }

    pub fn values(&self) -> &[Item] {
        match self {
            Self::Parameter(_, values) => values.as_deref().unwrap_or_default(),
            Self::Value(values) => values,
        }
    }
}
