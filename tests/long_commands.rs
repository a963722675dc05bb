//! Long loops and scripts, as the default guards judge them.

use crate::support::Fixture;

#[test]
fn the_last_name_of_a_long_loop_is_judged() {
    let fixture = Fixture::new();
    let names: String = (0..299).map(|number| format!("f{number}.txt ")).collect();
    for command in [
        "for i in {1..130}; do for f in a .env; do cat $f; done; done".to_owned(),
        format!("for f in {names} .env; do cat $f; done"),
        format!("printf '%s\\n' {names} .env | while read f; do cat $f; done"),
        format!("printf '%s\\n' {names} .env | xargs -I% cat %"),
    ] {
        fixture.shell(&command).is("deny").because("secrets.env-file");
    }
    fixture.shell("for a in a{1..200}; do for b in b{1..200}; do echo $a $b; done; done").is("ask").because("programs");
}

#[test]
fn long_harmless_commands_pass() {
    let fixture = Fixture::new();
    let exports: String = (0..1000).map(|number| format!("export A{number}=1\n")).collect();
    for command in [
        "for i in {1..100000}; do echo $i; done",
        "for x in {1..500}; do for y in {1..500}; do echo $x $y >> grid.txt; done; done",
        &format!("{exports}make"),
    ] {
        fixture.shell(command).is_silent();
    }
}
