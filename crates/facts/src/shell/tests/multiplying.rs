//! These scripts are only parsed. Many of them would bring down a machine that ran them.

use std::collections::BTreeSet;

use super::check;

#[test]
fn which_commands_multiply() {
    let cases = [
        (":(){ :|:& };:", ":"),
        ("f(){ f & f; }; f; b", "f"),
        ("f(){ a; f | f; }; b; f", "a f"),
        ("function f { (f; 'f') & }; f", "f"),
        ("f(){ f & f; }; a", ""),
        ("f(){ a & f; }; f", ""),
        ("f(){ if a; then f & fi; }; f", ""),
        ("f(){ a && f | b; }; f", ""),
        ("f(){ a || return; f & f; }; f", ""),
        ("f(){ command f | a; }; f", ""),
        ("while true; do a & b; done; c", "a"),
        ("while :; do sh -c 'a; b' & done", "a b"),
        ("until false; do (a | b &); done", "a b"),
        ("for ((;;)); do for x in 1 2; do a & done; done", "a"),
        ("f(){ a & }; while true; do f; done", "a"),
        ("while true; do a & done &", "a"),
        ("while true; do a & wait; done", ""),
        ("while true; do a & /bin/sleep 1; done", ""),
        ("while true; do a & if b; then break; fi; done", ""),
        ("while true; do a & b || exit; done", ""),
        ("f(){ while true; do a & b && return; done; }; f", ""),
        ("f(){ sleep 1; }; while true; do a & f; done", ""),
        ("while true; do a; done &", ""),
        ("while true; do a | b; done", ""),
        ("until true; do a & done; while b; do a & done", ""),
        ("for x in 1 2; do a & done; for ((i=0; i<9; i++)); do a & done", ""),
    ];
    check(&cases, |facts| {
        let multiplying = facts.invocations.iter().filter(|call| call.effects.has(tenter_catalogue::Effect::Multiply));
        let names: BTreeSet<&str> = multiplying.map(|call| call.named.text.as_str()).collect();
        Vec::from_iter(names).join(" ")
    });
}
