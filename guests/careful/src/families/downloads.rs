//! Code that is fetched and run in one call. A download that a program only reads as data is fine.

use common::words::{each, listed};
use tenter_sdk::Args;
use tenter_sdk::path::file_name;

use crate::call::{Call, operands, with_values};
use crate::findings::{Findings, quote};
use crate::rules::RUN_DOWNLOAD;

const DOWNLOADERS: &str = "curl wget wget2 fetch http https xh curlie aria2c";

struct Interpreter {
    programs: &'static str,
    /// Options whose value is the code, or names it.
    inline: &'static str,
    /// The other options that take a value.
    valued: &'static str,
    /// Options with which the code is not run.
    inert: &'static str,
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter { programs: SHELLS, inline: "-c", valued: "-o -O --rcfile", inert: "-n --version" },
    Interpreter { programs: "python python2* python3* pypy*", inline: "-c -m", valued: "-W -X", inert: "-V" },
    Interpreter {
        programs: "node nodejs",
        inline: "-e -p --eval --print",
        valued: "-r --require",
        inert: "-c --check",
    },
    Interpreter { programs: "perl", inline: "-e -E", valued: "-M -I", inert: "-c" },
    Interpreter { programs: "ruby lua", inline: "-e", valued: "-r -I", inert: "-c" },
    Interpreter { programs: "php", inline: "-r -R -f", valued: "-d", inert: "-l" },
    Interpreter { programs: "pwsh powershell", inline: "-c", valued: "", inert: "" },
];

const SHELLS: &str = "sh bash zsh dash ksh ash fish csh tcsh source .";

/// Where an interpreter gets its code.
enum Code<'a> {
    /// From a pipe or a substitution.
    Fed,
    File(&'a str),
}

pub fn check(calls: &[Call], found: &mut Findings) {
    if !calls.iter().any(|call| call.is(DOWNLOADERS)) {
        return;
    }
    let is_fed_a_download = downstream_of_downloads(calls);
    let mut saved = Vec::new();
    for (call, is_fed) in calls.iter().zip(is_fed_a_download) {
        match code(call) {
            Some(Code::Fed) if is_fed => found.add(RUN_DOWNLOAD, format!("Feeding {} a download", quote(call.program))),
            Some(Code::File(path)) if saved.contains(&file_name(path)) => {
                found.add(RUN_DOWNLOAD, format!("Running {} straight after fetching it", quote(path)));
            }
            _ if call.is(DOWNLOADERS) => saved.extend(saved_names(call)),
            _ => {}
        }
    }
}

/// For each call, whether a download reaches it through any chain of pipes and substitutions.
fn downstream_of_downloads(calls: &[Call]) -> Vec<bool> {
    let mut consumers = vec![Vec::new(); calls.len()];
    for (index, call) in calls.iter().enumerate() {
        for feeder in &call.command.fed_by {
            consumers[*feeder].push(index);
        }
    }
    let mut reached = vec![false; calls.len()];
    let mut pending: Vec<usize> = (0..calls.len()).filter(|index| calls[*index].is(DOWNLOADERS)).collect();
    while let Some(index) = pending.pop() {
        for consumer in std::mem::take(&mut consumers[index]) {
            reached[consumer] = true;
            pending.push(consumer);
        }
    }
    reached
}

fn code<'a>(call: &Call<'a>) -> Option<Code<'a>> {
    let is_substituted = |word: &str| word.trim_start().starts_with(['$', '`']) || listed("<(* /dev/fd/*", word);
    if call.is("eval") {
        return Some(Code::Fed);
    }
    let Some(interpreter) = INTERPRETERS.iter().find(|interpreter| call.is(interpreter.programs)) else {
        return call.is("*.sh *.bash *.py").then_some(Code::File(call.program));
    };
    // What follows the script is the script's own.
    let all = with_values(call.args(interpreter.valued), interpreter.inline);
    let (script, after) = all.subcommand().map_or((None, 0), |(script, rest)| (Some(script), rest.words().len()));
    let own = with_values(Args::new(&all.words()[..all.words().len() - after]), interpreter.valued);
    if own.has(&Vec::from_iter(each(interpreter.inert))) {
        return None;
    }
    if let Some(code) = own.value(&Vec::from_iter(each(interpreter.inline))) {
        // In `curl … | python -c "$CODE"`, the download is the data.
        let is_fetched = if call.is(SHELLS) { is_substituted(code) } else { listed("$(* `*", code) };
        return is_fetched.then_some(Code::Fed);
    }
    let reads_input = call.is(SHELLS) && own.has(&["-s"]) || call.is("php") && own.after_separator().is_some();
    match script {
        Some(script) if listed("<(* /dev/fd/*", script) => Some(Code::Fed),
        Some(script) if !reads_input && !listed("- /dev/stdin", script) => Some(Code::File(script)),
        _ => call.command.stdin.as_deref().is_none_or(is_substituted).then_some(Code::Fed),
    }
}

/// The names under which a download may be saved: the one given, or else the URL's own.
fn saved_names<'a>(call: &Call<'a>) -> Vec<&'a str> {
    let output = if call.is("wget*") { ["-O", "--output-document"] } else { ["-o", "--output"] };
    let args = call.command.args();
    let paths = args.value(&output).map_or_else(|| operands(&args), |path| vec![path]);
    paths.into_iter().map(file_name).collect()
}
