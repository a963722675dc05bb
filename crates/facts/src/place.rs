//! Turns a file as it was named into the file that it is.

use std::path::{Path, PathBuf};

use super::{Access, FileUse, Machine, Scene, Source, Touch, Word};
use tenter_core::paths;

/// What starts an unknown part as it was written: `$X`, a backquote, `~user`, or the `{}` of `xargs`.
const UNKNOWN_MARKS: [char; 4] = ['$', '`', '~', '{'];
const PATTERN_MARKS: [char; 4] = ['*', '?', '[', '('];
/// Links that lead somewhere else for each process, so that following them here would describe tenter.
const PER_PROCESS: [&str; 6] =
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self", "/proc/thread-self"];
/// No system opens a longer path, and following one takes quadratic time.
pub const MAX_PATH_BYTES: usize = 4096;

/// None for an empty name, which is no file.
pub fn touch(file: &FileUse, cwd: &Word, scene: Scene<'_>) -> Option<Touch> {
    if file.path.text.is_empty() {
        return None;
    }
    let located = |name| join(cwd, &expand_home(name, scene.home));
    let whole = match (located(&file.path), &file.if_folder) {
        (folder, Some(inside)) if is_plain(&folder) && scene.machine.is_folder(Path::new(&folder.text)) => {
            located(inside)
        }
        (named, _) => named,
    };
    let mut touch = Touch {
        access: file.access,
        path: whole.text.clone(),
        as_named: whole.text.clone(),
        relative: None,
        literal: whole.literal,
        glob: whole.glob,
        recursive: file.recursive,
        command: None,
        new_text: file.new_text.clone(),
        writing: file.writing,
        recipe: file.recipe.clone(),
        source: file.source.as_ref().and_then(|source| placed_source(source, cwd, scene)),
        survives: file.survives,
    };
    let path = Path::new(&whole.text);
    if !path.has_root() {
        return Some(touch);
    }
    // The shell leaves `app/[id]/page.tsx` as it is when it matches nothing.
    touch.glob &= whole.text.contains(['*', '?']) || !scene.machine.exists(path);
    // A folder that is known to be the working directory is no pattern, whatever its name holds.
    let known = if is_plain(cwd) && whole.text.starts_with(&cwd.text) { cwd.text.len() } else { 0 };
    let (fixed, open) = whole.text.split_at(fixed_length(&touch, known));
    let names_link =
        file.access == Access::Delete && open.is_empty() && !fixed.ends_with('/') && !fixed.ends_with("/.");
    let real = paths::tidy(&follow(Path::new(fixed), names_link, scene.machine).join(open));
    touch.relative = relative(&real, scene.roots);
    touch.as_named = paths::text(&paths::tidy(path));
    touch.path = paths::text(&real);
    Some(touch)
}

/// For a file on another machine, of which only the name is known. With no `cwd` it stays relative.
pub fn remote_touch(file: &FileUse, cwd: Option<&Word>) -> Option<Touch> {
    if file.path.text.is_empty() {
        return None;
    }
    let whole = cwd.map_or_else(|| file.path.clone(), |cwd| join(cwd, &file.path));
    let path = Some(paths::text(&paths::tidy(Path::new(&whole.text)))).filter(|path| !path.is_empty());
    let path = path.unwrap_or_else(|| ".".into());
    Some(Touch {
        access: file.access,
        // There, `~` is as plain a name as any.
        literal: whole.literal || !path.contains(['$', '`', '{']),
        as_named: path.clone(),
        path,
        relative: None,
        glob: whole.glob,
        recursive: file.recursive,
        command: None,
        new_text: file.new_text.clone(),
        writing: file.writing,
        recipe: None,
        source: None,
        survives: file.survives,
    })
}

fn placed_source(Source { path, is_moved }: &Source, cwd: &Word, scene: Scene<'_>) -> Option<Source> {
    // A move takes a link along, and a copy follows it.
    let access = if *is_moved { Access::Delete } else { Access::Read };
    let Touch { path, literal, glob, .. } = touch(&FileUse::new(access, path.clone()), cwd, scene)?;
    Some(Source { path: Word { text: path, literal, glob }, is_moved: *is_moved })
}

/// The directory that `cd name` leads to. Like the shell, it takes `..` by the text.
pub fn enter(cwd: &Word, name: &Word) -> Word {
    let mut entered = join(cwd, name);
    if Path::new(&entered.text).has_root() {
        entered.text = paths::text(&paths::tidy(Path::new(&entered.text)));
        entered.glob &= entered.text.contains(PATTERN_MARKS);
    }
    entered
}

/// It names one thing, and that thing is known.
pub fn is_plain(word: &Word) -> bool {
    word.literal && !word.glob
}

fn expand_home(name: &Word, home: &Path) -> Word {
    match name.text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Word { text: paths::text(home) + rest, ..*name },
        _ => name.clone(),
    }
}

fn join(cwd: &Word, name: &Word) -> Word {
    let starts_unknown = !name.literal && name.text.find(UNKNOWN_MARKS).unwrap_or(0) == 0;
    if starts_unknown || Path::new(&name.text).has_root() {
        return name.clone();
    }
    Word {
        text: format!("{}/{}", cwd.text.trim_end_matches('/'), name.text),
        literal: cwd.literal && name.literal,
        glob: cwd.glob || name.glob,
    }
}

/// The length of the leading folders that hold no pattern and nothing unknown. The first `known` bytes hold neither.
fn fixed_length(touch: &Touch, known: usize) -> usize {
    let is_open = |c| (!touch.literal && UNKNOWN_MARKS.contains(&c)) || (touch.glob && PATTERN_MARKS.contains(&c));
    match touch.path[known..].find(is_open) {
        Some(mark) => touch.path[..known + mark].rfind('/').map_or(0, |slash| slash + 1),
        None => touch.path.len(),
    }
}

fn follow(path: &Path, names_link: bool, machine: &dyn Machine) -> PathBuf {
    let tidied = paths::tidy(path);
    if tidied.as_os_str().len() > MAX_PATH_BYTES || PER_PROCESS.iter().any(|link| tidied.starts_with(link)) {
        return tidied;
    }
    let path = if path.as_os_str().len() > MAX_PATH_BYTES { &tidied } else { path };
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if names_link => machine.resolve(folder).join(name),
        _ => machine.resolve(path),
    }
}

fn relative(path: &Path, roots: &[PathBuf]) -> Option<String> {
    let below = roots.iter().filter_map(|root| path.strip_prefix(root).ok());
    below.min_by_key(|rest| rest.as_os_str().len()).map(paths::text)
}
