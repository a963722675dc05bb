//! The classes of .NET. A method that does a cmdlet's work is listed as that cmdlet.

use super::operators::answer;
use super::paths::split_path;
use super::session::Session;
use super::value::{self, Item, Values, derived, is_listed, known};
use crate::programs::words::is_absolute;
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;
use crate::{Writing, place};

/// Classes, their methods, and the cmdlet with the parameter that each argument is.
const AS_CMDLETS: [(&str, &str, &str); 14] = [
    ("io.file io.fileinfo", "readalllines readlines", "Get-Content -LiteralPath"),
    (
        "io.file io.fileinfo io.streamreader",
        "readalltext readallbytes opentext openread new",
        "Get-Content -LiteralPath",
    ),
    (
        "io.file io.streamwriter",
        "writealltext writealllines writeallbytes create createtext new",
        "Set-Content -LiteralPath -Value",
    ),
    ("io.file", "appendalltext appendalllines appendtext", "Add-Content -LiteralPath -Value"),
    ("io.file io.fileinfo io.directory", "delete", "Remove-Item -LiteralPath -Recurse"),
    ("io.file io.fileinfo", "copy copyto", "Copy-Item -LiteralPath -Destination"),
    ("io.file io.fileinfo io.directory", "move moveto", "Move-Item -LiteralPath -Destination -Force"),
    ("io.directory io.fileinfo", "createdirectory create", "mkdir -Path"),
    ("io.directory", "getfiles getdirectories enumeratefiles", "Get-ChildItem -LiteralPath -Filter -Recurse"),
    ("io.file io.directory", "exists getlastwritetime getattributes", "Test-Path -LiteralPath"),
    ("io.compression.zipfile", "extracttodirectory", "Expand-Archive -LiteralPath -DestinationPath"),
    ("io.compression.zipfile", "createfromdirectory", "Compress-Archive -LiteralPath -DestinationPath"),
    ("net.webclient", "downloadstring downloaddata downloadfile", "Invoke-WebRequest -Uri -OutFile"),
    ("console", "write writeline", "Write-Host -InputObject"),
];
/// Their methods only work out a value.
const PURE: [&str; 22] = [
    "math",
    "string",
    "char",
    "int",
    "long",
    "double",
    "regex",
    "datetime",
    "timespan",
    "guid",
    "convert",
    "uri",
    "array",
    "version",
    "enum",
    "bitconverter",
    "io.path",
    "io.fileinfo",
    "net.webclient",
    "diagnostics.stopwatch",
    "psobject",
    "pscustomobject",
];
const PURE_FAMILIES: [&str; 4] = ["text.", "collections.", "security.cryptography.", "globalization."];
const PATH_PARAMETERS: [&str; 5] = ["-LiteralPath", "-Path", "-Destination", "-DestinationPath", "-OutFile"];

impl Session<'_, '_> {
    pub fn static_method(
        &mut self,
        class: &str,
        name: &str,
        arguments: &[Values],
        context: &Context,
    ) -> Result<Values> {
        let argument = |index: usize| arguments.get(index).map_or(&[][..], Vec::as_slice);
        let path = || self.walker.windows_path(&value::text(argument(0)), false);
        Ok(match (class, name) {
            ("io.path", "combine" | "join") => {
                let parts = arguments.concat();
                let last_root = parts.iter().rposition(|part| name == "combine" && is_absolute(part.text().head()));
                vec![Item::Text(value::joined(&parts[last_root.unwrap_or(0)..], "/"))]
            }
            ("io.streamwriter", "new") if known(argument(1)) == Some("True") => {
                self.other_method("io.file", "appendtext", &arguments[..1], context)?
            }
            (_, "new") if class.starts_with("collections.") && arguments.is_empty() => Vec::new(),
            ("io.path", "getfullpath") => vec![Item::Text(self.process_path(&value::text(argument(0))))],
            ("io.path", "getdirectoryname") => vec![Item::Text(split_path(&path()).0)],
            ("io.path", "getfilename") => vec![Item::Text(split_path(&path()).1)],
            ("io.path", "gettemppath") => vec![Item::Text(self.in_temp("", context))],
            ("io.path", "gettempfilename") => vec![Item::Text(self.in_temp("tmpXXXXXX.tmp", context))],
            ("io.fileinfo" | "io.directoryinfo", "new") => {
                vec![Item::File(self.process_path(&value::text(argument(0))))]
            }
            ("string", "format") => self.format(argument(0), &arguments.get(1..).unwrap_or_default().concat())?,
            ("string", "isnullorempty" | "isnullorwhitespace") | ("regex", "ismatch") => answer(),
            ("scriptblock", "create") => vec![Item::Block(self.compile(&value::text(argument(0)), context)?)],
            ("environment", _) => {
                self.environment(name, argument(0), arguments.get(1..).unwrap_or_default(), context)?
            }
            _ => self.other_method(class, name, arguments, context)?,
        })
    }

    fn other_method(&mut self, class: &str, name: &str, arguments: &[Values], context: &Context) -> Result<Values> {
        let Some((.., call)) =
            AS_CMDLETS.iter().find(|(classes, methods, _)| is_listed(classes, class) && is_listed(methods, name))
        else {
            let arguments = arguments.concat();
            if PURE.contains(&class) || PURE_FAMILIES.iter().any(|family| class.starts_with(family)) {
                return self.run_blocks(&arguments, &[], context).map(|_| vec![derived(&arguments)]);
            }
            return self.unknown_call(&format!("[{class}]::{name}"), &arguments, context);
        };
        let mut words = call.split(' ');
        let cmdlet = words.next().unwrap_or_default();
        let placed = |(parameter, values): (&'static str, &Values)| match &values[..] {
            [Item::Text(path)] if PATH_PARAMETERS.contains(&parameter) => {
                (parameter, vec![Item::Text(self.process_path(path))])
            }
            _ => (parameter, values.clone()),
        };
        let named = Vec::from_iter(words.zip(arguments).map(placed));
        let named = Vec::from_iter(named.iter().map(|(parameter, values)| (*parameter, values.as_slice())));
        let first = self.walker.facts.touches.len();
        let mut output = self.cmdlet(cmdlet, &named, None, context)?;
        // It overwrites only if a third argument says so.
        if cmdlet == "Copy-Item" && arguments.get(2).is_none_or(|overwrites| value::is_false(overwrites)) {
            self.walker.facts.touches[first..].iter_mut().for_each(|touch| touch.writing = Writing::Edits);
        }
        if name == "readalltext" {
            output = self.kept(output, "(text)", context)?;
            output = vec![derived(&output)];
        }
        Ok(output)
    }

    fn environment(&mut self, method: &str, name: &[Item], rest: &[Values], context: &Context) -> Result<Values> {
        Ok(match (method, known(name)) {
            ("getenvironmentvariable", Some(name)) => self.get(&format!("env:{name}"), context),
            ("getenvironmentvariable", None) => vec![derived(name)],
            ("getenvironmentvariables", _) => {
                self.cmdlet("Get-ChildItem", &[("-Path", &[Item::literal("env:")])], None, context)?
            }
            ("getfolderpath", Some(folder)) if folder.eq_ignore_ascii_case("userprofile") => self.get("home", context),
            ("getfolderpath", _) => answer(),
            ("setenvironmentvariable", known_name) => {
                if let Some((name, values)) = known_name.zip(rest.first()) {
                    self.set(&format!("env:{name}"), values.clone());
                }
                // With a user or the machine as its target, it outlasts this process.
                match rest.get(1).and_then(|target| known(target)).filter(|it| !it.eq_ignore_ascii_case("process")) {
                    Some(_) => self.unknown_call("setx", name, context)?,
                    None => Vec::new(),
                }
            }
            _ => self.unknown_call(&format!("[environment]::{method}"), name, context)?,
        })
    }

    pub fn static_property(&self, class: &str, name: &str) -> Item {
        match (class, name) {
            ("environment", "currentdirectory") => Item::Text(Text::from(&*self.start)),
            ("environment", "newline") => Item::literal("\n"),
            ("io.path", "directoryseparatorchar") => Item::literal("/"),
            ("string", "empty") => Item::literal(""),
            ("io.searchoption", "topdirectoryonly") => Item::literal("False"),
            ("environmentvariabletarget", _) => Item::literal(name),
            _ => Item::Text(Text::new(Kind::Unknown, format!("$([{class}]::{name})"))),
        }
    }

    /// A path as .NET reads it.
    pub fn process_path(&self, written: &Text) -> Text {
        let path = self.walker.windows_path(written, false);
        if self.start == self.walker.shell.cwd {
            path
        } else {
            Text::from(&place::enter(&self.start, &path.word())).fed_by(&path)
        }
    }

    pub fn in_temp(&self, name: &str, context: &Context) -> Text {
        Text::joined(&[self.walker.windows_variable("TEMP", context), Text::literal(name)], "/")
    }
}
