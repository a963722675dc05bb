//! These run on a test thread's stack of 2 MB. Work that grew exponentially would never end.

use super::super::limits::MAX_DEPTH;
use super::{facts, show_commands, try_facts};

/// What opens a level, and what closes it.
const NESTINGS: [(&str, &str); 14] = [
    ("( ", " )"),
    ("(", " )"),
    ("{ ", "; }"),
    ("e $(", ")"),
    ("e \"$(", ")\""),
    ("e <(", ")"),
    ("e ${x:-$(", ")}"),
    ("x=($(", "))"),
    ("if e; then ", "; fi"),
    ("while e; do ", "; done"),
    ("for x in 1; do ", "; done"),
    ("sudo ", ""),
    ("eval ", ""),
    ("xargs ", ""),
];

fn nest((open, close): (&str, &str), depth: usize) -> String {
    format!("{}rm x{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_is_followed_up_to_the_limit_and_refused_past_it() {
    for nesting in NESTINGS {
        assert!(show_commands(&facts(&nest(nesting, 18))).contains("rm x"), "{nesting:?}");
        for depth in [MAX_DEPTH / 2, MAX_DEPTH - 1, MAX_DEPTH] {
            // A mistake at the deepest point makes the parser go back over every level.
            assert!(try_facts(&nest(nesting, depth).replace("rm x", "a && && b")).is_err(), "{nesting:?}");
        }
        let error = try_facts(&nest(nesting, 10_000)).unwrap_err();
        assert!(error.contains("levels deep") || error.contains("too much"), "{nesting:?}: {error}");
    }
}

#[test]
fn a_refusal_names_the_limit() {
    let calls: String = (0..30).map(|n| format!("f{}() {{ f{n}; f{n}; }}; ", n + 1)).collect();
    let cases = [
        (nest(("case x in x) ", "; esac"), 10_000), "levels deep"),
        (nest(("f() { ", "; }"), 10_000), "levels deep"),
        ("${x:-".repeat(10_000), "levels deep"),
        ("$((".repeat(10_000), "levels deep"),
        ("{ ! time } ; ".repeat(10_000), "levels deep"),
        ("x='eval \"$x\"'; eval \"$x\"".into(), "levels deep"),
        ("a ".repeat(300_000), "words"),
        ("a;".repeat(30_000), "programs"),
        (format!("a {}", "{1,2}".repeat(40)), "too much"),
        (format!("x=ab; {}", "x=$x$x; ".repeat(60)), "too much"),
        (format!("f0() {{ x=1; }}; {calls} f30"), "too much"),
    ];
    for (source, cause) in cases {
        let error = try_facts(&source).unwrap_err();
        assert!(error.contains(cause), "{source:.30}: {error}");
    }
}

#[test]
fn long_commands_are_not_refused() {
    for separator in [" && ", " || ", " | ", "\n"] {
        assert_eq!(facts(&["a"; 5000].join(separator)).commands.len(), 5000);
    }
    assert_eq!(facts("for a in {1..200}; do for b in {1..200}; do c; done; done").commands.len(), 200);
    assert_eq!(facts(&format!("read {0} <<< '{0}'", "a ".repeat(50_000))).commands.len(), 1);
    assert_eq!(facts(&format!("[[ {} ]] && a", ["x"; 5000].join(" && "))).commands.len(), 1);
    assert_eq!(facts(&format!("if a; then b; {} fi", "elif a; then b; ".repeat(2000))).commands.len(), 4002);
}

#[test]
fn a_large_here_document_is_data() {
    let line = "if (a) { it's \"open [[ (( case ` $( ${ <<E\n";
    let body = line.repeat(10_000_000 / line.len());
    let written = facts(&format!("cat > f <<'EOF'\n{body}EOF\n"));
    assert!(written.touches[0].new_text.as_deref() == Some(body.as_str()));
    let body = line.repeat(5000);
    let committed = facts(&format!("git commit -m \"$(cat <<'EOF'\n{body}EOF\n)\""));
    assert!(committed.commands[1].argv[3].text == body.trim_end());
}
