use super::check;

#[test]
fn which_commands_decide_the_outcome() {
    let cases = [
        ("cd x && a 2>&1 && b", "a b"),
        ("a || b", ""),
        ("a || b && c", "c"),
        ("a && b || c", ""),
        ("a | b", "b"),
        ("set -o pipefail; a | b", "a b"),
        ("a; b", "b"),
        ("set -e; a; b | c; d && e; f", "a c f"),
        ("set -e; a; set +e; b; c", "a c"),
        ("set -e; (a; b) && c", "b c"),
        ("set -e; { a && b; }; c", "c"),
        ("(set -e; a; b); c", "c"),
        ("a || exit 1; b || { c; exit 2; }; d", "a b d"),
        ("a || exit 0; b", ""),
        ("[ x ] && exit; a", ""),
        ("a &", ""),
        ("! a", ""),
        ("if a; then b; fi", ""),
        ("for x in 1; do a; done", ""),
        ("a $(b) <(c)", "a"),
        ("timeout 9 a", "a"),
        ("bash -c 'a; b'", "b"),
        ("bash -ec 'a; b' && c", "a b c"),
        ("set -e; bash -c 'a; b'", "b"),
        ("f() { a; b; }; f", "b"),
        ("f() { a && return; b; }; f && c", "c"),
        ("exec a; b", ""),
        ("a | xargs b", ""),
        ("setsid a", ""),
    ];
    check(&cases, |facts| {
        let deciding = facts.commands.iter().filter(|command| command.decides_outcome);
        deciding
            .map(|command| command.argv[0].text.as_str())
            .filter(|name| name.len() == 1)
            .collect::<Vec<_>>()
            .join(" ")
    });
}
