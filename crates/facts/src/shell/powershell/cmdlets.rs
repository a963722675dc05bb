//! Lists a cmdlet whose arguments are bound, and works out what it outputs.

use super::binding::Bound;
use super::commands::words;
use super::operators::answer;
use super::session::Session;
use super::value::{self, Item, Values, derived, known};
use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::Context;

/// The values of these are a cmdlet's operands, in this order.
const OPERANDS: [&str; 6] = ["-Path", "-LiteralPath", "-Uri", "-Destination", "-NewName", "-InputObject"];
const PATH_OPTIONS: [&str; 5] = ["-Destination", "-NewName", "-DestinationPath", "-OutFile", "-InFile"];
/// These output some of the items that they are given.
const PICKERS: [&str; 3] = ["Select-Object", "Sort-Object", "Get-Unique"];

impl Session<'_, '_> {
    /// `called` is the name or alias that the script uses, in lower case.
    pub fn run_cmdlet(
        &mut self,
        called: &str,
        mut bound: Bound,
        input: Option<Values>,
        context: &Context,
    ) -> Result<Values> {
        let is_printer = bound.name.starts_with("Write-");
        let input = if is_printer { input } else { bound.take("-InputObject").or(input) };
        match bound.name {
            "ForEach-Object" => self.foreach_object(&bound, input.unwrap_or_default(), context),
            "Where-Object" => self.where_object(&bound, input.unwrap_or_default(), context),
            "Invoke-Expression" => {
                let code = self.kept(bound.take("-Command").or(input).unwrap_or_default(), "input", context)?;
                let block = self.compile(&value::joined(&code, "\n"), context)?;
                self.sequence(&block.statements, &context.undecided().under("invoke-expression"))
            }
            "Invoke-Command" | "Start-Job" | "Start-ThreadJob" | "Measure-Command" => {
                self.list(&bound, None, context)?;
                self.invoke_command(&bound, context)
            }
            "Start-Process" if !bound.has("-WhatIf") => self.start_process(&bound, context),
            "New-Object" if bound.has("-TypeName") => {
                let class = value::text(&bound.values("-TypeName")).written().to_lowercase();
                let arguments = Vec::from_iter(bound.values("-ArgumentList").into_iter().map(|item| vec![item]));
                self.static_method(class.strip_prefix("system.").unwrap_or(&class), "new", &arguments, context)
            }
            "Set-Variable" | "New-Variable" | "Clear-Variable" | "Remove-Variable" => {
                let values = self.kept(bound.take("-Value").or(input).unwrap_or_else(answer), "value", context)?;
                self.set(&value::text(&bound.values("-Name")).written().to_lowercase(), values);
                self.list(&bound, None, context).map(|_| Vec::new())
            }
            "New-TemporaryFile" => {
                self.list(&bound, None, context).map(|_| vec![Item::File(self.in_temp("tmpXXXXXX.tmp", context))])
            }
            _ if is_printer => self.print(bound, input, context),
            _ if bound.takes_paths => self.on_items(called, bound, input, context),
            _ => self.reshape(&bound, input, context),
        }
    }

    fn print(&mut self, mut bound: Bound, input: Option<Values>, context: &Context) -> Result<Values> {
        let piped = self.kept(input.unwrap_or_default(), "input", context)?;
        bound.named.push(("-InputObject", Some(piped)));
        let values = [bound.values("-InputObject"), bound.unnamed()].concat();
        // What it outputs is listed where that is shown, and a variable may get it instead.
        if bound.name == "Write-Output" && values.iter().any(|item| item.text().known().is_none()) {
            return Ok(values);
        }
        self.list(&bound, None, context)?;
        Ok(if bound.name == "Write-Output" { values } else { Vec::new() })
    }

    /// A cmdlet that names no file.
    fn reshape(&mut self, bound: &Bound, input: Option<Values>, context: &Context) -> Result<Values> {
        let arguments = bound.all_values();
        let properties = [bound.values("-ExpandProperty"), bound.values("-Property")].concat();
        let is_open = |item: &Item| matches!(item, Item::Text(text) if text.partial && text.pieces.is_empty());
        let has_blocks = arguments.iter().any(|item| matches!(item, Item::Block(_) | Item::Table(_)));
        let mut items = input.clone().unwrap_or_default();
        if has_blocks || !properties.is_empty() {
            items = self.kept(items, "_", context)?;
        }
        let computed = self.run_blocks(&arguments, &items, context)?;
        if PICKERS.contains(&bound.name) && !items.iter().any(is_open) {
            self.list(bound, None, context)?;
            let names = Vec::from_iter(properties.chunks(1).filter_map(known).map(str::to_lowercase));
            return Ok(match &names[..] {
                [name] if bound.has("-ExpandProperty") => self.property(&items, name),
                _ if properties.is_empty() || matches!(items[..], [Item::File(_), ..]) => items,
                _ => vec![derived(
                    &[computed, names.iter().flat_map(|name| self.property(&items, name)).collect()].concat(),
                )],
            });
        }
        let piped = input.map(|input| if has_blocks { [items, computed].concat() } else { input });
        let printed = self.list(bound, piped.clone(), context)?;
        // What was no command's output, such as a variable of the environment, is still in what it prints.
        let passed = piped.into_iter().flatten().chain(arguments).filter(|item| item.text().written().contains("${"));
        let shows_input =
            !matches!(bound.name, "Out-Null" | "Measure-Object" | "Set-Clipboard" | "ConvertTo-SecureString")
                && !bound.name.starts_with("Invoke-");
        let passed = Vec::from_iter(passed.filter(|item| shows_input && item.text().from.is_empty()));
        Ok([Item::Text(printed)].into_iter().chain((!passed.is_empty()).then(|| derived(&passed))).collect())
    }

    /// Hands the cmdlet to the walker, with each parameter by its full name and the operands last.
    pub fn list(&mut self, bound: &Bound, input: Option<Values>, context: &Context) -> Result<Text> {
        let word = |name: &str, item: &Item| match item {
            _ if PATH_OPTIONS.contains(&name) => self.walker.windows_path(&item.text(), false),
            // It is sent in capitals.
            Item::Text(method) if name == "-Method" && method.known().is_some() => {
                Text::literal(method.written().to_uppercase())
            }
            _ => item.word(),
        };
        let mut argv = vec![Text::literal(bound.name)];
        for (name, values) in bound.named.iter().filter(|(name, _)| !OPERANDS.contains(name)) {
            match values {
                None => argv.push(Text::literal(*name)),
                Some(values) => argv.extend(values.iter().flat_map(|item| [Text::literal(*name), word(name, item)])),
            }
        }
        let mut operands = Vec::new();
        for name in OPERANDS {
            operands.extend(bound.values(name).iter().map(|item| word(name, item)));
        }
        argv.extend(words(&bound.rest));
        if operands.iter().any(|operand| operand.head().starts_with('-')) {
            argv.push(Text::literal("--"));
        }
        argv.extend(operands);
        let printed = self.invoke(&argv, input, context)?;
        Ok(Text::opaque().fed_by(&printed))
    }
}
