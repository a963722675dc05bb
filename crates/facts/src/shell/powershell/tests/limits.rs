//! These run on a test thread's stack of 2 MB. Work that grew exponentially would never end.

use super::try_facts;
use crate::shell::limits::{COUNTING_STEPS, MAX_DEPTH};
use crate::shell::tests::show_commands;

/// What opens a level, and what closes it.
const NESTINGS: [(&str, &str); 16] = [
    ("(", ")"),
    ("$(", ")"),
    ("e @(", ")"),
    ("e \"$(", ")\""),
    ("& { ", " }"),
    ("@{ a = ", " }"),
    ("$a = ", ""),
    ("1 | % { ", " }"),
    ("if ($a) { ", " }"),
    ("while ($a) { ", " }"),
    ("foreach ($a in 1) { ", " }"),
    ("try { ", " } finally { }"),
    ("switch (1) { 1 { ", " } }"),
    ("$a[(", ")]"),
    ("$a.Trim((", "))"),
    ("1 -or 1 -bor 1 -eq 1 ?? 1 + 1 * 1 -f 1 .. (", ")"),
];

fn nest((open, close): (&str, &str), depth: usize) -> String {
    format!("{}rm x{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_is_followed_up_to_the_limit_and_refused_past_it() {
    for nesting in NESTINGS {
        let facts = try_facts(&nest(nesting, 18)).unwrap_or_else(|error| panic!("{nesting:?}: {error}"));
        assert!(show_commands(&facts).contains("Remove-Item x"), "{nesting:?}");
        for depth in [MAX_DEPTH / 2, MAX_DEPTH - 2, MAX_DEPTH - 1, MAX_DEPTH] {
            let shown = try_facts(&nest(nesting, depth)).map_or_else(|error| error, |facts| show_commands(&facts));
            assert!(shown.contains("Remove-Item x") || shown.contains("levels deep"), "{nesting:?}: {shown}");
        }
        let error = try_facts(&nest(nesting, 10_000)).unwrap_err();
        assert!(error.contains("levels deep"), "{nesting:?}: {error}");
    }
}

#[test]
fn a_refusal_names_the_limit() {
    let calls: String = (0..30).map(|n| format!("function f{} {{ f{n}; f{n} }}; ", n + 1)).collect();
    let cases = [
        ("-not ".repeat(10_000), "levels deep"),
        ("[a]".repeat(10_000), "levels deep"),
        ("1 ? ".repeat(10_000), "levels deep"),
        ("$x = 'iex $x'; iex $x".into(), "levels deep"),
        ("$b = { & $b }; & $b".into(), "levels deep"),
        ("a ".repeat(300_000), "words"),
        ("1+".repeat(300_000), "words"),
        (format!("$a{}", ".b".repeat(300_000)), "words"),
        ("a;".repeat(30_000), "programs"),
        (format!("$x = 'ab'; {}", "$x = $x + $x; ".repeat(60)), "too much"),
        (format!("$x = 1, 2; {}", "$x += $x; ".repeat(60)), "too much"),
        (format!("function f0 {{ $x = 1 }}; {calls} f30"), "too much"),
    ];
    for (source, cause) in cases {
        let error = try_facts(&source).unwrap_err();
        assert!(error.contains(cause), "{source:.30}: {error}");
    }
}

#[test]
fn long_scripts_are_not_refused() {
    for separator in [" && ", " || ", " | ", "\r\n"] {
        assert_eq!(try_facts(&["a"; 5000].join(separator)).unwrap().commands.len(), 5000);
    }
    for chain in
        [format!("1{}", " + 1".repeat(50_000)), format!("$a{}", ".b".repeat(20_000)), "$a = @{ b = $a };".repeat(200)]
    {
        assert!(show_commands(&try_facts(&format!("{chain}\nrm x")).unwrap()).ends_with("Remove-Item x"));
    }
    let body = "if (a) { it's \"open @( $( ` <#\n".repeat(100_000);
    let written = try_facts(&format!("Set-Content a @'\n{body}'@")).unwrap();
    assert!(written.touches[0].new_text.as_deref() == Some(body.as_str()));
}

#[test]
fn counting_far_takes_few_steps_and_hides_no_name() {
    for source in ["1..100000 | % { a $_ }", "foreach ($i in 1..900) { foreach ($j in 1..900) { a $i } }"] {
        let commands = try_facts(source).unwrap().commands;
        assert!(commands.len() < COUNTING_STEPS + 100 && !commands.last().unwrap().argv[1].literal, "{source}");
    }
    let facts = try_facts("1..900 | % { a; b }; 1..900 | % { 'a', '.env' | % { gc $_ } }").unwrap();
    assert!(facts.touches.last().unwrap().path.ends_with("/.env"));
}
