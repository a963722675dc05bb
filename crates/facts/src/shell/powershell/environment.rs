//! The drive `Env:`, which holds the environment.

use super::binding::Bound;
use super::session::Session;
use super::value::{Item, Values};
use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::Context;

impl Session<'_, '_> {
    pub fn on_environment(&mut self, bound: &Bound, names: &[Text], context: &Context) -> Result<Values> {
        let mut output = Vec::new();
        for name in names {
            let written = name.written();
            match bound.name {
                "Get-ChildItem" | "Get-Item" | "Get-Content" if name.known().is_none_or(str::is_empty) => {
                    let printed = self.invoke(&[Text::literal("printenv")], None, context)?;
                    let all = vec![Item::Text(Text::opaque().fed_by(&printed))];
                    let pattern = written.trim_matches('*').replace('*', ".*");
                    output.extend(if pattern.is_empty() {
                        all
                    } else {
                        self.pick_lines(all, &[Item::literal(pattern)], context)?
                    });
                }
                "Get-ChildItem" | "Get-Item" | "Get-Content" => {
                    output.extend(self.get(&format!("env:{written}"), context))
                }
                "Test-Path" => {}
                _ if name.known().is_some() => {
                    self.set(&format!("env:{written}"), [bound.values("-Name"), bound.values("-Value")].concat())
                }
                _ => {}
            }
        }
        Ok(output)
    }
}

/// What follows `Env:` in a path.
pub fn variable_name(path: &Text) -> Option<Text> {
    let is_variable = path.head().get(..4).is_some_and(|drive| drive.eq_ignore_ascii_case("env:"));
    is_variable.then(|| path.skip(if path.head()[4..].starts_with('/') { 5 } else { 4 }))
}
