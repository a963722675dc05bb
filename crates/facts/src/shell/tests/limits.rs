//! These run on a test thread's stack of 2 MB. Work that grew exponentially would never end.

use super::super::limits::{COUNTING_STEPS, MAX_DEPTH};
use super::{facts, show_commands, try_facts};

/// What opens a level, and what closes it.
const NESTINGS: [(&str, &str); 19] = [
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
    ("case x in x) ", "; esac"),
    ("e ${ ", "; }"),
    ("e ${| ", "; }"),
    ("coproc { ", "; }"),
    ("for ((;;)) { ", "; }"),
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
            // A parser that went back over every level after a mistake would never finish these.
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
        (format!("[[ {}", "( ".repeat(10_000)), "levels deep"),
        (nest(("f() { ", "; }"), 10_000), "levels deep"),
        ("${x:-".repeat(10_000), "levels deep"),
        ("$((".repeat(10_000), "levels deep"),
        ("{ ! time ".repeat(10_000), "levels deep"),
        ("x='eval \"$x\"'; eval \"$x\"".into(), "levels deep"),
        ("a ".repeat(300_000), "words"),
        ("a;".repeat(30_000), "programs"),
        ("for a in a{1..200}; do for b in b{1..200}; do c; done; done".into(), "programs"),
        (format!("IFS={}; a $HOME", ",".repeat(200)), "`IFS`"),
        (format!("while read a; do b; done <<< '{}'", "a\n".repeat(250_000)), "words"),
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

#[test]
fn no_limit_hides_a_known_name() {
    let names: String = (0..3000).map(|n| format!("f{n} ")).chain([".env".into()]).collect();
    let numbers: String = (0..3000).map(|n| format!("{n} ")).chain([".env".into()]).collect();
    let mut sources = vec![
        "for i in {1..130}; do for f in a .env; do cat $f; done; done".to_owned(),
        "for i in {1..999}; do a; b; c; done; for i in {1..999}; do a; b; c; done; cat .env".into(),
        "for i in {1..100000}; do for f in a .env; do cat $f; done; done".into(),
        "f() { cat $1; shift; f \"$@\"; }; f a b c d .env".into(),
        format!("x='{}/.env'; cat ${{x##*/}}", "a".repeat(5000)),
        format!("echo .env | xargs -{}I% cat %", "r".repeat(100)),
    ];
    for list in [names, numbers] {
        sources.extend(
            [
                "for f in LIST; do cat $f; done",
                "set -- LIST; for f; do cat $f; done",
                "printf '%s\\n' LIST | while read f; do cat $f; done",
                "printf '%s\\n' LIST | xargs -I% cat %",
                "echo LIST | xargs -n1 sh -c 'cat $0'",
                "parallel cat ::: LIST",
            ]
            .map(|form| form.replace("LIST", &list)),
        );
    }
    for source in sources {
        let found = try_facts(&source).unwrap_or_else(|error| panic!("{source:.60}: {error}"));
        assert!(found.touches.iter().any(|touch| touch.relative.as_deref() == Some(".env")), "{source:.60}");
    }
}

#[test]
fn counting_far_takes_few_steps_and_ends_with_an_unknown_number() {
    for source in [
        "for i in {1..100000}; do echo $i; done",
        "for a in {1..999}; do for b in {1..999}; do for c in {1..999}; do echo $a$b$c; done; done; done",
        "for a in {1..900}; do for b in b{1..30}; do echo $a $b; done; done",
        "printf '%s\\n' {1..999} | while read i; do a; b; echo $i; done",
        "echo {1..9}{1..999} | xargs -n1 echo",
    ] {
        let commands = facts(source).commands;
        assert!(commands.len() < COUNTING_STEPS + 100, "{source}: {}", commands.len());
        assert!(!commands.last().unwrap().argv[1].literal, "{source}");
    }
    assert!(show_commands(&facts("for i in {1..999}; do a $i; done")).ends_with("a 998; a 999"));
}

#[test]
fn a_run_of_exports_lists_each_variable_once() {
    let exports: String = (0..1000).map(|n| format!("export A{n}=1\ndeclare -x B{n}=1\n")).collect();
    for last in ["make", "export -p", "export"] {
        let sizes = Vec::from_iter(facts(&format!("{exports}{last}")).commands.iter().map(|command| command.env.len()));
        assert_eq!((sizes.iter().sum::<usize>(), sizes[2000]), (2000, 2000), "{last}");
    }
}
