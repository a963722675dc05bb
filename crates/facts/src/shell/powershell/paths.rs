//! The paths that a cmdlet is given, and those that it builds or lists.

use super::binding::Bound;
use super::items::WRITERS;
use super::session::Session;
use super::value::{self, Item, Values, concatenated};
use crate::place;
use crate::programs::words::{WILDCARDS, looks_like_file};
use crate::shell::Result;
use crate::shell::text::{Kind, Text};
use crate::shell::walker::Context;

impl Session<'_, '_> {
    /// From its parameters, or else from the pipeline.
    pub fn take_paths(
        &mut self,
        bound: &mut Bound,
        input: &mut Option<Values>,
        context: &Context,
    ) -> Result<Vec<Text>> {
        let lists_files = matches!(input.as_deref(), Some([Item::File(_), ..]));
        let takes_input = !WRITERS.contains(&bound.name)
            && (lists_files || !matches!(bound.name, "Select-String" | "Format-Hex" | "Select-Xml"));
        // With paths in the pipeline, `Copy-Item x` names where they go.
        if input.is_some()
            && let Some(second) =
                [("Copy-Item", "-Destination"), ("Move-Item", "-Destination"), ("Rename-Item", "-NewName")]
                    .iter()
                    .find(|it| it.0 == bound.name)
            && !bound.has(second.1)
            && let Some(values) = bound.take("-Path")
        {
            bound.named.push((second.1, Some(values)));
        }
        let (items, has_wildcards) = match (bound.take("-Path"), bound.take("-LiteralPath")) {
            (Some(items), _) => (items, true),
            (None, Some(items)) => (items, false),
            (None, None) => (self.kept(input.take_if(|_| takes_input).unwrap_or_default(), "input", context)?, true),
        };
        let has_wildcards = has_wildcards && !matches!(bound.name, "New-Item" | "Join-Path");
        let paths = |item: Item| match item {
            Item::File(path) => vec![path],
            // The folder to go to can be only one.
            _ if bound.name.ends_with("-Location") => vec![self.walker.windows_path(&item.text(), has_wildcards)],
            _ => item.choices().iter().map(|text| self.walker.windows_path(text, has_wildcards)).collect(),
        };
        Ok(items.into_iter().flat_map(paths).collect())
    }

    /// The paths that `Get-ChildItem` lists, or those that `-Include` and `-Filter` leave of another cmdlet's.
    pub fn narrowed(&mut self, bound: &Bound, mut paths: Vec<Text>) -> Result<Vec<Text>> {
        let lists = bound.name == "Get-ChildItem";
        if lists && paths.is_empty() {
            paths.push(Text::literal("."));
        }
        let names =
            Some(bound.values("-Include")).filter(|it| !it.is_empty()).unwrap_or_else(|| bound.values("-Filter"));
        if !lists && (names.is_empty() || bound.name == "Select-String") {
            return Ok(paths);
        }
        let descends = bound.has("-Recurse") || bound.has("-Depth");
        let names = Vec::from_iter(names.iter().map(|name| self.walker.windows_path(&name.text(), true)));
        let mut narrowed = Vec::new();
        for path in paths {
            let (parent, last) = split_path(&path);
            let is_name = last.written().contains(['*', '?']) || looks_like_file(&last.word());
            let (folder, own) = if is_name { (parent, last) } else { (path, Text::new(Kind::Pattern, "*")) };
            let depth = Text::new(Kind::Pattern, if descends { "**/" } else { "" });
            for name in if names.is_empty() { std::slice::from_ref(&own) } else { &names } {
                self.walker.budget.spend(folder.size() + name.size())?;
                let slash = Text::literal(if folder.written().ends_with('/') { "" } else { "/" });
                narrowed.push(Text::joined(&[folder.clone(), slash, depth.clone(), name.clone()], ""));
            }
        }
        Ok(narrowed)
    }

    pub fn join_path(&mut self, bound: &Bound, folders: &[Text]) -> Result<Values> {
        let names = [bound.values("-ChildPath"), bound.values("-AdditionalChildPath"), bound.unnamed()].concat();
        self.walker.budget.spend(folders.len() * value::size(&names))?;
        let below =
            |folder, name: &Item| concatenated(concatenated(folder, &[Item::literal("/")]), std::slice::from_ref(name));
        Ok(folders.iter().map(|folder| names.iter().fold(Item::Text(folder.clone()), below)).collect())
    }

    pub fn absolute(&self, path: &Text) -> Text {
        if path.has(Kind::Unknown) {
            path.clone()
        } else {
            Text::from(&place::enter(&self.walker.shell.cwd, &path.word()))
        }
    }
}

/// To guards, `*` leaves out the names that start with a dot. To PowerShell it leaves out what is hidden, unless it is
/// forced, and on Windows a dot hides nothing.
pub fn with_dot_files(mut paths: Vec<Text>, bound: &Bound) -> Vec<Text> {
    let takes_them = match bound.name {
        "Get-ChildItem" => bound.has("-Force"),
        "Remove-Item" => bound.has("-Force") || cfg!(windows),
        _ => false,
    };
    if takes_them && !paths.iter().any(|path| path.written().ends_with("/.*")) {
        let folders = Vec::from_iter(paths.iter().filter_map(without_last_star));
        paths.extend(folders.into_iter().map(|folder| Text::joined(&[folder, Text::new(Kind::Pattern, ".*")], "")));
    }
    paths
}

/// The path up to its last name, if that name is `*`.
pub fn without_last_star(path: &Text) -> Option<Text> {
    let mut folder = path.clone();
    let last = folder.pieces.last_mut().filter(|last| last.kind == Kind::Pattern)?;
    last.text.truncate(last.text.strip_suffix('*').filter(|rest| rest.is_empty() || rest.ends_with('/'))?.len());
    if !last.text.contains(WILDCARDS) {
        last.kind = Kind::Literal;
    }
    Some(folder)
}

pub fn split(bound: &Bound, path: &Text) -> Item {
    let (folder, last) = split_path(path);
    match bound.named.iter().find(|(_, values)| values.is_none()).map(|(name, _)| *name) {
        None | Some("-Parent" | "-Resolve") => Item::Text(folder),
        Some("-Leaf") => Item::Text(last),
        Some(_) => value::derived(&[Item::Text(last)]),
    }
}

/// The folder and the last name.
pub fn split_path(path: &Text) -> (Text, Text) {
    let written = path.written();
    let mut start = 0;
    let mut cut = None;
    for piece in &path.pieces {
        let slashes = piece.text.rmatch_indices('/').filter(|_| piece.kind != Kind::Unknown);
        cut = slashes.map(|(at, _)| start + at).find(|at| at + 1 < written.len()).or(cut);
        start += piece.text.len();
    }
    let Some(cut) = cut else {
        // An unknown part may hold slashes of its own.
        let folder = if path.has(Kind::Unknown) { Text::new(Kind::Unknown, "${folder}") } else { Text::literal(".") };
        return (folder, path.clone());
    };
    let (mut folder, mut left) = (Text::default().fed_by(path), cut.max(1));
    for piece in &path.pieces {
        let kept = &piece.text[..left.min(piece.text.len())];
        let is_plain = piece.kind == Kind::Pattern && !kept.contains(WILDCARDS);
        folder.push(if is_plain { Kind::Literal } else { piece.kind }, kept);
        left -= kept.len();
    }
    (folder, path.skip(cut + 1))
}
