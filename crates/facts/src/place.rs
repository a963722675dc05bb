//! Turns a file as it was named into the file that it is.

use std::path::{Path, PathBuf};

use super::{Access, FileUse, Machine, Scene, Source, Touch, Word};
use tenter_core::paths::MAX_PATH_BYTES;
use tenter_core::paths::{self, windows};

/// What starts an unknown part as it was written: `$X`, a backquote, `~user`, or the `{}` of `xargs`.
const UNKNOWN_MARKS: [char; 4] = ['$', '`', '~', '{'];
const PATTERN_MARKS: [char; 4] = ['*', '?', '[', '('];
/// Links that lead somewhere else for each process, so that following them here would describe tenter.
const PER_PROCESS: [&str; 6] =
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self", "/proc/thread-self"];

/// None for an empty name, which is no file.
pub fn touch(file: &FileUse, cwd: &Word, scene: Scene<'_>) -> Option<Touch> {
    if file.path.text.is_empty() {
        return None;
    }
    let located = |name| locate(name, cwd, scene);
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
    // On Unix that includes a drive, of which only the name is known.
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
    let real = spelled_as_known(paths::tidy(&follow(Path::new(fixed), names_link, scene.machine).join(open)), scene);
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
    // Only `touch` knows where `/tmp` is.
    let mut entered = join(cwd, &spelled(name, &cwd.text, "/tmp"));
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

/// The whole path for a name, by its text.
fn locate(name: &Word, cwd: &Word, scene: Scene<'_>) -> Word {
    let start = cfg!(windows).then(|| paths::text(scene.cwd));
    if let Some(start) = start.filter(|start| is_on_windows(start)) {
        let temp = paths::text(scene.temp);
        let drive = if windows::has_drive(&cwd.text) { &cwd.text } else { &start };
        return join(&spelled(cwd, drive, &temp), &expand_home(&spelled(name, drive, &temp), scene.home));
    }
    if !windows::has_drive(&name.text) {
        return join(cwd, &expand_home(name, scene.home));
    }
    // To a program for Unix, `C:` is a folder like any other.
    let is_folder = name.text.contains("..") || scene.machine.exists(&Path::new(&cwd.text).join(&name.text[..2]));
    let text = if is_folder { format!("./{}", name.text) } else { windows::plain(&name.text) };
    join(cwd, &Word { text, ..*name })
}

fn is_on_windows(folder: &str) -> bool {
    cfg!(windows) && (windows::has_drive(folder) || folder.starts_with("//"))
}

fn spelled(name: &Word, cwd: &str, temp: &str) -> Word {
    if !is_on_windows(cwd) {
        return name.clone();
    }
    Word { text: windows::seen_from(&name.text, cwd, temp), ..*name }
}

/// Guests compare a path with these folders letter for letter, even where the file system cannot be asked for its own
/// spelling.
fn spelled_as_known(path: PathBuf, scene: Scene<'_>) -> PathBuf {
    if !paths::IGNORES_CASE {
        return path;
    }
    let mut known = scene.roots.iter().map(PathBuf::as_path).chain([scene.temp, scene.home]);
    known.find_map(|folder| Some(paths::tidy(&folder.join(paths::below(&path, folder)?)))).unwrap_or(path)
}

fn expand_home(name: &Word, home: &Path) -> Word {
    match name.text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Word { text: paths::text(home) + rest, ..*name },
        _ => name.clone(),
    }
}

fn join(cwd: &Word, name: &Word) -> Word {
    let starts_unknown = !name.literal && name.text.find(UNKNOWN_MARKS).unwrap_or(0) == 0;
    if starts_unknown || paths::is_rooted(&name.text) {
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
    if names_link { machine.resolve_folder(path) } else { machine.resolve(path) }
}

fn relative(path: &Path, roots: &[PathBuf]) -> Option<String> {
    let below = roots.iter().filter_map(|root| paths::below(path, root));
    below.min_by_key(|rest| rest.as_os_str().len()).map(paths::text)
}
