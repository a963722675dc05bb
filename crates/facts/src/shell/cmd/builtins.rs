//! The commands that are part of `cmd`. Each is listed as the program or cmdlet that does the same.

use super::Prompt;
use crate::programs::windows::{Switches, at_any_depth};
use crate::programs::words::{base_name, join, looks_like_file, part};
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;
use crate::{Word, place};

/// These change nothing that a later command depends on.
const IDLE: [&str; 13] =
    ["cls", "color", "endlocal", "exit", "goto", "pause", "prompt", "rem", "setlocal", "shift", "title", "ver", "chcp"];

impl Prompt<'_, '_> {
    pub fn command(&mut self, mut words: Vec<Text>, context: &Context) -> Result<Text> {
        let calls =
            words.iter().take_while(|word| word.head().trim_start_matches('@').eq_ignore_ascii_case("call")).count();
        words.drain(..calls);
        let Some(first) = words.first().map(|word| word.skip(usize::from(word.head().starts_with('@')))) else {
            return Ok(Text::default());
        };
        // An option or a path may follow a builtin's name with no blank, as in `rd/s` and `cd..`.
        let length = first.head().bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, attached) = (first.head()[..length].to_ascii_lowercase(), first.skip(length));
        let is_builtin = attached.pieces.is_empty()
            || attached.head().starts_with('/')
            || (matches!(name.as_str(), "cd" | "echo") && attached.head().starts_with(['.', '\\']));
        let arguments =
            Vec::from_iter([attached].into_iter().filter(|it| !it.pieces.is_empty()).chain(words[1..].iter().cloned()));
        if is_builtin && let Some(output) = self.builtin(&name, &arguments, context)? {
            return Ok(output);
        }
        let mut argv = vec![self.walker.windows_path(&first, false)];
        argv.extend(words[1..].iter().map(|word| self.walker.windows_argument(word)));
        // `D:` alone goes to that drive.
        if argv.len() == 1 && matches!(first.head().as_bytes(), [_, b':']) {
            argv.insert(0, Text::literal("cd"));
        }
        self.walker.invoke(&argv, context)
    }

    fn builtin(&mut self, name: &str, arguments: &[Text], context: &Context) -> Result<Option<Text>> {
        let given = Switches::of(&Vec::from_iter(arguments.iter().map(Text::word)));
        let mut paths = given.paths();
        let program: &[&str] = match name {
            "echo" => return self.run(&["echo"], arguments.to_vec(), context).map(Some),
            "set" => return self.set(&Text::joined(arguments, " "), context).map(Some),
            "start" => return self.start(arguments, context).map(Some),
            "dir" => return self.dir(&given, context).map(Some),
            _ if IDLE.contains(&name) => return Ok(Some(Text::default())),
            "rd" | "rmdir" if given.has("s") => &["rm", "-rf"],
            "rd" | "rmdir" => &["rmdir"],
            "del" | "erase" => {
                paths = split_at(&paths, ',').iter().map(|path| self.deleted(path, given.has("s"))).collect();
                &["rm", "-f"]
            }
            "type" => &["cat"],
            "copy" | "move" if paths.len() == 1 => {
                paths.push(Word::literal("."));
                if name == "copy" { &["cp"] } else { &["mv"] }
            }
            "copy" => {
                // With `+`, the sources are joined into one file.
                let Some((target, sources)) = paths.split_last() else { return Ok(Some(Text::default())) };
                let (mut output, sources) = (Text::default(), split_at(sources, '+'));
                for source in &sources {
                    output.append(&self.run(&["cp"], vec![Text::from(source), Text::from(target)], context)?);
                }
                return Ok(Some(output));
            }
            "find" if !paths.is_empty() => {
                let pattern = Word { text: format!("/c:{}", given.operands[0].text), ..given.operands[0] };
                paths[0] = pattern;
                if given.has("c") { &["findstr", "/m"] } else { &["findstr"] }
            }
            "move" => &["mv"],
            "ren" | "rename" => &["Rename-Item"],
            "md" | "mkdir" => &["mkdir", "-p"],
            "mklink" => {
                paths.reverse();
                &["ln", "-sn"]
            }
            "cd" | "chdir" if paths.is_empty() => &["pwd"],
            "cd" | "chdir" => &["cd"],
            "pushd" => &["pushd"],
            "popd" => &["popd"],
            _ => return Ok(None),
        };
        let sources = Text::joined(arguments, "");
        self.run(program, paths.iter().map(|path| Text::from(path).fed_by(&sources)).collect(), context).map(Some)
    }

    fn run(&mut self, program: &[&str], operands: Vec<Text>, context: &Context) -> Result<Text> {
        let needs_mark = program[0] != "echo" && operands.iter().any(|operand| operand.head().starts_with('-'));
        let own = program.iter().chain(needs_mark.then_some(&"--")).map(|word| Text::literal(*word));
        self.walker.invoke(&Vec::from_iter(own.chain(operands)), context)
    }

    /// Given a folder, `del` deletes the files in it.
    fn deleted(&self, path: &Word, descends: bool) -> Word {
        let all = path.text.strip_suffix("*.*").map(|folder| Word { text: format!("{folder}*"), ..*path });
        let is_folder = self.is_folder(path) || (descends && !path.glob && !looks_like_file(path));
        let path = all.unwrap_or_else(|| if is_folder { join(path, &Word::pattern("*")) } else { path.clone() });
        if descends { at_any_depth(&path) } else { path }
    }

    fn is_folder(&self, path: &Word) -> bool {
        self.walker.scene.machine.is_folder(place::enter(&self.walker.shell.cwd, path).text.as_ref())
    }

    fn dir(&mut self, given: &Switches, context: &Context) -> Result<Text> {
        let paths = given.paths();
        let printed = self.run(&["ls"], paths.iter().map(Text::from).collect(), context)?;
        if !given.has("b") || paths.is_empty() {
            return Ok(Text::opaque().fed_by(&printed));
        }
        let mut listing = Text { listing: true, ..Text::default() }.fed_by(&printed);
        for path in &paths {
            let listed =
                if path.glob || looks_like_file(path) { path.clone() } else { join(path, &Word::pattern("*")) };
            // Without `/s` it prints only names. With it, a name that is no folder here is searched for.
            let is_sought = !self.is_folder(path);
            listing.append(&Text::from(&match given.has("s") {
                true => at_any_depth(if is_sought { path } else { &listed }),
                false => base_name(&listed),
            }));
            listing.push(Kind::Literal, "\n");
        }
        Ok(listing)
    }

    /// Without `=`, it prints the variables whose names start so.
    fn set(&mut self, text: &Text, context: &Context) -> Result<Text> {
        let Some((name, _)) = text.head().split_once('=') else {
            let all = self.run(&["printenv"], Vec::new(), context)?;
            if text.pieces.is_empty() {
                return Ok(all);
            }
            return self.run(
                &["grep", "-i"],
                vec![Text::joined(&[Text::literal("^"), text.clone()], "")],
                &context.reading(all),
            );
        };
        // With `/a` or `/p`, the value is worked out or typed in.
        match name.strip_prefix('/').and_then(|option| option.split_once(' ')) {
            Some((_, name)) => self.walker.set_windows_variable(name, Text::opaque()),
            None => self.walker.set_windows_variable(name, text.skip(name.len() + 1)),
        }
        Ok(Text::default())
    }

    /// Its options come before the command.
    fn start(&mut self, arguments: &[Text], context: &Context) -> Result<Text> {
        let own = arguments.iter().take_while(|word| word.head().starts_with('/')).count();
        let argv = Vec::from_iter(arguments[own..].iter().map(|word| self.walker.windows_argument(word)));
        if argv.is_empty() {
            return Ok(Text::default());
        }
        self.walker.subshell(|walker| walker.invoke(&argv, &context.undecided().under("start")))
    }
}

fn split_at(words: &[Word], mark: char) -> Vec<Word> {
    let parts = words.iter().flat_map(|word| word.text.split(mark).map(|text| part(word, text)));
    parts.filter(|part| !part.text.is_empty()).collect()
}
