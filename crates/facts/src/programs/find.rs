//! `find`: follows its expression to see which names reach each action.

use tenter_catalogue::Effect;

use super::words::{UNKNOWN, as_pattern, below, join, or_here, part};
use super::{Effects, Run};
use crate::Access::{Delete, Write};
use crate::Word;

/// Past these, far above real use, the paths are left less exact or unknown.
const MAX_NESTING: usize = 32;
const MAX_FILTERS: usize = 64;
const MAX_ACTIONS: usize = 32;
const MAX_EXPANDED_BYTES: usize = 256 * 1024;

const VALUED_TESTS: &[&str] = &[
    "-type",
    "-xtype",
    "-size",
    "-perm",
    "-user",
    "-group",
    "-uid",
    "-gid",
    "-links",
    "-inum",
    "-samefile",
    "-fstype",
    "-regex",
    "-iregex",
    "-regextype",
    "-lname",
    "-ilname",
    "-mtime",
    "-atime",
    "-ctime",
    "-mmin",
    "-amin",
    "-cmin",
    "-anewer",
    "-cnewer",
    "-used",
    "-mindepth",
    "-printf",
];
const LEADING_OPTIONS: &[&str] = &["-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x", "-O2", "-O3", "--"];

/// One way for a file to get this far in the expression. Tests other than of its name or path let any file through.
#[derive(Clone, Copy, Default)]
struct Filter<'a> {
    name: Option<&'a Word>,
    path: Option<&'a Word>,
}

enum Action<'a> {
    Print,
    Delete,
    Exec { command: &'a [Word], all_at_once: bool },
}

#[derive(Default)]
struct Search<'a> {
    starts: Vec<Word>,
    rest: &'a [Word],
    max_depth: Option<usize>,
    actions: Vec<(Action<'a>, Vec<Filter<'a>>)>,
    output_files: Vec<&'a Word>,
    prints_more_than_paths: bool,
    too_complex: bool,
}

pub fn effects(words: &[Word]) -> Effects {
    let search = Search::parse(words);
    let mut effects =
        Effects::none().also_if(search.too_complex, Effect::Execute).with(Write, search.output_files.iter().copied());
    for (action, filters) in &search.actions {
        match action {
            Action::Print => {}
            Action::Delete if filters.iter().any(|filter| filter.name.or(filter.path).is_none()) => {
                effects = effects.with_trees(Delete, &search.starts, true);
            }
            Action::Delete => effects = effects.with_trees(Delete, search.paths(filters), true),
            Action::Exec { command, all_at_once } => {
                effects.runs.extend(runs(command, &search.paths(filters), *all_at_once))
            }
        }
    }
    effects
}

pub fn listed(words: &[Word]) -> Option<Vec<Word>> {
    let search = Search::parse(words);
    let only_prints = search.actions.iter().all(|(action, _)| matches!(action, Action::Print));
    (only_prints && !search.prints_more_than_paths && !search.too_complex)
        .then(|| search.actions.iter().flat_map(|(_, filters)| search.paths(filters)).collect())
}

/// The command with `{}` replaced: by all the paths in one run, or by each in a run of its own.
pub fn runs(command: &[Word], paths: &[Word], all_at_once: bool) -> Vec<Run> {
    let bytes = |words: &[Word]| words.iter().map(|word| word.text.len() + 1).sum::<usize>();
    let holes: usize = command.iter().map(|word| word.text.matches("{}").count()).sum();
    let size = bytes(command).saturating_mul(paths.len()).saturating_add(holes.saturating_mul(bytes(paths)));
    let unknown = [Word::unknown(UNKNOWN)];
    let paths = if size > MAX_EXPANDED_BYTES { &unknown } else { paths };
    let fill = |word: &Word, path: &Word| Word {
        text: word.text.replace("{}", &path.text),
        literal: path.literal && (word.literal || word.text == "{}"),
        glob: word.glob || path.glob,
    };
    let run = |paths: &[Word]| {
        let expand = |word: &Word| {
            if word.text.contains("{}") {
                paths.iter().map(|path| fill(word, path)).collect()
            } else {
                vec![word.clone()]
            }
        };
        Run::Argv(command.iter().flat_map(expand).collect())
    };
    let per_run = if all_at_once || holes == 0 { paths.len().max(1) } else { 1 };
    if command.is_empty() { Vec::new() } else { paths.chunks(per_run).map(run).collect() }
}

impl<'a> Search<'a> {
    fn parse(words: &'a [Word]) -> Self {
        let words = &words[words.iter().take_while(|word| LEADING_OPTIONS.contains(&word.text.as_str())).count()..];
        let is_start = |word: &&Word| !word.text.starts_with('-') && !matches!(&*word.text, "(" | "!");
        let (starts, rest) = words.split_at(words.iter().take_while(is_start).count());
        let mut search = Self { starts: or_here(starts), rest, ..Self::default() };
        let matching = search.alternatives(&[Filter::default()], 0);
        search.too_complex |= !search.rest.is_empty();
        if search.actions.is_empty() {
            search.actions.push((Action::Print, matching));
        }
        search
    }

    fn next(&mut self) -> Option<&'a Word> {
        self.rest.split_off_first()
    }

    /// Reads up to a closing bracket, and gives the files that the expression is true of.
    fn alternatives(&mut self, input: &[Filter<'a>], depth: usize) -> Vec<Filter<'a>> {
        let mut matching = Vec::new();
        let mut current = input.to_vec();
        let mut negated = false;
        while let Some(word) = self.next() {
            match word.text.as_str() {
                ")" => break,
                "!" | "-not" => negated = !negated,
                "-o" | "-or" | "," => {
                    matching.append(&mut current);
                    widen_if_many(&mut matching);
                    current = input.to_vec();
                }
                primary => {
                    let narrowed = self.primary(primary, &current, depth);
                    if !std::mem::take(&mut negated) {
                        current = narrowed;
                    }
                }
            }
        }
        matching.append(&mut current);
        widen_if_many(&mut matching);
        matching
    }

    fn primary(&mut self, primary: &str, input: &[Filter<'a>], depth: usize) -> Vec<Filter<'a>> {
        let mut output = input.to_vec();
        match primary {
            "(" if depth < MAX_NESTING => return self.alternatives(input, depth + 1),
            "(" => self.too_complex = true,
            "-false" => output.clear(),
            "-name" | "-iname" => {
                let name = self.next();
                output.iter_mut().for_each(|filter| filter.name = filter.name.or(name));
            }
            "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                let path = self.next();
                output.iter_mut().for_each(|filter| filter.path = filter.path.or(path));
            }
            "-maxdepth" => self.max_depth = self.next().and_then(|depth| depth.text.parse().ok()),
            "-print" | "-print0" => self.act(Action::Print, input),
            "-delete" => self.act(Action::Delete, input),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let rest = self.rest;
                let ends =
                    |at: usize| rest[at].text == ";" || (rest[at].text == "+" && at > 0 && rest[at - 1].text == "{}");
                let (command, rest) = rest.split_at((0..rest.len()).find(|&at| ends(at)).unwrap_or(rest.len()));
                self.rest = rest;
                let all_at_once = self.next().is_some_and(|end| end.text == "+");
                self.act(Action::Exec { command, all_at_once }, input);
            }
            "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                let file = self.next();
                self.output_files.extend(file);
            }
            test if VALUED_TESTS.contains(&test) || test.starts_with("-newer") => drop(self.next()),
            _ => {}
        }
        self.prints_more_than_paths |= matches!(primary, "-printf" | "-ls");
        output
    }

    fn act(&mut self, action: Action<'a>, filters: &[Filter<'a>]) {
        if self.actions.len() < MAX_ACTIONS {
            self.actions.push((action, filters.to_vec()));
        } else {
            self.too_complex = true;
        }
    }

    fn paths(&self, filters: &[Filter<'_>]) -> Vec<Word> {
        let length = |word: Option<&Word>| word.map_or(0, |word| word.text.len());
        let filter_bytes: usize = filters.iter().map(|filter| length(filter.name) + length(filter.path) + 8).sum();
        if self.starts.len().saturating_mul(filter_bytes) > MAX_EXPANDED_BYTES {
            return vec![Word::unknown(UNKNOWN)];
        }
        self.starts.iter().flat_map(|start| filters.iter().map(|filter| self.pattern(start, filter))).collect()
    }

    fn pattern(&self, start: &Word, filter: &Filter<'_>) -> Word {
        let name = filter.name.map_or_else(|| Word::pattern("*"), as_pattern);
        match (filter.path.map(path_pattern), self.max_depth) {
            (_, Some(0)) => start.clone(),
            (Some(path), _) if filter.name.is_none() || path.text.ends_with("/*") => {
                let path = match path.text.strip_suffix("/*") {
                    Some(folder) => join(&part(&path, folder), &name),
                    None => path,
                };
                if path.text.starts_with('*') { join(start, &path) } else { path }
            }
            (_, Some(1)) => join(start, &name),
            _ => below(start, &name),
        }
    }
}

fn widen_if_many(filters: &mut Vec<Filter<'_>>) {
    if filters.len() > MAX_FILTERS {
        *filters = vec![Filter::default()];
    }
}

/// In `-path`, a `*` crosses folders.
fn path_pattern(path: &Word) -> Word {
    let parts = path.text.split('/').map(|part| if part.starts_with('*') { format!("**/{part}") } else { part.into() });
    let text = parts.collect::<Vec<_>>().join("/").replace("**/*/", "**/");
    as_pattern(&Word { text, ..path.clone() })
}
