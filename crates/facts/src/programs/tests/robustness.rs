use super::examples::all_calls;
use super::{INLINE, argv, effects, listed_paths};
use crate::programs::{Effects, Run};
use crate::{Word, patch};

const INTERPRETERS: [[&str; 2]; 5] = [["python", "-c"], ["node", "-e"], ["ruby", "-e"], ["perl", "-e"], ["php", "-r"]];

/// A piece of the text from a random place, with an accent here and there.
fn fragment(random: &mut fastrand::Rng, text: &[char]) -> String {
    let start = random.usize(..text.len());
    let piece = &text[start..text.len().min(start + random.usize(..30))];
    piece.iter().map(|&c| if random.u8(..20) == 0 { 'é' } else { c }).collect()
}

#[test]
fn mangled_arguments_never_panic_or_name_an_empty_path() {
    let mut random = fastrand::Rng::with_seed(1);
    let calls = all_calls();
    let commands: Vec<Vec<Word>> = calls.iter().map(|call| argv(call)).collect();
    let text: Vec<char> = calls.join(" ").chars().collect();
    for _ in 0..10_000 {
        let mut words = commands[random.usize(..commands.len())].clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(1..=words.len());
            let other = &commands[random.usize(..commands.len())];
            match random.u8(..4) {
                0 => words.truncate(at),
                1 => random.shuffle(&mut words[at..]),
                2 => words.insert(at, other[random.usize(..other.len())].clone()),
                _ => words.insert(at, Word::literal(fragment(&mut random, &text))),
            }
        }
        let stdin = format!("--- {0}\n+++ {0}\n*** Move to:{0}", fragment(&mut random, &text));
        listed_paths(&words);
        let files = effects(&words, random.bool().then_some(&stdin)).files.into_iter();
        assert!(
            files.chain(patch::files(&stdin).unwrap_or_default()).all(|file| !file.path.text.is_empty()),
            "{words:?}"
        );
    }
}

#[test]
fn mangled_code_never_panics_or_is_complete() {
    let mut random = fastrand::Rng::with_seed(2);
    let text: Vec<char> = INLINE.replace('⏎', "\n").chars().collect();
    for _ in 0..3_000 {
        let code: String = (0..6).map(|_| fragment(&mut random, &text)).collect();
        for [program, option] in INTERPRETERS {
            assert!(!effects(&[program, option, &code].map(Word::literal), None).is_complete(), "{code}");
        }
    }
}

fn bytes(effects: &Effects) -> usize {
    let runs = effects.runs.iter().map(|run| match run {
        Run::Script(script) | Run::Typed(script) => script.len(),
        Run::Argv(argv) => argv.iter().map(|word| word.text.len()).sum(),
    });
    runs.chain(effects.files.iter().map(|file| file.path.text.len())).sum()
}

#[test]
fn deep_or_multiplying_input_stays_small() {
    const LIMIT: usize = 8 << 20;
    let many = |text: &str| text.repeat(10_000);
    for piece in ["(", "[", "{", "open(", "f'{", "`${", "\"#{", "a $b ", "x=x+x;system(x);os.system(x);", "a="] {
        for [program, option] in INTERPRETERS {
            let code = format!("x='ab';{}", many(piece));
            assert!(bytes(&effects(&[program, option, &code].map(Word::literal), None)) < LIMIT, "{piece}");
        }
    }
    let commands = [
        format!("find . {} -delete", many("( ")),
        format!("find . {} -delete", many("( -name a -o -name b ) ")),
        format!("find {} -exec cat {} ;", many("a "), many("{} ")),
        format!("cp {} {}", many("a "), many("b")),
        format!("rg x {} {}", many("-g a "), many("b ")),
    ];
    for command in commands {
        assert!(bytes(&effects(&argv(&command), None)) < LIMIT, "{}", &command[..30]);
    }
}
