//! Checks `secrets.toml` and compiles it into static tables, so that nothing is parsed at an event.

mod list;

use std::path::Path;
use std::{env, fs};

use list::{List, Marked, Named, Paths, Token, Variables};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rerun-if-changed=secrets.toml");
    if let Err(error) = compile() {
        error.to_string().lines().for_each(|line| println!("cargo::error=secrets.toml: {line}"));
    }
}

fn compile() -> Result<()> {
    let list: List = toml::from_str(&fs::read_to_string("secrets.toml")?).map_err(|error| error.to_string())?;
    let folder = env::var("OUT_DIR")?;
    for (file, items) in [
        ("paths.rs", paths(&list)?),
        ("tokens.rs", tokens(&list)?),
        ("variables.rs", variables(&list.variables)?),
        ("examples.rs", examples(&list)?),
    ] {
        fs::write(Path::new(&folder).join(file), items.join("\n"))?;
    }
    Ok(())
}

fn paths(List { files, folders, typical, harmless, withheld, .. }: &List) -> Result<Vec<String>> {
    let mut items = vec![names("FILES", files)?, names("FOLDERS", folders)?];
    items.push(table("TYPICAL", "&[&str]", typical.paths.iter().map(|path| parts(path)).collect::<Result<Vec<_>>>()?));
    for (name, patterns) in [
        ("HARMLESS_WORDS", &harmless.words),
        ("HARMLESS_NAMES", &harmless.names),
        ("PUBLIC_IN_SSH", &harmless.in_ssh),
        ("KEYS", &harmless.keys),
        ("KEY_TEMPLATES", &harmless.key_templates),
        ("PUBLIC_WORDS", &harmless.public_words),
        ("CERTIFICATE_WORDS", &harmless.certificate_words),
        ("IN_TEMPLATES", &harmless.in_templates),
        ("WITHHELD_NAMES", &withheld.names),
        ("WITHHELD_FOLDERS", &withheld.folders),
        ("NOT_WITHHELD", &withheld.except),
    ] {
        items.push(table(name, "Pattern", patterns.iter().map(|it| pattern(it)).collect::<Result<Vec<_>>>()?));
    }
    Ok(items)
}

/// Sorted by their last byte, which is how they are looked up.
fn names(table_name: &str, entries: &[Paths]) -> Result<String> {
    let mut rows = Vec::new();
    for Paths { kind, names, at_home, .. } in entries {
        for name in names {
            if entries.iter().flat_map(|entry| &entry.names).filter(|other| *other == name).count() > 1 {
                return Err(format!("`{name}` is listed twice").into());
            }
            let parts = name.split('/').map(pattern).collect::<Result<Vec<_>>>()?.join(", ");
            let last = name.bytes().last().unwrap_or_default();
            rows.push((
                last,
                format!("Name {{ last: {last}, parts: &[{parts}], kind: Kind::{kind:?}, at_home: {at_home} }}"),
            ));
        }
    }
    rows.sort_by_key(|(last, _)| *last);
    Ok(table(table_name, "Name", rows.into_iter().map(|(_, row)| row)))
}

fn parts(path: &str) -> Result<String> {
    path.split('/').try_for_each(check_part)?;
    Ok(format!("&{:?}", Vec::from_iter(path.split('/'))))
}

fn pattern(part: &str) -> Result<String> {
    check_part(part)?;
    Ok(match Vec::from_iter(part.split('*'))[..] {
        [_] => format!("Pattern::Exact({part:?})"),
        [start, end] => format!("Pattern::Around({start:?}, {end:?})"),
        ["", middle, end] => format!("Pattern::Holding({middle:?}, {end:?})"),
        _ => return Err(format!("`{part}` may have one `*`, or two if it starts with one").into()),
    })
}

/// Paths are compared in lower case and part by part, so anything else would never match.
fn check_part(part: &str) -> Result<()> {
    if part.is_empty() || part != part.to_lowercase() || part.contains(['/', ' ', '?', '[', '{']) {
        return Err(format!("`{part}` must be one part of a path, in lower case, with no wildcard but `*`").into());
    }
    Ok(())
}

fn tokens(List { tokens, named, marked, unlogged, made_up, .. }: &List) -> Result<Vec<String>> {
    let (mut rows, mut lengths) = (Vec::new(), Vec::from_iter(named.iter().map(|it| it.name.len())));
    for Token { what, prefixes, length: [least, most], alphabet, .. } in tokens {
        if least > most {
            return Err(format!("the length of {what} runs backwards").into());
        }
        for prefix in prefixes {
            let is_in_token = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
            if !prefix.starts_with(char::is_alphabetic) || !prefix.chars().all(is_in_token) {
                return Err(
                    format!("`{prefix}` must start with a letter, and hold only letters, digits and `-_.`").into()
                );
            }
            let fields = format!("what: {what:?}, length: {least}..={most}, alphabet: Alphabet::{alphabet:?}");
            rows.push((prefix.as_bytes()[0], format!("Format {{ prefix: {prefix:?}, {fields} }}")));
            lengths.push(prefix.len() + least);
        }
    }
    if let Some(word) = made_up.words.iter().find(|word| word.is_empty() || **word != word.to_lowercase()) {
        return Err(format!("`{word}` must be a word in lower case").into());
    }
    // They are looked up by their first byte.
    rows.sort_by_key(|(first, _)| *first);
    let named = named.iter().map(|Named { what, name, length, .. }| {
        format!("Named {{ what: {what:?}, name: {name:?}, length: {length} }}")
    });
    let marked = marked.iter().map(|Marked { what, marker, follows, .. }| {
        format!("Marked {{ what: {what:?}, marker: {marker:?}, follows: Follows::{follows:?} }}")
    });
    Ok(vec![
        format!("const SHORTEST_RUN: usize = {};", lengths.iter().min().ok_or("there is no token")?),
        table("FORMATS", "Format", rows.into_iter().map(|(_, row)| row)),
        table("NAMED", "Named", named),
        table("MARKED", "Marked", marked),
        texts("UNLOGGED", &unlogged.prefixes),
        texts("PLACEHOLDERS", &made_up.words),
        texts("DOCUMENTED", &made_up.documented),
    ])
}

fn variables(
    Variables { secret, addresses, except, plain, clues, sought, stand_ins, .. }: &Variables,
) -> Result<Vec<String>> {
    // The guard is woken by the clues, so it would sleep through a name that has none.
    if let Some(name) = secret.iter().chain(addresses).find(|name| !clues.iter().any(|clue| name.contains(clue))) {
        return Err(format!("`{name}` holds none of the `clues`").into());
    }
    let mut items = vec![format!("pub {}", texts("CLUES", clues))];
    for (name, patterns) in [
        ("SECRET", secret),
        ("ADDRESSES", addresses),
        ("EXCEPT", except),
        ("PLAIN", plain),
        ("SOUGHT", sought),
        ("STAND_INS", stand_ins),
    ] {
        items.push(table(name, "Pattern", patterns.iter().map(|it| pattern(it)).collect::<Result<Vec<_>>>()?));
    }
    Ok(items)
}

fn examples(list: &List) -> Result<Vec<String>> {
    let mut tokens = Vec::new();
    let prefixed = list.tokens.iter().map(|it| (&it.what, &it.prefixes[..], &it.examples));
    let no_prefix = [String::new()];
    let named = list.named.iter().map(|it| (&it.what, &no_prefix[..], &it.examples));
    let marked = list.marked.iter().map(|it| (&it.what, &no_prefix[..], &it.examples));
    for (what, prefixes, examples) in prefixed.chain(named).chain(marked) {
        if prefixes.is_empty() || examples.is_empty() {
            return Err(format!("{what} has no example").into());
        }
        for prefix in prefixes {
            tokens.extend(examples.iter().map(|example| format!("({what:?}, {:?})", format!("{prefix}{example}"))));
        }
    }
    let items = [
        table("FILES", "(Kind, &str)", path_examples(&list.files)?),
        table("FOLDERS", "(Kind, &str)", path_examples(&list.folders)?),
        table("TOKENS", "(&str, &str)", tokens),
        texts("PATTERNS", &list.typical.examples),
        texts("HARMLESS", &list.harmless.examples),
        texts("WITHHELD", &list.withheld.examples),
        texts("UNLOGGED", &list.unlogged.examples),
        texts("MADE_UP", &list.made_up.examples),
        texts("SECRET_VARIABLES", &list.variables.examples.secret),
        texts("OTHER_VARIABLES", &list.variables.examples.other),
    ];
    Ok(items.map(|item| format!("pub {item}")).into())
}

fn path_examples(entries: &[Paths]) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    for Paths { kind, names, at_home, examples } in entries {
        let mut paths = examples.clone();
        for name in names {
            if !name.contains('*') {
                paths.push(if *at_home { format!("~/{name}") } else { name.clone() });
            } else if !examples.iter().any(|example| fast_glob::glob_match(format!("**/{name}"), example)) {
                return Err(format!("`{name}` has no example").into());
            }
        }
        rows.extend(paths.iter().map(|path| format!("(Kind::{kind:?}, {path:?})")));
    }
    Ok(rows)
}

fn texts(name: &str, texts: &[String]) -> String {
    table(name, "&str", texts.iter().map(|text| format!("{text:?}")))
}

fn table(name: &str, row_type: &str, rows: impl IntoIterator<Item = String>) -> String {
    format!("static {name}: &[{row_type}] = &[\n{}\n];", Vec::from_iter(rows).join(",\n"))
}
