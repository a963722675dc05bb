//! The names by which programs and cmdlets are found.

use std::collections::BTreeMap;

use crate::fields::{Fields, Result};

/// The rows of each table, by name.
#[derive(Default)]
pub struct Names {
    pub programs: BTreeMap<String, String>,
    pub cmdlets: BTreeMap<String, String>,
}

impl Names {
    /// Adds those of the file at this index. Returns whether it describes cmdlets.
    pub fn add(&mut self, name: &str, index: usize, fields: &mut Fields) -> Result<bool> {
        let (cmdlets, stands_for) = (fields.texts("cmdlets")?, fields.text("stands-for")?);
        for entry in &cmdlets {
            let own = entry.split(' ').next().unwrap_or_default();
            for known in entry.split(' ') {
                insert(&mut self.cmdlets, &known.to_ascii_lowercase(), own, index)?;
            }
            let plain = own.to_ascii_lowercase();
            insert(&mut self.programs, &plain, stands_for.as_deref().unwrap_or(&plain), index)?;
        }
        if cmdlets.is_empty() {
            if stands_for.is_some() {
                return Err("`stands-for` goes only with `cmdlets`".into());
            }
            insert(&mut self.programs, name, name, index)?;
        }
        for alias in fields.texts("aliases")? {
            insert(&mut self.programs, &alias, name, index)?;
        }
        for other in fields.texts("also")? {
            insert(&mut self.programs, &other, &other, index)?;
        }
        Ok(!cmdlets.is_empty())
    }
}

fn insert(table: &mut BTreeMap<String, String>, known: &str, canonical: &str, index: usize) -> Result<()> {
    if known != known.to_ascii_lowercase() {
        return Err(format!("write `{known}` in lower case"));
    }
    match table.insert(known.to_owned(), format!("({known:?}, {canonical:?}, &PROGRAM_{index}),")) {
        Some(_) => Err(format!("`{known}` is already the name of a program")),
        None => Ok(()),
    }
}
