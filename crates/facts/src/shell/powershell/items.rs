//! The cmdlets that take paths.

use super::binding::{Bound, Given};
use super::environment::variable_name;
use super::paths::{split, split_path, with_dot_files};
use super::session::Session;
use super::value::{self, Item, Values};
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

/// What is piped to these is text, and no list of paths.
pub const WRITERS: [&str; 7] =
    ["Set-Content", "Add-Content", "Out-File", "Tee-Object", "Export-Csv", "Export-Clixml", "New-Item"];

impl Session<'_, '_> {
    pub fn on_items(
        &mut self,
        called: &str,
        mut bound: Bound,
        mut input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let paths = self.take_paths(&mut bound, &mut input, context)?;
        if let Some(names) = Option::<Vec<_>>::from_iter(paths.iter().map(variable_name)).filter(|it| !it.is_empty()) {
            return self.on_environment(&bound, &names, context);
        }
        let piped = Vec::from_iter(paths.iter().cloned().map(Item::File));
        let computed = self.run_blocks(&bound.all_values(), &piped, context)?;
        for (_, values) in &mut bound.named {
            values
                .iter_mut()
                .filter(|it| matches!(it[..], [Item::Block(_)]))
                .for_each(|it| *it = vec![value::derived(&computed)]);
        }
        let paths = with_dot_files(self.narrowed(&bound, paths)?, &bound);
        self.readers.push(self.walker.next_index());
        let files = Vec::from_iter(paths.iter().cloned().map(Item::File));
        match bound.name {
            "Set-Location" | "Push-Location" | "Pop-Location" => return self.go_to(bound.name, paths, context),
            "New-Item" => return self.new_item(called, bound, paths, input, context),
            "Select-String" => return self.select_string(bound, paths, input, context),
            "Copy-Item" | "Move-Item" if !bound.has("-Destination") => {
                bound.named.push(("-Destination", Some(vec![Item::literal(".")])))
            }
            _ => {}
        }
        bound.named.push(("-Path", Some(files.clone())));
        let (input, first) = (bound.take("-Value").or(input), self.walker.facts.touches.len());
        let printed = self.list(&bound, input.clone(), context)?;
        self.note_rewrites(first);
        Ok(match bound.name {
            "Get-ChildItem" if bound.has("-Name") => {
                let depth = Text::new(Kind::Pattern, if bound.has("-Recurse") { "**/" } else { "" });
                paths.iter().map(|path| Item::Text(Text::joined(&[depth.clone(), split_path(path).1], ""))).collect()
            }
            "Get-ChildItem" | "Get-Item" | "Resolve-Path" | "Convert-Path" => {
                files.into_iter().map(|it| Item::File(self.absolute(&it.text()))).collect()
            }
            "Get-Location" => self.get("pwd", context),
            "Join-Path" => self.join_path(&bound, &paths)?,
            "Split-Path" => paths.iter().map(|path| split(&bound, path)).collect(),
            "Get-Content" if bound.has("-Raw") => {
                vec![value::derived(&self.kept(vec![Item::Text(printed)], "(text)", context)?)]
            }
            "Tee-Object" if bound.has("-Variable") => {
                let kept = self.kept(vec![Item::Text(printed.clone())], "value", context)?;
                self.set(&value::text(&bound.values("-Variable")).written().to_lowercase(), kept);
                vec![Item::Text(printed)]
            }
            name if WRITERS.contains(&name) && name != "Tee-Object" => Vec::new(),
            _ => vec![Item::Text(printed)],
        })
    }

    fn go_to(&mut self, name: &str, paths: Vec<Text>, context: &Context) -> Result<Values> {
        let builtin = match name {
            "Set-Location" => "cd",
            "Push-Location" => "pushd",
            _ => "popd",
        };
        let here = (builtin == "pushd" && paths.is_empty()).then(|| Text::literal("."));
        let argv = Vec::from_iter([Text::literal(builtin)].into_iter().chain(paths).chain(here));
        self.invoke(&argv, None, context).map(|_| Vec::new())
    }

    fn new_item(
        &mut self,
        called: &str,
        mut bound: Bound,
        mut paths: Vec<Text>,
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        if let Some(name) = bound.take("-Name") {
            let name = self.walker.windows_path(&value::text(&name), false);
            self.walker.budget.spend(paths.len() * name.size())?;
            let within = |folder: &Text| Text::joined(&[folder.clone(), name.clone()], "/");
            paths = if paths.is_empty() { vec![name.clone()] } else { paths.iter().map(within).collect() };
        }
        let kind = value::text(&bound.values("-ItemType")).written().to_lowercase();
        let (value, files) = (bound.take("-Value").or(input), Vec::from_iter(paths.iter().cloned().map(Item::File)));
        let program: &[&str] = match kind.chars().next() {
            _ if bound.has("-WhatIf") => &[],
            Some('s' | 'j' | 'h') => &["ln", "-sn", "--relative"],
            Some('d' | 'c') => &["mkdir", "-p"],
            _ if matches!(called, "mkdir" | "md") => &["mkdir", "-p"],
            _ => &[],
        };
        if program.is_empty() {
            bound.named.push(("-Path", Some(files.clone())));
            self.list(&bound, Some(value.unwrap_or_default()), context)?;
        } else {
            let target = value.iter().flatten().map(|item| self.walker.windows_path(&item.text(), false));
            let argv = Vec::from_iter(program.iter().map(|word| Text::literal(*word)).chain(target).chain(paths));
            self.invoke(&argv, None, context)?;
        }
        Ok(files)
    }

    fn select_string(
        &mut self,
        mut bound: Bound,
        mut paths: Vec<Text>,
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let imply = |bound: &mut Bound, option: &str| bound.rest.push(Given::Parameter(option.into(), None));
        if !bound.has("-CaseSensitive") {
            imply(&mut bound, "--ignore-case");
        }
        // All the files of a folder are searched as `grep -r` would search them.
        if let [all] | [all, _] = &paths[..]
            && all.written().ends_with("/*")
            && paths[1..].iter().all(|other| other.written().ends_with("/.*"))
        {
            let folder = split_path(all).0;
            paths = vec![if folder.written().ends_with("/**") { split_path(&folder).0 } else { folder }];
            imply(&mut bound, "--recursive");
        }
        bound.named.push(("-Path", Some(paths.into_iter().map(Item::File).collect())));
        Ok(vec![Item::Text(self.list(&bound, input, context)?)])
    }
}
