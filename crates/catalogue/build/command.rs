//! A program's tree of subcommands.

use crate::fields::{Fields, Result, variant};
use crate::options;

pub const SYNTAXES: [&str; 3] = ["clusters", "abbreviations", "whole-words"];
const EFFECTS: [&str; 8] = ["read", "write", "delete", "network", "download", "repository", "change", "execute"];
const TAKES: [&str; 4] = ["command", "package", "script", "login"];
const PLACES: [&str; 4] = ["child", "this-shell", "toolchain", "elsewhere"];
const OPERANDS: [&str; 14] = [
    "none",
    "read",
    "write",
    "delete",
    "delete-tree",
    "replace",
    "read-first",
    "write-last",
    "input-output",
    "save-input",
    "edit",
    "rewrite",
    "rewrite-here",
    "scripts",
];
const HOSTS: [&str; 4] = ["none", "operands", "first-operand", "remote-paths"];
const PROVEN: [&str; 5] = ["paths", "trees", "text", "any-words", "none"];
const SWITCHES: [&str; 7] = [
    "takes-packages",
    "spares-contents",
    "options-come-first",
    "options-follow-separator",
    "unknown-options-take-values",
    "takes-operands",
    "interprets",
];

#[derive(Default)]
pub struct Node {
    names: Vec<String>,
    fields: Fields,
    children: Vec<Node>,
}

impl Node {
    pub fn tree(name: String, mut fields: Fields) -> Result<Self> {
        let commands = fields.tables("commands")?;
        let mut root = Self { names: vec![name], fields, children: Vec::new() };
        for mut command in commands {
            let paths = command.texts("names")?;
            if paths.is_empty() {
                return Err("each entry of `commands` needs `names`".into());
            }
            for path in paths {
                let node = path.split(' ').fold(&mut root, Self::child);
                node.fields.merge(command.clone()).map_err(|error| format!("`{path}`: {error}"))?;
            }
        }
        Ok(root)
    }

    /// `word` is a name, or several with `|` between them.
    fn child(&mut self, word: &str) -> &mut Self {
        let names = Vec::from_iter(word.split('|'));
        let found = self.children.iter().position(|child| child.names[0] == names[0]);
        let child = match found {
            Some(index) => &mut self.children[index],
            None => self.children.push_mut(Self::default()),
        };
        for name in names {
            if !child.names.iter().any(|known| known == name) {
                child.names.push(name.to_owned());
            }
        }
        child
    }

    pub fn may_wrap(&self) -> bool {
        self.fields.has("wraps") || self.children.iter().any(Self::may_wrap)
    }

    /// `outer_options` are the names of the options of the commands above it.
    pub fn code(mut self, outer_options: &[String]) -> Result<String> {
        let name = self.names[0].clone();
        self.own_code(outer_options).map_err(|error| format!("`{name}`: {error}"))
    }

    fn own_code(&mut self, outer_options: &[String]) -> Result<String> {
        let mut fields = std::mem::take(&mut self.fields);
        let specs = options::read(&mut fields)?;
        let mut known_options = outer_options.to_vec();
        known_options.extend(specs.iter().map(|spec| spec.spellings[0].clone()));

        let mut code = format!("Command {{ names: &{:?},", self.names);
        code += &format!("options: &[{}],", String::from_iter(specs.iter().map(options::Spec::code)));
        for key in SWITCHES {
            code += &fields.switch_field(key)?;
        }
        let wraps = fields.table("wraps")?;
        let command_is_first_operand = wraps.as_ref().is_some_and(|wraps| !wraps.has("after"));
        let options_end_after = fields.count("options-end-after")?.or(command_is_first_operand.then_some(0));
        let wraps = wraps.map(wrapper).transpose()?;
        code += &format!("options_end_after: {options_end_after:?}, wraps: {},", optional(wraps));
        code += &format!("skip: {}, files: &{:?},", fields.count("skip")?.unwrap_or(0), fields.texts("files")?);
        code += &format!("operands: {},", fields.variant("operands", "Operands", &OPERANDS)?);
        code += &format!("effects: {},", effects(&mut fields)?);
        code += &format!("handler: {:?}, starts_tool: {:?},", fields.text("handler")?, fields.text("starts-tool")?);
        code += &format!("hosts: {},", fields.variant("hosts", "Hosts", &HOSTS)?);
        let proof = fields.table("proof")?.map(|table| proof(table, &known_options)).transpose()?;
        code += &format!("proof: {},", optional(proof));
        code += "cases: &[";
        for entry in fields.tables("cases")? {
            code += &case(entry, &known_options)?;
        }
        fields.finish()?;
        code += "], subcommands: &[";
        for child in std::mem::take(&mut self.children) {
            code += &(child.code(&known_options)? + ",");
        }
        Ok(code + "] }")
    }
}

fn effects(fields: &mut Fields) -> Result<String> {
    let mut code = String::from("EffectSet::NONE");
    for name in fields.texts("effects")? {
        code += &format!(".with({})", variant(&name, "Effect", &EFFECTS)?);
    }
    Ok(code)
}

fn case(mut fields: Fields, known_options: &[String]) -> Result<String> {
    let (with, without) = (fields.texts("with")?, fields.texts("without")?);
    let is_known = |name: &str| {
        known_options
            .iter()
            .any(|known| known == name || name.strip_prefix("--no-") == Some(known.trim_start_matches('-')))
    };
    if let Some(unknown) = with.iter().chain(&without).find(|name| !is_known(name)) {
        return Err(format!("a case names `{unknown}`, which is not the first spelling of a declared option"));
    }
    let mut code = format!("Case {{ with: &{with:?}, without: &{without:?},");
    code += &format!("min_operands: {},", fields.count("min-operands")?.unwrap_or(0));
    let operands = fields.text("operands")?.map(|name| variant(&name, "Operands", &OPERANDS)).transpose()?;
    let files = if fields.has("files") { Some(format!("&{:?}", fields.texts("files")?)) } else { None };
    let effects = if fields.has("effects") { Some(effects(&mut fields)?) } else { None };
    fields.finish()?;
    Ok(format!(
        "{code} operands: {}, files: {}, effects: {} }},",
        optional(operands),
        optional(files),
        optional(effects)
    ))
}

fn proof(mut fields: Fields, known_options: &[String]) -> Result<String> {
    let (unless, also) = (fields.texts("unless")?, fields.texts("also")?);
    if let Some(unknown) = unless.iter().find(|name| !known_options.contains(name)) {
        return Err(format!("its proof names `{unknown}`, which is not the first spelling of a declared option"));
    }
    let operands = fields.variant("operands", "Proven", &PROVEN)?;
    fields.finish()?;
    Ok(format!("Proof {{ operands: {operands}, unless: &{unless:?}, also: &{also:?} }}"))
}

fn wrapper(mut fields: Fields) -> Result<String> {
    let mut code = format!("Wrapper {{ after: &{:?},", fields.texts("after")?);
    code += &format!("takes: {},", fields.variant("takes", "Takes", &TAKES)?);
    code += &format!("place: {},", fields.variant("place", "Place", &PLACES)?);
    code += &fields.switch_field("detached")?;
    fields.finish()?;
    Ok(code + "}")
}

fn optional(code: Option<String>) -> String {
    code.map_or_else(|| "None".into(), |code| format!("Some({code})"))
}
