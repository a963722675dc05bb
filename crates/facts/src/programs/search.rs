//! `grep` and its kin.

use super::Effects;
use super::args::Args;
use super::words::{as_pattern, below, everything_below, join, looks_like_file, or_here};
use crate::Access::Read;
use crate::{Word, among};

struct Searcher {
    names: &'static str,
    valued: &'static str,
    /// Options that give the pattern, or do without one.
    pattern: &'static str,
    /// Options that make it descend into folders; none if it always does.
    recursive: Option<&'static str>,
    /// Options that limit it to files matching a glob.
    globs: &'static str,
    /// Options that make it print paths instead of lines.
    lists: &'static str,
}

const SEARCHERS: &[Searcher] = &[
    Searcher {
        names: "grep egrep fgrep zgrep ugrep",
        valued: "-e -f -m -A -B -C -d -D --regexp --file --max-count --after-context --before-context --context \
            --include --exclude --exclude-dir --exclude-from --label --directories --binary-files",
        pattern: "-e -f --regexp --file",
        recursive: Some("-r -R --recursive --dereference-recursive"),
        globs: "--include",
        lists: "-l -L --files-with-matches --files-without-match",
    },
    Searcher {
        names: "rg",
        valued: "-e -f -m -A -B -C -g -t -T -r -j -M -E -d --regexp --file --max-count --after-context \
            --before-context --context --glob --iglob --type --type-not --type-add --replace --threads \
            --max-columns --encoding --max-depth --max-filesize --color --colors --sort --sortr \
            --ignore-file --pre --pre-glob --engine",
        pattern: "-e -f --regexp --file --files --type-list",
        recursive: None,
        globs: "-g --glob --iglob",
        lists: "-l --files --files-with-matches --files-without-match",
    },
    Searcher {
        names: "ag ack",
        valued: "-m -A -B -C -G -g -p --ignore --ignore-dir --depth --max-count --file-search-regex --type",
        pattern: "-g",
        recursive: None,
        globs: "",
        lists: "-l -L -g --files-with-matches --files-without-matches",
    },
];

/// With more globs than this, a search counts as one of the whole folder.
const MAX_GLOBS: usize = 32;

pub fn effects(name: &str, words: &[Word], stdin: Option<&str>) -> Option<Effects> {
    let (searcher, args) = parse(name, words)?;
    let effects = Effects::known().incomplete_if(args.has("--pre"));
    let reads_input = stdin.is_some() && args.operands_after_script(searcher.pattern).is_empty();
    if reads_input || args.has(searcher.lists) || args.has("-q -c --quiet --silent --count --count-matches --type-list")
    {
        return Some(effects);
    }
    let searched = searched(searcher, &args).into_iter();
    Some(searched.fold(effects, |effects, (path, recursive)| effects.with_trees(Read, [path], recursive)))
}

pub fn listed(name: &str, words: &[Word]) -> Option<Vec<Word>> {
    let (searcher, args) = parse(name, words)?;
    let pattern = |(path, recursive)| if recursive { everything_below(&path) } else { path };
    let paths: Vec<Word> = searched(searcher, &args).into_iter().map(pattern).collect();
    (args.has(searcher.lists) && !paths.is_empty()).then_some(paths)
}

fn parse(name: &str, words: &[Word]) -> Option<(&'static Searcher, Args)> {
    let searcher = SEARCHERS.iter().find(|searcher| among(searcher.names, name))?;
    Some((searcher, Args::parse(words, searcher.valued)))
}

/// Each path searched, and whether all below it is searched too.
fn searched(searcher: &Searcher, args: &Args) -> Vec<(Word, bool)> {
    let paths = args.operands_after_script(searcher.pattern);
    if searcher.recursive.is_some_and(|options| !args.has(options)) {
        return paths.iter().map(|path| (path.clone(), false)).collect();
    }
    let globs: Vec<Word> =
        args.values(searcher.globs).filter(|glob| !glob.text.starts_with('!')).map(as_pattern).collect();
    let mut searched = Vec::new();
    for path in or_here(paths) {
        if looks_like_file(&path) {
            searched.push((path, false));
        } else if globs.is_empty() || globs.len() > MAX_GLOBS {
            searched.push((path, true));
        } else {
            let anchored = |glob: &Word| glob.text.contains('/') && (path.text == "." || glob.text.starts_with("**"));
            searched.extend(
                globs.iter().map(|glob| (if anchored(glob) { join(&path, glob) } else { below(&path, glob) }, false)),
            );
        }
    }
    searched
}
