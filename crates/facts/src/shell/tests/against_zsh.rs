//! Compares the parser with `zsh -n`, which runs nothing, and the words of harmless commands with those that zsh passes.
//!
//! The parser may accept a script that zsh refuses, since that hides no command. It may not refuse one that zsh accepts.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use fastrand::Rng;
use tempfile::TempDir;

use super::super::limits::Budget;
use super::super::syntax::{self, Dialect};
use super::super::text::Text;
use super::against_bash::{self, commands_in, corpus, generated};
use super::try_facts;

/// Each `%` stands for another script.
const FORMS: [&str; 17] = [
    "repeat 2 %",
    "repeat 2 { % }",
    "for k v in 1 2 ; %",
    "for x ( 1 2 ) { % }",
    "for ((;;)) %",
    "foreach x ( 1 ) % ; end",
    "if [[ a ]] %",
    "if ((1)) { % } elif ((2)) { % } else { % }",
    "while ((1)) { % }",
    "case x { (a|b) % ;| c ) % }",
    "{ % } always { % }",
    "() { % } 1 2",
    "function { % }",
    "f g () %",
    "{ % } &! %",
    "a =( % )",
    "> f { % }",
];
const LEAVES: [&str; 9] = [
    "a *.c(N.om[1]) (b|c)/**/<1-9>",
    "a >! f >>| g &>! h >&| i",
    "a $x[1] $#x $f:h:t ${f:r} $=x",
    "a ${(s:,:)x} ${(@f)\"$(b)\"} ${${x%y}#z} ${x:-{a}}",
    "=a *(e:'b':)",
    "{a}",
    "x=( *(/) (a|b) )",
    "noglob a b?",
    "[[ a == (b|c)* && 1 = <-> ]]",
];

/// The variables that the words use. No value is a pattern, so that no word depends on the files that exist.
const VARIABLES: &str =
    "s='p q'; c=a,b,,c; f=/u/v.d/w.tar.gz; g=rel; e=; n=2; l=$'x y\\nz'; d=(one 'tw o' '' b/f.c one)
o=(solo); z=(); set -- 1st '2 nd'; typeset -A m; m=(key val)";
const NAMES: [&str; 11] = ["s", "c", "f", "g", "e", "l", "d", "o", "z", "@", "argv"];
/// Each `X` stands for a name.
const WORDS: &str = "$X ${X} $X[1] $X[-1] $X[2,3] $X[2,-1] $X[n] $X[$n] $X[9] $d[0] $s[0] $X[@] $X[*] ${X[2]} ${X[@]} ${#X} ${=X} \
    ${^X} ${~X} $X:h $X:t $X:r $X:e $X:u ${X:l} ${X:t:r} ${X:h:h} ${X:h2} ${X:t2} ${X:s/o/0/} ${X:gs/o/0/} ${X:-else} \
    ${X:+set} ${X%.*} ${X##*/} ${X/o/0} ${X:#one} ${(M)X:#o*} ${(@)X} ${(f)X} ${(s:,:)X} ${(j:-:)X} ${(F)X} ${(u)X} \
    ${(U)X} ${(o)X} ${(O)X} ${${X%e}#o} ${${X:t}[1]} ${${(s:/:)X}[2]} ${X[@]:1} $m[key] ${(k)m} ${(kv)m} $m {1,2}$s";
/// Each `%` stands for some words.
const COMMANDS: [&str; 10] = [
    "args %",
    "args % %",
    "for k v (a % b) args $k $v",
    "foreach k (a %)\nargs $k\nend",
    "() { args $2 $@ } %",
    "y=(%); y+=last; args $y[1] $#y \"${(@)y}\"",
    "y=%; args \"$y\"",
    "args \"$(print -rl -- %)\"",
    "{args %} always { args % }",
    "if [[ a ]] noglob args % *",
];

fn zsh(folder: &Path, options: &str, script: &str) -> Output {
    fs::write(folder.join("script"), format!("{script}\n")).unwrap();
    Command::new("zsh")
        .args([options, "script"])
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", folder)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .expect("zsh must be installed")
}

/// Returns how many scripts both accept, both reject, and only zsh rejects.
fn compare(scripts: &[String]) -> (usize, usize, usize) {
    let folder = TempDir::new().unwrap();
    let (mut accepted, mut rejected, mut tolerated) = (0, 0, 0);
    let mut wrong = Vec::new();
    for script in scripts {
        let text = Text::literal(format!("{script}\n"));
        let parsed = syntax::parse(&text, Dialect::Zsh, 0, &mut Budget::for_input(script.len()));
        // Even with `-n`, `!` turns the status around, so the complaints tell more.
        match (zsh(folder.path(), "-fn", script).stderr.is_empty(), parsed.error) {
            (true, None) => accepted += 1,
            (true, Some(error)) => wrong.push(format!("{error:?}: {script:.300?}")),
            (false, Some(_)) => rejected += 1,
            (false, None) => tolerated += 1,
        }
    }
    println!("{} scripts: both accept {accepted}, both reject {rejected}, only zsh rejects {tolerated}", scripts.len());
    assert!(wrong.is_empty(), "zsh accepts {} more:\n{}", wrong.len(), wrong.join("\n"));
    (accepted, rejected, tolerated)
}

#[test]
#[ignore = "needs zsh"]
fn zsh_parses_generated_and_mutated_scripts() {
    let leaves = [&LEAVES[..], &against_bash::LEAVES].concat();
    let (accepted, rejected, tolerated) =
        compare(&generated(&leaves, &[&FORMS[..], &against_bash::FORMS].concat(), 1000));
    assert!(accepted > 1000 && rejected > 5 * tolerated);
}

#[test]
#[ignore = "needs zsh"]
fn zsh_parses_the_corpus() {
    let (accepted, _, tolerated) = compare(&corpus());
    assert!(accepted > 1000 && accepted > 100 * tolerated);
}

#[test]
#[ignore = "needs zsh and recorded commands, in the JSON-lines file that TENTER_TRAFFIC names"]
fn recorded_traffic() {
    let file = std::env::var_os("TENTER_TRAFFIC").expect("TENTER_TRAFFIC must name a JSON-lines file");
    assert!(compare(&commands_in(Path::new(&file))).0 > 0, "the file holds no valid command");
}

fn harmless_command(rng: &mut Rng) -> String {
    let words = Vec::from_iter(WORDS.split(' '));
    let mut pieces = rng.choice(COMMANDS).unwrap().split('%');
    let mut command = format!("{VARIABLES}\n{}", pieces.next().unwrap());
    for piece in pieces {
        let word = rng.choice(&words).unwrap().replace('X', rng.choice(NAMES).unwrap());
        command += &rng.choice(["%", "%", "\"%\"", "x%/y"]).unwrap().replace('%', &word);
        command += piece;
    }
    command
}

#[test]
#[ignore = "needs zsh"]
fn zsh_passes_the_same_words() {
    let (folder, mut rng) = (TempDir::new().unwrap(), Rng::with_seed(4));
    let (mut same, mut unknown, mut wrong) = (0, 0, Vec::new());
    for _ in 0..3000 {
        let script = harmless_command(&mut rng);
        let real = zsh(folder.path(), "-f", &format!("args() {{ for word; printf '<%s>' \"$word\"; echo }}\n{script}"));
        assert!(real.stderr.is_empty(), "{script}: {}", String::from_utf8_lossy(&real.stderr));
        let facts =
            try_facts(&format!("zsh <<'END'\n{script}\nEND")).unwrap_or_else(|error| panic!("{script}: {error}"));
        let calls = Vec::from_iter(facts.commands.iter().filter(|command| command.argv[0].text == "args"));
        let lines =
            calls.iter().map(|call| String::from_iter(call.argv[1..].iter().map(|it| format!("<{}>", it.text))));
        let (found, real) = (String::from_iter(lines.map(|line| line + "\n")), String::from_utf8(real.stdout).unwrap());
        if calls.iter().flat_map(|call| &call.argv).any(|word| !word.literal) {
            unknown += 1;
        } else if found == real {
            same += 1;
        } else {
            wrong.push(format!("{:?}\n  zsh    {real:?}\n  tenter {found:?}", &script[VARIABLES.len() + 1..]));
        }
    }
    println!("the same words {same}, unknown {unknown}, wrong {}", wrong.len());
    assert!(wrong.is_empty() && same > 20 * unknown, "\n{}", wrong.join("\n"));
}
