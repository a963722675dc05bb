use std::path::{Path, PathBuf};

use super::check;
use crate::{self as facts, Access, Action, Facts, FileUse, Scene, Touch, Word};

/// Inside the project a path is shown relative. `?` marks what is not literal, and `glob` a pattern.
fn show(facts: &Facts) -> String {
    let show = |touch: &Touch| {
        let (mark, glob) = (if touch.literal { "" } else { "?" }, if touch.glob { " glob" } else { "" });
        format!("{:?} {mark}{}{glob}", touch.access, touch.relative.as_ref().unwrap_or(&touch.path))
    };
    facts.touches.iter().map(show).collect::<Vec<_>>().join("; ")
}

#[test]
fn redirections() {
    let cases = [
        ("a <i >o 2>>e &>b >|c <>d", "Read i; Write o; Write e; Write b; Write c; Read d; Write d"),
        ("a 2>&1 >&2 3<&- >&$fd >&f", "Write f"),
        ("a >/dev/null 2>/dev/stderr >/dev/fd/1", "Write /dev/null; Write /dev/stderr; Write /dev/fd/1"),
        ("> f; { a; } >g; x=$(<h)", "Write f; Write g; Read h"),
        ("diff <(a) <(b) > >(c)", ""),
        ("cd x >f", "Write f"),
        ("ssh h 'rm x >y' >z", "Write z"),
        ("xargs -a list true; time -o t true", "Read list; Write t"),
    ];
    check(&cases, show);
}

#[test]
fn a_redirection_belongs_to_the_command_that_uses_it() {
    let cases = [
        ("x=$(a) b >f", "b"),
        ("{ a | b; } >f", "b"),
        ("while read x; do a; done <f", "read"),
        (">f", ":"),
        ("time -o f sh -c x=1", ":"),
        ("xargs -a f sh -c x=1", ":"),
    ];
    check(&cases, |facts| facts.commands[facts.touches[0].command.unwrap() as usize].argv[0].text.clone());
}

#[test]
fn directories() {
    let cases = [
        ("cd a; cd b; rm x; cd -; rm y; cd; rm z", "Delete a/b/x; Delete a/y; Delete /dev-home/z"),
        ("pushd /top; pushd b; popd; rm x; popd; rm y", "Delete /top/x; Delete y"),
        ("(cd a); cd b | true; cd c & echo $(cd d); sh -c 'cd e'; sudo cd f; rm x", "Delete x"),
        ("true && cd /top || exit 1\nrm x", "Delete /top/x"),
        ("cd /top || rm x", "Delete x"),
        ("cd /top || cd /b; rm x", "Delete ?$PWD/x"),
        ("[ -d a ] && cd a; rm x", "Delete ?$PWD/x"),
        ("cd \"$D\"; rm x /y", "Delete ?$D/x; Delete /y"),
        ("cd /top/$D && rm x", "Delete ?/top/$D/x"),
        ("env -C a rm x; git -C b rm y; rm z", "Delete a/x; Delete b/y; Delete z"),
        ("for d in p/*; do cd $d; rm x; cd ../..; done; rm y", "Delete p/*/x glob; Delete y"),
        ("cd a; rm \"$(git rev-parse --show-toplevel)/x\"", "Delete x"),
        ("cd \"$(mktemp -d)\"; rm x", "Delete /scratch/tmp.XXXXXXXXXX/x"),
    ];
    check(&cases, show);
    assert_eq!(super::facts("cd a && (cd b)").final_cwd.as_deref(), Some("/dev-home/project/a"));
    assert_eq!(super::facts("cd $X").final_cwd, None);
}

#[test]
fn patterns_and_unknown_parts() {
    let cases = [
        ("rm *.a '*.b' \"\" ../project-old/c", "Delete *.a glob; Delete *.b; Delete /dev-home/project-old/c"),
        ("rm $D/a b/$X c-$(date)", "Delete ?$D/a; Delete ?b/$X; Delete ?c-$(date)"),
        ("p='*.a'; rm $p \"$p\"", "Delete *.a glob; Delete *.a"),
        ("for f in s/*.js; do touch \"${f%.js}.ts\"; done", "Write s/*.ts glob"),
        ("find s -name '*.o' | sort | xargs rm", "Delete s/**/*.o glob"),
        ("while IFS= read -r f; do rm \"$f\"; done < <(find s -name '*.o')", "Delete s/**/*.o glob"),
        ("rm $(find s -name '*.o')", "Delete s/**/*.o glob"),
        (
            "find s -name '*.o' -exec sh -c 'rm \"$1\"; rm \"{}\"' _ {} \\;",
            "Delete s/**/*.o glob; Delete s/**/*.o glob",
        ),
        ("a | xargs rm", "Delete ?{}"),
    ];
    check(&cases, show);
}

#[test]
fn the_text_that_a_redirection_writes() {
    let cases = [
        ("echo a b >f 2>g", r#"[Some("a b\n"), None]"#),
        ("printf '%s=%d\\n' a 1 b 2 >>f", r#"[Some("a=1\nb=2\n")]"#),
        ("x=1; cat >f <<E\n$x $Y \"\\\"\nE", r#"[Some("1 $Y \"\\\"\n")]"#),
        ("{ echo a; b; echo c; } >f", r#"[Some("a\nc\n")]"#),
        ("a >f", "[None]"),
    ];
    check(&cases, |facts| format!("{:?}", facts.touches.iter().map(|touch| &touch.new_text).collect::<Vec<_>>()));
}

#[test]
fn a_file_tool_counts_from_the_worktree_that_holds_its_file() {
    let roots = ["/dev-home/p", "/dev-home/p/.claude/worktrees/w"].map(PathBuf::from);
    let scene = Scene {
        machine: &crate::ThisMachine,
        cwd: &roots[0],
        home: Path::new("/dev-home"),
        temp: Path::new("/scratch"),
        roots: &roots,
        wrappers: &[],
    };
    let files =
        ["~/p/a", ".claude/worktrees/w/b", "../$c/[d]"].map(|name| FileUse::new(Access::Write, Word::literal(name)));
    let facts = facts::of(&Action::Files(files.to_vec()), scene).unwrap();
    assert_eq!(show(&facts), "Write a; Write b; Write /dev-home/$c/[d]");
    assert!(facts.complete && !facts::of(&Action::Opaque(Vec::new()), scene).unwrap().complete);
    let python = Action::Python("import os; os.system('cd x; rm y')".into());
    assert_eq!(show(&facts::of(&python, scene).unwrap()), "Delete x/y");
}

#[cfg(unix)]
#[test]
fn links() {
    let folder = tempfile::tempdir().unwrap();
    let roots = [tenter_core::paths::resolve(folder.path()).join("[p]")];
    std::fs::create_dir_all(roots[0].join("real/deep/[id]")).unwrap();
    std::os::unix::fs::symlink("real/deep", roots[0].join("link")).unwrap();
    let scene = Scene {
        cwd: &roots[0],
        home: &roots[0],
        temp: &roots[0],
        roots: &roots,
        wrappers: &[],
        machine: &crate::ThisMachine,
    };
    let of = |source: &str| facts::of(&Action::Shell(source.into()), scene).unwrap();
    for (source, expected) in [
        ("rm link", "Delete link"),
        ("rm -r link/", "Delete real/deep"),
        ("rm link/a link/*.b link/$C", "Delete real/deep/a; Delete real/deep/*.b glob; Delete ?real/deep/$C"),
        (": >link/../a", "Write real/a"),
        ("cd link; cd ..; : >a", "Write a"),
        ("rm -r link/[id]", "Delete real/deep/[id]"),
    ] {
        assert_eq!(show(&of(source)), expected, "{source}");
    }
    assert!(of("cat link/a").touches[0].as_named.ends_with("/link/a"));
}
