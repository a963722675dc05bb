//! A command's options. Listing one under a role declares it too.

use crate::fields::{Fields, Result, variant};

/// The keys that only declare options, with the value that those take.
const KINDS: [(&str, &str); 5] =
    [("flags", "None"), ("values", "One"), ("attached", "Attached"), ("pairs", "NameAndValue"), ("lists", "List")];
/// The keys that give options a role, with the value that those take unless they are declared otherwise.
const ROLES: [(&str, &str); 22] = [
    ("reads", "One"),
    ("writes", "One"),
    ("replaces", "One"),
    ("appends", "None"),
    ("spares", "None"),
    ("chdir", "One"),
    ("runs", "One"),
    ("splits", "One"),
    ("code", "One"),
    ("module", "One"),
    ("gives-script", "One"),
    ("recursive", "None"),
    ("dry-run", "None"),
    ("inert", "None"),
    ("detaches", "None"),
    ("starts-shell", "None"),
    ("leaves-folder", "None"),
    ("runs-input", "None"),
    ("ends-options", "None"),
    ("names-host", "One"),
    ("names-package", "One"),
    ("adds-package", "One"),
];

pub struct Spec {
    pub spellings: Vec<String>,
    value: &'static str,
    roles: Vec<String>,
}

pub fn read(fields: &mut Fields) -> Result<Vec<Spec>> {
    let mut specs: Vec<Spec> = Vec::new();
    for (key, value) in KINDS {
        for entry in fields.texts(key)? {
            declare(&mut specs, &entry, value)?;
        }
    }
    for (key, value) in ROLES {
        for entry in fields.texts(key)? {
            let index = match specs.iter().position(|spec| spec.spellings[0] == entry) {
                Some(index) => index,
                None => declare(&mut specs, &entry, value)?,
            };
            specs[index].roles.push(variant(key, "Role", &[key])?);
        }
    }
    Ok(specs)
}

fn declare(specs: &mut Vec<Spec>, entry: &str, value: &'static str) -> Result<usize> {
    let spellings = Vec::from_iter(entry.split(' ').map(str::to_owned));
    for spelling in &spellings {
        if !spelling.starts_with('-') {
            return Err(format!("each spelling in `{entry}` must start with a dash"));
        }
        if specs.iter().any(|spec| spec.spellings.contains(spelling)) {
            return Err(format!("`{spelling}` is declared twice; to give it a role, name only its first spelling"));
        }
    }
    specs.push(Spec { spellings, value, roles: Vec::new() });
    Ok(specs.len() - 1)
}

impl Spec {
    pub fn code(&self) -> String {
        let Self { spellings, value, roles } = self;
        format!("OptionSpec {{ spellings: &{spellings:?}, value: Value::{value}, roles: &[{}] }},", roles.join(","))
    }
}
