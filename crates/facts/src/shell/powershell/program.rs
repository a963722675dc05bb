//! The command line of `pwsh` and `powershell` themselves.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::shell::Result;
use crate::shell::text::Text;
use crate::shell::walker::{Context, Walker};

/// The options that take a value, each with its short forms. Any start of a name will do too.
const WITH_VALUE: [&str; 12] = [
    "executionpolicy",
    "ep",
    "windowstyle",
    "outputformat",
    "of",
    "inputformat",
    "if",
    "configurationname",
    "settingsfile",
    "version",
    "psconsolefile",
    "custompipename",
];

enum Code {
    Text(Text),
    Input,
    /// It runs a file, or nothing.
    Other,
}

impl Walker<'_> {
    pub fn powershell_program(&mut self, name: &str, argv: &[Text], context: &Context) -> Result<Text> {
        let (code, folder) = code_of(name, &argv[1..])?;
        let code = match code {
            Code::Text(text) => text,
            Code::Input if !context.stdin.pieces.is_empty() => Text::clone(&context.stdin),
            Code::Input | Code::Other => return self.program(name, argv, context),
        };
        if !code.has_known_text() {
            return self.unread_script(argv, &code, context);
        }
        self.subshell(|walker| {
            walker.shell = walker.shell.child();
            if let Some(folder) = folder {
                let folder = walker.windows_path(&folder, false);
                walker.shell.enter(&folder.word());
            }
            walker.powershell(&code, &context.in_new_process().under(name))
        })
    }
}

/// Also returns the folder that it starts in.
fn code_of(name: &str, mut arguments: &[Text]) -> Result<(Code, Option<Text>)> {
    let mut folder = None;
    while let Some((first, rest)) = arguments.split_first() {
        let Some(option) = first
            .known()
            .filter(|it| it.len() > 1 && it.starts_with(['-', '/']) && !it.trim_start_matches('/').contains('/'))
        else {
            // Windows PowerShell takes a bare word for a command, and PowerShell 7 takes it for a file.
            let is_command = name == "powershell" && !first.written().to_lowercase().ends_with(".ps1");
            return Ok((if is_command { Code::Text(Text::joined(arguments, " ")) } else { Code::Other }, folder));
        };
        let option = option.trim_start_matches(['-', '/']).to_ascii_lowercase();
        let is = |whole: &str| whole.starts_with(&option);
        arguments = rest;
        let code = match rest.first() {
            Some(next) if is("command") && next.known() == Some("-") => Code::Input,
            Some(_) if is("command") => Code::Text(Text::joined(rest, " ")),
            Some(next) if is("commandwithargs") || option == "cwa" => Code::Text(next.clone()),
            Some(next) if is("encodedcommand") || option == "ec" => Code::Text(decoded(next)?),
            _ if is("file") => Code::Other,
            next => {
                let names_folder = option == "wd" || (is("workingdirectory") && option.len() > 1);
                folder = next.filter(|_| names_folder).cloned().or(folder);
                if names_folder || (WITH_VALUE.iter().any(|whole| is(whole)) && !is("interactive") && !is("sta")) {
                    arguments = rest.get(1..).unwrap_or_default();
                }
                continue;
            }
        };
        return Ok((code, folder));
    }
    Ok((Code::Input, folder))
}

/// The text is UTF-16 in Base64.
fn decoded(argument: &Text) -> Result<Text> {
    let bytes = argument.known().and_then(|text| BASE64_STANDARD.decode(text).ok());
    let bytes = bytes.ok_or("tenter cannot read the encoded command that PowerShell is given")?;
    let units = Vec::from_iter(bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)));
    Ok(Text::literal(String::from_utf16_lossy(&units)))
}
