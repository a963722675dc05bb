//! What zsh makes of a script, and how a tool's command is read for both shells.

use super::super::limits::MAX_DEPTH;
use super::{check, facts, show_commands, try_facts};
use crate::Facts;

fn by_zsh(script: &str) -> String {
    format!("zsh -c '{}'", script.replace('\'', r"'\''"))
}

fn check_zsh(cases: &[(&str, &str)]) {
    let cases = Vec::from_iter(cases.iter().map(|(script, expected)| (by_zsh(script), *expected)));
    let cases = Vec::from_iter(cases.iter().map(|(script, expected)| (script.as_str(), *expected)));
    check(&cases, |facts| show_commands(facts).replace("zsh: ", ""));
}

/// As in `Write a=text`, with the number of the command if it is not the first.
fn show_touches(facts: &Facts) -> String {
    let touches = facts.touches.iter().map(|touch| {
        let text = touch.new_text.as_deref().map(|text| format!("={}", text.trim())).unwrap_or_default();
        let command = touch.command.filter(|index| *index > 0).map(|index| format!("@{index}")).unwrap_or_default();
        format!("{:?} {}{text}{command}", touch.access, touch.relative.as_deref().unwrap_or(&touch.path))
    });
    touches.collect::<Vec<_>>().join(", ")
}

#[test]
fn commands() {
    check_zsh(&[
        ("repeat 3 a; repeat 2 { b }; repeat $(c); do d; done", "a; b; c; d"),
        ("for k v in 1 2 3; do a $k $v; done", "a 1 2; a 3"),
        ("for k v in *.a; a $k $v", "a *.a *.a"),
        ("for x (1 2) a $x && b; c", "a 1; b; a 2; b; c"),
        ("foreach x (1 2)\na $x\nend", "a 1; a 2"),
        ("if [[ -f x ]] a; if (b) { c } elif (d) { e } else { f }", "a; b; c; d; e; f"),
        ("while (( 1 )) { a }; case x { (a|b) b;| (c|d)e) c }", "a; b; c"),
        ("{a x} always { b }", "a x; b"),
        ("() { a $1 } x; function { b $@ } y z; f g () c $1; g 1", "a x; b y z; c 1"),
        ("a &! b &| c", "a; b; c"),
        ("noglob a (b|c); nocorrect x=1 b; - c", "noglob: a (b|c); nocorrect: b; c"),
        ("=absent-program x", "absent-program x"),
        ("print -l a b | while read x; do c $x; done", "print -l a b; read x; c a; read x; c b"),
        ("echo x | read v; a $v", "echo x; read v; a x"),
        ("echo 'a\\nb' | sh", "echo a\\nb; sh: a; sh: b"),
        ("cat =(echo a) | sh", "echo a; cat ?<=(echo a)>; sh: a"),
        ("emulate sh -c 'x=\"1 2\"; a $x'; b $x", "emulate: a 1 2; b <1 2>"),
        ("x='1 2'; bash -c 'y=\"3 4\"; a $y'; eval 'b $x'", "bash: a 3 4; eval: b <1 2>"),
        ("cd project other; a $PWD", "cd project other; a /dev-home/other"),
        ("{ a", "error: syntax error: a closing } is missing"),
    ]);
}

#[test]
fn patterns_become_those_that_guests_know() {
    check_zsh(&[
        ("a *.log(N) **/*(.om[1,3]) x(N) ***/y(#qN)", "a *.log **/* x **/y"),
        ("a *.(c|h) (src|lib/(x|y))", "a *.c *.h src lib/x lib/y"),
        ("a v<1-9>.txt <->", "a v[0-9]*.txt [0-9]*"),
        ("a d/*(D); setopt glob_dots; b ?x", "a d/* d/.*; setopt glob_dots; b ?x .x"),
        ("a d/*.c(:r) d/*.c(N:h)", "a d/* d"),
        ("a *(e:'b $REPLY':) *(m-$(c))", "b *; c; a * *"),
        ("a *(e:'REPLY=/':)", "a ?$REPLY"),
        ("a ^x; setopt extendedglob; b d/^x *.c~y.c (#i)x", "a ^x; setopt extendedglob; b d/* *.c *"),
    ]);
}

#[test]
fn what_is_not_worked_out_is_unknown() {
    check_zsh(&[
        ("x=y; a ${(P)x} ${(l:3:)x} $z:h ${x:|y} ${x/(y|z)/w}", "a ?${(P)x} ?${(l:3:)x} ?$z:h ?${x:|y} ?${x/(y|z)/w}"),
        ("d=(1 2); a $d[$i] $d[(r)1] ${d[$(b)]}", "b; a ?$d[$i] ?$d[(r)1] ?${d[$(b)]}"),
        ("d=(*.c x); a $d[2] $#d", "a *.c x ?$#d"),
        ("x='$(b)'; a ${(e)x}", "b; : ?$(b); a ?${(e)x}"),
        ("a ${(f)\"$(b)\"}", "b; a ?$(b)"),
    ]);
}

#[test]
fn a_tools_command_is_read_for_both_shells() {
    let cases = [
        ("a; d=(1 2); b $d; c", "a; b 1; b 1 2; c"),
        ("d=(1 2); a ${d[1]}; b \"${d[@]}\"", "a 2; a 1; b 1 2"),
        ("repeat 1 a", "repeat 1 a; a"),
        ("x=d/e.c; a $x:h", "a d/e.c:h; a d"),
        ("x=1; echo 2 | read x; a $x", "echo 2; read x; a 1; a 2"),
        ("x='1 2'; a ${=x}", "a 1 2"),
        ("a *(.)", "a *(.); a *"),
        ("$SHELL -c 'd=(1 2); a $d'", "sh: a 1; sh: a 1 2"),
        ("a `for x (1) b $x`", "b 1; a ?<`for x (1) b $x`>"),
        ("x=1; a \"${x:-'}\"; b; a \"'}\"", "a 1; b; a '}"),
        // Nobody means what zsh would do with these.
        ("x='a 1'; $x; i=app; b $i:latest", "a 1; b app:latest"),
        // Bash runs the lines before one that it cannot parse.
        ("x='1 2'; a $x; b *.c(N)", "a <1 2>; b *.c"),
        ("x='1 2'; a $x\nb *.c(N)", "a <1 2>; b *.c; a 1 2"),
        ("bash -c 'd=(1 2); a $d'", "bash: a 1"),
    ];
    check(&cases, show_commands);
    let cases = [
        ("echo x >! a", "Write !=x a, Write a=x@1"),
        ("echo x >&| a; echo y >>| b", "Write a=x, Write b=y@1"),
        ("echo x > a > b", "Write a, Write b=x, Write a=x@1, Write b=x@1"),
        ("echo 'rm b' > a | sh", "Write a=rm b, Delete b@1"),
        ("cat a; d=(b c); rm $d; cat e", "Read a, Delete b@1, Delete b@2, Delete c@2, Read e@3"),
    ];
    check(&cases, show_touches);
    let decides = |script| Vec::from_iter(facts(script).commands.iter().map(|command| command.decides_outcome));
    assert_eq!(decides("d=(1 2); a $d"), [true, false]);
    assert_eq!(decides("a *.c(N) && { b } always { c }"), [true, false, false]);
}

#[test]
fn a_mistake_stays_one_although_zsh_would_parse_it() {
    for script in [
        "ls app/(auth)/page.tsx",
        "echo file(s)",
        "git commit -m fix(ui): x",
        "console.log(x)",
        "echo call main() first",
        "a &&",
        "a; ; b",
        "if a; then fi",
        "while a; b",
        "for x in 1 2;",
        "a (b",
        "bash -c 'ls *.c(N)'",
    ] {
        assert!(try_facts(script).is_err_and(|cause| crate::is_syntax_error(&cause)), "{script}");
    }
}

#[test]
fn the_limits_hold() {
    for (open, close) in [
        ("repeat 1 ", ""),
        ("for x (1) ", ""),
        ("if ((1)) ", ""),
        ("while ((1)) { ", " }"),
        ("foreach x (1) ", "; end"),
        ("{ a } always { ", " }"),
        ("() { ", " }"),
        ("() ", ""),
        ("coproc ", ""),
        ("case x { x) ", " }"),
        ("a =(", ")"),
        ("a ${(f)\"$(", ")\"}"),
        ("a ${${x:-$(", ")}}"),
        ("- ", ""),
    ] {
        let nest = |depth: usize, inside| by_zsh(&format!(":; {}{inside}{}", open.repeat(depth), close.repeat(depth)));
        assert!(show_commands(&facts(&nest(8, "rm x"))).contains("rm x"), "{open}");
        assert!(try_facts(&nest(MAX_DEPTH / 2, "a && && b")).is_err(), "{open}");
        // Just under the limit, the stack is at its deepest.
        (8..MAX_DEPTH).for_each(|depth| drop(try_facts(&nest(depth, "rm x"))));
        let error = try_facts(&nest(10_000, "rm x")).unwrap_err();
        assert!(error.contains("levels deep"), "{open}: {error}");
    }
    for (script, cause) in [
        (format!("a {}", "(1|2)".repeat(40)), "too much"),
        (format!("d=(1 2); a {}", "${^d}".repeat(40)), "too much"),
        (format!("x=aa; a ${{x{}}}", ":gs/a/aaaaaaaa/".repeat(16)), "too much"),
        (format!("d=(1 2); {}", "d=($d $d); ".repeat(60)), "too much"),
        (format!("for {} in {}; a", "x ".repeat(50_000), "* ".repeat(50_000)), "too much"),
        (format!("a {}", "${".repeat(10_000)), "levels deep"),
        ("a ".repeat(300_000), "words"),
    ] {
        let error = try_facts(&by_zsh(&script)).unwrap_err();
        assert!(error.contains(cause) || error.contains("words"), "{script:.30}: {error}");
    }
}
