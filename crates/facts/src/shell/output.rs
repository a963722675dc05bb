//! What a program prints, where its arguments tell: the part that later commands build paths and scripts from.

use std::path::Path;

use super::options::Options;
use super::text::{Kind, Text};
use super::walker::{Context, Walker};
use super::{Result, printf, zsh};
use crate::{Invocation, Word, place, programs};
use tenter_core::paths;

/// These print some of the lines that they read, so a listing that goes through them still bounds the paths.
const FILTERS: [&str; 7] = ["grep", "egrep", "fgrep", "sort", "uniq", "head", "tail"];

impl Walker<'_> {
    pub fn output(&mut self, call: &Invocation, argv: &[Text], context: &Context) -> Result<Text> {
        let (name, arguments) = (call.program.as_str(), &argv[1..]);
        let known = match name {
            "echo" => {
                self.note_difference(|_| arguments.iter().any(|word| word.head().contains("\\n")));
                Some(printf::echo(arguments, self.is_zsh()))
            }
            "print" => Some(zsh::print(arguments)),
            "printf" => Some(printf::printf(arguments, &mut self.budget)?),
            ":" | "true" => Some(Text::default()),
            "tee" => Some(Text::clone(&context.stdin)),
            "cat" => Some(self.cat(arguments, context)?),
            _ if context.stdin.listing && is_filter(call) => Some(Text::clone(&context.stdin)),
            _ => match self.path_printed(name, arguments, context) {
                Some(path) => Some(Text::joined(&[path, Text::default()], "\n")),
                None => programs::listed_paths(call).map(listing),
            },
        };
        Ok(known.unwrap_or_else(Text::opaque))
    }

    fn cat(&mut self, files: &[Text], context: &Context) -> Result<Text> {
        let mut output = Text::default();
        let stdin = [Text::literal("-")];
        for file in if files.is_empty() { &stdin } else { files } {
            let content = self.contents(file, context);
            self.budget.spend(content.size())?;
            output.append(&content);
        }
        Ok(output)
    }

    fn path_printed(&self, name: &str, arguments: &[Text], context: &Context) -> Option<Text> {
        let heads: Vec<&str> = arguments.iter().take(3).map(Text::head).collect();
        match (name, &heads[..]) {
            ("pwd", _) => Some(Text::from(&*self.shell.cwd)),
            ("mktemp", _) => Some(self.mktemp(arguments, context)),
            ("git", ["rev-parse", "--show-toplevel"]) if !context.remote => self.repository(),
            ("which", [program]) | ("command", ["-v", program]) | ("type", ["-p" | "-P", program]) => {
                // The hook has the agent's PATH. Failing that, the name runs the same program as its path would.
                let found = if context.remote { None } else { self.scene.machine.find_program(program) };
                found.map(|path| Text::literal(paths::text(&path))).or(arguments.last().cloned())
            }
            ("realpath", [_]) | ("readlink", ["-f", _]) => {
                Some(Text::from(&place::enter(&self.shell.cwd, &arguments.last()?.word())))
            }
            ("dirname", [_]) => edit_path(&arguments[0], |path| match path.rsplit_once('/') {
                Some(("", _)) => "/",
                Some((folder, _)) => folder,
                None => ".",
            }),
            ("basename", [_] | [_, _]) if !heads[0].starts_with('-') => edit_path(&arguments[0], |path| {
                let name = path.rsplit('/').next().unwrap_or(path);
                heads.get(1).and_then(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
            }),
            _ => None,
        }
    }

    /// The template stands for the name that `mktemp` makes from it.
    fn mktemp(&self, arguments: &[Text], context: &Context) -> Text {
        let options = Options::of("mktemp", arguments);
        let template = options.first_operand().cloned();
        let folder = match options.value("-p").or(options.value("--tmpdir")) {
            Some(folder) => folder,
            None if template.is_some() && !options.has_any(&["-t", "--tmpdir"]) => return template.unwrap_or_default(),
            None if context.remote => Text::literal("/tmp"),
            None => self.scalar("TMPDIR", context),
        };
        Text::joined(&[folder, template.unwrap_or_else(|| Text::literal("tmp.XXXXXXXXXX"))], "/")
    }

    fn repository(&self) -> Option<Text> {
        let mut folders = Path::new(self.shell.known_cwd()?).ancestors();
        let project = folders.clone().find(|folder| self.scene.roots.iter().any(|root| root == folder));
        let root = folders.find(|folder| self.scene.machine.exists(&folder.join(".git"))).or(project)?;
        Some(Text::literal(paths::text(root)))
    }
}

fn is_filter(call: &Invocation) -> bool {
    let name = call.program.as_str();
    let rewrites = name.ends_with("grep")
        && call.has_any(&["--only-matching", "--count", "--line-number", "--recursive", "--files-with-matches"]);
    let swaps_separators = name == "tr" && call.words.iter().all(|set| matches!(&*set.text, "\\n" | "\\0" | "\n"));
    swaps_separators || (FILTERS.contains(&name) && !rewrites)
}

fn listing(paths: Vec<Word>) -> Text {
    let mut listing = Text { listing: true, ..Text::default() };
    for path in paths {
        let kind = match path {
            Word { literal: false, .. } => Kind::Unknown,
            Word { glob: true, .. } => Kind::Pattern,
            _ => Kind::Literal,
        };
        listing.push(kind, &path.text);
        listing.push(Kind::Literal, "\n");
    }
    listing
}

fn edit_path(path: &Text, edit: impl for<'p> Fn(&'p str) -> &'p str) -> Option<Text> {
    let word = path.word();
    let trimmed = Some(word.text.trim_end_matches('/')).filter(|trimmed| word.literal && !trimmed.is_empty())?;
    let edited = edit(trimmed);
    Some(Text::edited(edited, word.glob))
}
