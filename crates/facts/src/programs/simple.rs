//! Programs that a row in a table describes: they do one thing to their operands, and a few options name files.

use super::Effects;
use super::args::Args;
use crate::Access::{self, Delete, Read, Write};
use crate::{Word, among};

#[derive(Clone, Copy)]
enum Operands {
    NotFiles,
    All(Access),
    /// Files follow this many other operands.
    After(usize, Access),
    /// The first is a file, and the rest are its arguments.
    First(Access),
    InputThenOutput,
}

struct Program {
    names: &'static str,
    operands: Operands,
    /// Options with a value that is not a file, or is read, or is written.
    valued: &'static str,
    reads: &'static str,
    writes: &'static str,
    /// Options that make it descend into folders.
    recursive: &'static str,
    always_recursive: bool,
    /// Options with which it neither shows nor changes its operands.
    inert: &'static str,
    /// It writes its standard input to its operands.
    saves_input: bool,
    complete: bool,
}

const fn program(names: &'static str, operands: Operands, valued: &'static str) -> Program {
    let (reads, writes, recursive, inert) = ("", "", "", "");
    let (always_recursive, saves_input, complete) = (false, false, true);
    Program { names, operands, valued, reads, writes, recursive, always_recursive, inert, saves_input, complete }
}

const fn reader(names: &'static str, valued: &'static str) -> Program {
    program(names, Operands::All(Read), valued)
}

const fn writer(names: &'static str, valued: &'static str) -> Program {
    program(names, Operands::All(Write), valued)
}

const fn deleter(names: &'static str, valued: &'static str) -> Program {
    program(names, Operands::All(Delete), valued)
}

const PROGRAMS: &[Program] = &[
    Program { recursive: "-r -R --recursive", ..deleter("rm", "") },
    deleter("rmdir unlink", ""),
    deleter("shred", "-n -s --iterations --size --random-source"),
    Program { always_recursive: true, inert: "--dry-run", ..deleter("rimraf trash trash-put del-cli", "") },
    writer("touch", "-d -t -r --date --reference"),
    writer("mkdir mkfifo", "-m --mode"),
    writer("truncate", "-s -r --size --reference"),
    writer("fallocate", "-l -o --length --offset"),
    Program { inert: "-i --info", ..writer("dos2unix unix2dos", "-c") },
    Program { saves_input: true, ..writer("tee sponge", "") },
    Program { inert: "-p --preview", ..program("sd", Operands::After(2, Write), "-f -n --flags --max-replacements") },
    Program { inert: "-n --no-act --dry-run", complete: false, ..program("rename", Operands::After(1, Write), "") },
    reader("cat rev zcat bzcat xzcat zstdcat zless zmore more most colordiff comm pygmentize mdcat glow", ""),
    reader("tac", "-s --separator"),
    reader("head tail", "-n -c -s --lines --bytes --pid --sleep-interval"),
    Program { writes: "-o -O --log-file", ..reader("less", "-b -h -j -p -P -t -x -y -z --pattern") },
    reader(
        "bat batcat",
        "-l -r -H -m --language --line-range --highlight-line --style --theme --paging --color --tabs",
    ),
    reader("nl", "-b -d -f -h -i -l -n -s -v -w"),
    reader("strings", "-n -t -e --bytes --radix --encoding"),
    reader("od", "-A -j -N -t -S -w?"),
    reader("hexdump hd hexyl", "-e -n -s"),
    Program { reads: "--input", writes: "-o --output", ..reader("base64 base32 basenc", "-w -b --wrap") },
    reader("cut", "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter"),
    reader("paste", "-d --delimiters"),
    reader("join", "-a -e -j -o -t -v -1 -2"),
    reader("column", "-c -s -o -N --separator"),
    reader("fold fmt expand unexpand pr", "-w --width -t?"),
    Program { writes: "-o --output", ..reader("iconv", "-f -t --from-code --to-code") },
    Program { writes: "-o --output", ..reader("sort", "-k -t -S -T --key --field-separator --parallel") },
    Program { writes: "-o --output", inert: "-e --echo", ..reader("shuf", "-n -i --head-count") },
    Program {
        writes: "-o --output",
        inert: "--noout -noout",
        ..reader("xmllint", "--xpath --schema --encode -xpath -schema -encode")
    },
    Program {
        recursive: "-r --recursive",
        inert: "-q --brief",
        ..reader("diff sdiff diff3 difft delta", "-C -U -I -x -X -W -L -F --exclude --label --width")
    },
    program("uniq", Operands::InputThenOutput, "-f -s -w --skip-fields --skip-chars --check-chars"),
    program("xxd", Operands::InputThenOutput, "-c -g -l -o -s -n -cols -len -seek -groupsize -ps? -plain?"),
    program("json.tool", Operands::InputThenOutput, "--indent"),
    Program {
        complete: false,
        ..program(
            "split",
            Operands::InputThenOutput,
            "-a -b -C -l -n -t --bytes --lines --number --suffix-length --additional-suffix --filter",
        )
    },
    Program { complete: false, ..program("csplit", Operands::First(Read), "-b -n -f") },
    Program { complete: false, ..program("source .", Operands::First(Read), "") },
    Program { complete: false, ..reader("view code open xdg-open", "-a") },
    Program { writes: "-o", ..program("tree", Operands::NotFiles, "-L -I -P") },
];

const EDITORS: &str = "vi vim nvim ex ed nano pico emacs micro hx";

pub fn effects(name: &str, words: &[Word], stdin: Option<&str>) -> Option<Effects> {
    if among(EDITORS, name) {
        return Some(editor(words));
    }
    let program = PROGRAMS.iter().find(|program| among(program.names, name))?;
    let args = Args::of(name, words, &[program.valued, program.reads, program.writes].join(" "));
    let recursive = program.always_recursive || args.has(program.recursive);
    let effects = Effects::known().incomplete_if(!program.complete);
    let effects = match program.operands {
        _ if args.has(program.inert) => effects,
        Operands::NotFiles => effects,
        Operands::All(access) => effects.with_trees(access, &args.operands, recursive),
        Operands::After(others, access) => effects.with(access, args.operands_from(others)),
        Operands::First(access) => effects.with(access, args.operands.first()),
        Operands::InputThenOutput => effects.with(Read, args.operands.first()).with(Write, args.operands.get(1)),
    };
    let effects = effects.with(Read, args.values(program.reads)).with(Write, args.values(program.writes));
    Some(effects.writing(stdin.filter(|_| program.saves_input)))
}

fn editor(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-c -u -S --cmd --eval");
    let files = || args.operands.iter().filter(|word| !word.text.starts_with('+'));
    Effects::default().with(Read, files()).with(Write, files().filter(|_| !args.has("-R -M --view")))
}
