use fastrand::Rng;

use super::{facts, try_facts};

/// Ways to run a script. `@` stands for it as it is, and `%` for it as one quoted word.
const RUNNERS: [&str; 22] = [
    "( @\n)",
    "{ @\n}",
    "a && { @\n} || b",
    "a | ( @\n) &",
    "if a; then :; else @\nfi",
    "for i in 1; do @\ndone",
    "case a in b) ;; *) @\nesac",
    "f#() { @\n}; f#",
    "a \"$( @\n)\"",
    "a <( @\n)",
    "a \"${ @\n}\"",
    "a ${| @\n}",
    "a ${b:-$( @\n)}",
    "cat <<E#\n$( @\n)\nE#",
    "bash <<'E#'\n@\nE#",
    "sudo -u a env B=1 sh -c %",
    "eval %",
    "s=%; timeout 1 bash -lc \"$s\"",
    "printf %s % | sh",
    "ssh host %",
    "trap % EXIT",
    "a | xargs -n1 sh -c %",
];

fn quote(rng: &mut Rng, text: &str) -> String {
    let escape = |special: &str| {
        text.chars().flat_map(|c| [special.contains(c).then_some('\\'), Some(c)]).flatten().collect::<String>()
    };
    match rng.u8(..3) {
        0 => format!("'{}'", text.replace('\'', r"'\''")),
        1 => format!("\"{}\"", escape("\\\"$`")),
        _ => format!("$'{}'", escape("\\'")),
    }
}

#[test]
fn wrapping_and_quoting_never_hide_a_command_and_never_make_one_of_data() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let argv = ["rm", "-rf", ["src", "a b", "it's", "é\"$x`", "(;#"][rng.usize(..5)]];
        let mut script = argv.map(|word| quote(&mut rng, word)).join(" ");
        for level in 0..rng.usize(1..5) {
            let runner = RUNNERS[rng.usize(..RUNNERS.len())].replace('#', &level.to_string());
            script = match runner.rsplit_once('%') {
                Some((before, after)) => format!("{before}{}{after}", quote(&mut rng, &script)),
                None => runner.replace('@', &script),
            };
        }
        let runs = |script: &str| {
            facts(script).commands.iter().any(|command| command.argv.iter().map(|word| &word.text).eq(argv))
        };
        assert!(runs(&script), "{script}");
        assert!(!runs(&format!("echo {}", quote(&mut rng, &script))), "{script}");
        assert!(!runs(&format!("git commit -m \"$(cat <<'END'\n{script}\nEND\n)\"")), "{script}");
    }
}

#[test]
fn any_text_gets_sound_facts_or_a_cause() {
    const FRAGMENTS: &str = "( ) (( )) $( ${ } { , .. [[ ]] [ ] ` ' \" $' \\ \n \r \0 \t ; ;; & && | || < > << <<- <<< <( >& # ~ ! * = $ \
        $x $@ $1 :- % / é \u{100000} 0 1 99999999999 - -- -c -I -n -é x x= x=( f() f E if then else fi for in do done while case esac \
        function time eval sh xargs parallel sudo env ssh su cd pushd popd read set shift export local unset trap printf echo cat \
        mktemp dirname exit zsh repeat foreach end always (N) (D:h) (a|b) <1-9> =( >! &! ${(f) ${= ${^ [1] [-1,2] :h :s/a/b/ \
        noglob setopt extendedglob ^ emulate print ()";
    let fragments: Vec<&str> = FRAGMENTS.split(' ').collect();
    let mut rng = Rng::with_seed(2);
    let mut parsed = 0;
    for _ in 0..20_000 {
        let length = rng.usize(1..10);
        let source: String = (0..length)
            .flat_map(|_| [fragments[rng.usize(..fragments.len())], ["", " ", " "][rng.usize(..3)]])
            .collect();
        match try_facts(&source) {
            Err(cause) => assert!(
                cause.contains("syntax error") || cause.contains("is missing") || cause.contains("tag of"),
                "{source:?}: {cause}"
            ),
            Ok(facts) => {
                parsed += 1;
                for (index, command) in (0..).zip(&facts.commands) {
                    assert!(
                        !command.argv.is_empty() && command.fed_by.iter().all(|feeder| *feeder < index),
                        "{source:?}"
                    );
                }
                let is_listed = |index: u32| (index as usize) < facts.commands.len();
                assert!(facts.touches.iter().all(|touch| touch.command.is_some_and(is_listed)), "{source:?}");
            }
        }
    }
    assert!(parsed > 2000, "only {parsed} texts were parsed");
}
