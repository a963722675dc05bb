//! Records what each call in inline code does.

use tenter_catalogue::Effect;

use super::Language::{self, JavaScript, Perl, Python, Ruby};
use super::functions::Does::{
    Append, ChangeFolder, Duplicate, EnvConfig, EnvValues, File, Files, Gives, Glob, Import, Link, Move, Open, Path,
    PerlOpen, Save, Shell, Spawn, Split, Tree, Trees, Variable,
};
use super::functions::{Does, function, method_with_a_path, path_method};
use super::value::{Arguments, Value};
use crate::Access::{self, Delete, Read, Write};
use crate::programs::words::{UNKNOWN, as_pattern, below, within};
use crate::programs::{Effects, Run};
use crate::{Source, Word, Writing};

/// The module that a string names.
pub fn module(name: &Value) -> Value {
    name.as_str().map_or(Value::Unknown, |name| Value::Name(name.trim_start_matches("node:").to_owned()))
}

fn env_file(arguments: &Arguments) -> Value {
    let named = arguments.named("path").or(arguments.named("dotenv_path")).or(arguments.positional.first());
    named.cloned().unwrap_or_else(|| Value::text(".env"))
}

pub struct Calls {
    language: Language,
    /// Where the code has moved to.
    folder: Option<Word>,
    pub effects: Effects,
}

impl Calls {
    pub fn new(language: Language) -> Self {
        Self { language, folder: None, effects: Effects::of(Effect::Execute) }
    }

    /// Records what a function does, and gives its result.
    pub fn call(&mut self, name: &str, arguments: Arguments) -> Value {
        function(self.language, name).map_or(Value::Unknown, |does| self.apply(does, arguments))
    }

    pub fn method(&mut self, receiver: Value, name: &str, mut arguments: Arguments) -> Value {
        if self.language == JavaScript && name == "parsed" {
            self.touch(Read, &receiver, false, None);
        }
        if self.language != Python {
            return Value::Unknown;
        }
        if receiver.words().is_empty() {
            return method_with_a_path(name).map_or(Value::Unknown, |does| self.apply(does, arguments));
        }
        let pattern = || as_pattern(&arguments.at(0).clone().into_word());
        match name {
            "glob" => receiver.join(Value::Text(pattern())),
            "rglob" => Value::Text(below(&receiver.into_word(), &pattern())),
            "iterdir" => receiver.join(Value::Text(Word::pattern("*"))),
            _ => {
                arguments.positional.insert(0, receiver);
                path_method(name).map_or(Value::Unknown, |does| self.apply(does, arguments))
            }
        }
    }

    fn apply(&mut self, does: Does, arguments: Arguments) -> Value {
        let (first, second) = (arguments.at(0), arguments.at(1));
        let asks_recursive = matches!(arguments.named("recursive"), Some(Value::Name(flag)) if flag == "true");
        match does {
            File(access) => self.touch(access, first, asks_recursive && access == Delete, None),
            Tree(access) => self.touch(access, first, true, None),
            Files(access) | Trees(access) => {
                arguments.positional.iter().for_each(|path| self.touch(access, path, matches!(does, Trees(_)), None));
            }
            Save => self.replace(first, second.as_str()),
            Append => self.touch(Write, first, false, second.as_str()),
            Open => {
                let mode = arguments.named("mode").unwrap_or(second).as_str().unwrap_or("r");
                let mode = mode.split(':').next().unwrap_or_default();
                let path = arguments.named("file").unwrap_or(first);
                if !mode.contains(['w', 'a', 'x']) {
                    self.touch(Read, path, false, None);
                }
                if mode.contains('w') {
                    self.replace(path, None);
                } else if mode.contains(['a', 'x', '+']) {
                    self.touch(Write, path, false, None);
                }
            }
            PerlOpen => self.perl_open(second.as_str().unwrap_or("|"), arguments.positional.get(2)),
            Duplicate { recursive } => {
                self.touch(Read, first, recursive || asks_recursive, None);
                self.place(first, second, recursive || asks_recursive, false);
            }
            Move => {
                // With no write after it, a recursive delete would look like the loss of a tree.
                let recursive = matches!((first, second), (Value::Text(_), Value::Text(target)) if target.literal);
                let moved = self.files(Delete, first, recursive).surviving();
                self.effects.files.extend(moved.files);
                self.place(first, second, recursive, true);
            }
            Link => self.touch(Write, second, false, None),
            Shell | Spawn => self.run(matches!(does, Spawn), &arguments),
            ChangeFolder => self.folder = Some(within(self.folder.as_ref(), &first.clone().into_word())),
            Path => return arguments.positional.into_iter().reduce(Value::join).unwrap_or(Value::text(".")),
            Glob => return Value::Text(as_pattern(&first.clone().into_word())),
            EnvValues => self.touch(Read, &env_file(&arguments), false, None),
            EnvConfig => return env_file(&arguments),
            Gives(path) => return Value::text(path),
            Variable if first.as_str() == Some("HOME") => return Value::text("~"),
            Import if first.as_str().is_some_and(|name| name.ends_with(".json")) => {
                self.touch(Read, first, false, None)
            }
            Import => return module(first),
            Split if arguments.positional.len() == 1 => {
                let word = |text: String| Word { literal: !text.contains(UNKNOWN), ..Word::literal(text) };
                let words = first.as_str().and_then(shlex::split);
                return words.map_or(Value::Unknown, |words| Value::List(words.into_iter().map(word).collect()));
            }
            Variable | Split => {}
        }
        Value::Unknown
    }

    fn perl_open(&mut self, mode: &str, path: Option<&Value>) {
        if !mode.contains('|') {
            let in_mode = mode.trim_start_matches(['<', '>', '+', ' ']);
            let in_mode = Value::Text(Word { literal: !in_mode.contains(UNKNOWN), ..Word::literal(in_mode) });
            self.touch(if mode.contains(['>', '+']) { Write } else { Read }, path.unwrap_or(&in_mode), false, None);
        }
    }

    fn touch(&mut self, access: Access, paths: &Value, recursive: bool, new_text: Option<&str>) {
        self.effects.files.extend(self.files(access, paths, recursive).writing(new_text).files);
    }

    fn replace(&mut self, paths: &Value, new_text: Option<&str>) {
        self.effects.files.extend(self.files(Write, paths, false).writing(new_text).by(Writing::Replaces).files);
    }

    fn place(&mut self, source: &Value, target: &Value, recursive: bool, is_moved: bool) {
        for mut file in self.files(Write, target, recursive).by(Writing::Replaces).files {
            let path = source.words().first().map(|path| within(self.folder.as_ref(), path));
            file.source = path.map(|path| Source { path, is_moved });
            self.effects.files.push(file);
        }
    }

    fn files(&self, access: Access, paths: &Value, recursive: bool) -> Effects {
        // A read's name tells something wherever the file is; a change in an unknown folder tells nothing.
        let is_plain =
            |path: &Word| !path.text.starts_with(UNKNOWN) || (access == Read && !path.text.ends_with(UNKNOWN));
        let paths = paths.words().iter().map(|path| within(self.folder.as_ref(), path)).filter(is_plain);
        Effects::default().with_trees(access, paths, recursive)
    }

    fn run(&mut self, takes_list: bool, arguments: &Arguments) {
        let folder = arguments.named("cwd").map(|cwd| within(self.folder.as_ref(), &cwd.clone().into_word()));
        let folder = folder.or_else(|| self.folder.clone());
        let takes_words = matches!(self.language, Ruby | Perl) && arguments.positional.len() > 1;
        let mut start = |argv: Vec<Word>| {
            let change = folder.iter().flat_map(|folder| [Word::literal("env"), Word::literal("-C"), folder.clone()]);
            self.effects.runs.extend((!argv.is_empty()).then(|| Run::Argv(change.chain(argv).collect())));
        };
        match (arguments.named("args").unwrap_or(arguments.at(0)), arguments.at(1)) {
            (Value::List(argv), _) => start(argv.clone()),
            (Value::Text(program), Value::List(rest)) if takes_list => {
                start([std::slice::from_ref(program), rest].concat())
            }
            _ if takes_words => start(arguments.positional.iter().cloned().map(Value::into_word).collect()),
            (scripts, _) => {
                let quoted =
                    |folder: &Word| shlex::try_quote(&folder.text).ok().filter(|_| folder.literal).map(String::from);
                let change = folder.map(|folder| format!("cd {}\n", quoted(&folder).unwrap_or(UNKNOWN.into())));
                let script = |script: &Word| Run::Script(change.clone().unwrap_or_default() + &script.text);
                self.effects.runs.extend(scripts.words().iter().map(script));
            }
        }
    }
}
