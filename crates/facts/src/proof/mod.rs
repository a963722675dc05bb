//! The catalogue's proof that one command only reads, and the paths that this depends on.
//!
//! It holds for GNU's programs and for BSD's. Whatever the catalogue does not vouch for is a doubt.

mod scripts;

use tenter_catalogue::{self as catalogue, Command, Effect, Given, Operands, Proof, Proven, Role, Value};

use crate::{Invocation, Word, programs};

const SYSTEM_FOLDERS: [&str; 2] = ["/usr/bin/", "/bin/"];
const HARMLESS_ROLES: [Role; 5] = [Role::Reads, Role::Chdir, Role::GivesScript, Role::Recursive, Role::Inert];

/// The error is the doubt, in words.
type Result<T> = std::result::Result<T, String>;

/// A command that only reads, provided that its paths are harmless.
pub struct Reading {
    pub call: Invocation,
    /// The folder that it moves to first.
    pub folder: Option<Word>,
    pub paths: Vec<Word>,
    /// The values of its options, which may or may not be paths.
    pub values: Vec<Word>,
    /// It may print what the files hold, and not only their names or sizes.
    pub shows_contents: bool,
    /// It reads the files in a folder that it is given.
    pub descends: bool,
}

pub fn of(words: &[Word], is_piped: bool) -> Result<Reading> {
    let named = &words[0].text;
    let name = SYSTEM_FOLDERS.iter().find_map(|folder| named.strip_prefix(folder)).unwrap_or(named);
    let (program, _) = catalogue::find(name).ok_or_else(|| format!("the catalogue does not know `{named}`"))?;
    let mut call = Invocation::new(&words[0], &words[1..]);
    call.parsed = catalogue::parse_exactly(program, &Vec::from_iter(call.words.iter().map(|word| &*word.text)));
    call.operands = call.parsed.operands.iter().map(|operand| call.words[operand.word].clone()).collect();

    let unknown = || format!("the catalogue does not vouch for `{}`", Vec::from_iter(call.as_written()).join(" "));
    let command = call.parsed.command().ok_or_else(unknown)?;
    let is_covered = |proof: &&Proof| call.program == program.root.names[0] || proof.also.contains(&&*call.program);
    let proof = command.proof.as_ref().filter(is_covered).filter(|_| call.parsed.is_known()).ok_or_else(unknown)?;
    let effects = programs::understand(words, &[], None).effects;
    let all = effects.all().union(call.parsed.effects());
    if all.names().any(|effect| effect != "read") || !effects.runs.is_empty() {
        return Err(format!("`{name}` may do more than read here"));
    }
    let mut reading = Reading {
        folder: effects.chdir,
        paths: Vec::new(),
        values: Vec::new(),
        shows_contents: all.has(Effect::Read) || command.handler.is_some_and(|it| it.starts_with("git-")),
        descends: false,
        call,
    };
    if proof.operands != Proven::AnyWords {
        reading.add_options(command, proof)?;
        reading.add_operands(command, proof, is_piped)?;
        scripts::check(&reading.call)?;
    }
    Ok(reading)
}

impl Reading {
    fn add_options(&mut self, command: &Command, proof: &Proof) -> Result<()> {
        let call = &self.call;
        let outer = call.parsed.program.and_then(|program| program.root.proof.as_ref()).map_or(&[][..], |it| it.unless);
        for option in &call.parsed.options {
            let value = call.value_of(option);
            let is_left_out = proof.unless.iter().chain(outer).any(|name| *name == option.name);
            if is_left_out || !is_harmless(option, command) || value.as_ref().is_some_and(|it| may_mislead(option, it))
            {
                return Err(format!("the catalogue does not vouch for `{}` with `{}`", call.program, option.name));
            }
            if option.has_role(Role::Reads) {
                self.paths.extend(value);
                self.shows_contents = true;
            } else if !option.has_role(Role::GivesScript) {
                self.values.extend(value);
            }
        }
        Ok(())
    }

    fn add_operands(&mut self, command: &Command, proof: &Proof, is_piped: bool) -> Result<()> {
        let (call, files) = (&self.call, self.call.file_operands());
        let first = call.parsed.operands.first().map_or(usize::MAX, |operand| operand.word);
        // BSD's programs take every word after the first operand for an operand, and these would write to one or run it.
        let depends_on_order = command.operands == Operands::InputOutput || scripts::has_script(call);
        let has_late_option = call.words.iter().skip(first).any(|word| word.text.starts_with('-') && word.text != "-");
        let has_odd_operand = match proof.operands {
            Proven::None => !call.operands.is_empty(),
            Proven::Text => call.operands.iter().any(|word| word.text.starts_with('-') && word.text != "-"),
            _ => files.iter().any(|word| word.text.starts_with('-') && word.text != "-"),
        };
        if has_odd_operand || (depends_on_order && has_late_option) {
            return Err(format!("it is not clear what `{}` makes of its operands", call.program));
        }
        if matches!(proof.operands, Proven::Paths | Proven::Trees) {
            self.paths.extend(files.iter().filter(|word| word.text != "-").cloned());
        }
        // Even a count of matches gives a secret away, letter by letter.
        if proof.operands == Proven::Trees && !call.has_any(&["--files", "--type-list"]) {
            self.shows_contents = true;
            let can_be_told = command.options.iter().any(|option| option.roles.contains(&Role::Recursive));
            // Even without `-r`, diff compares the files in two folders.
            self.descends = !can_be_told || call.has_role(Role::Recursive) || command.handler.is_none();
            if self.descends && files.is_empty() && (can_be_told || !is_piped) {
                self.paths.push(Word::literal("."));
            }
        }
        Ok(())
    }

    /// Whether more words in the place of this one would only be further files to read.
    pub fn takes_many_at(&self, word: &Word) -> bool {
        let count = |words: &[Word]| words.iter().filter(|own| *own == word).count();
        // A file's name could also pass for a subcommand, as in `git reflog *`.
        let is_open_ended = self.call.parsed.command().is_some_and(|command| {
            let counts_operands = command.cases.iter().any(|case| case.min_operands > 0);
            command.operands != Operands::InputOutput && !counts_operands && command.subcommands.is_empty()
        });
        is_open_ended && self.call.program != "test" && count(&self.paths) == count(&self.call.words)
    }
}

fn is_harmless(option: &Given, command: &Command) -> bool {
    let Some(spec) = option.spec else { return false };
    if option.negated {
        // The opposite of `--no-ignore` is no option that the catalogue has looked at.
        return option.name.starts_with("--no-") && spec.value != Value::One;
    }
    let does_more = |case: &&catalogue::Case| {
        case.operands.is_some() || case.effects.is_some_and(|effects| effects.names().any(|name| name != "read"))
    };
    spec.roles.iter().all(|role| HARMLESS_ROLES.contains(role))
        && !command.cases.iter().filter(does_more).any(|case| case.with.contains(&&*option.name))
}

/// A value that looks like an option would be one, to a version of the program whose option takes no value. Git starts
/// gpg for a format or an order that asks about signatures.
fn may_mislead(option: &Given, value: &Word) -> bool {
    let is_own_word = option.value.is_some_and(|span| span.offset == 0);
    let looks_like_option =
        value.text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|it: char| !it.is_numeric()));
    let is_format = matches!(&*option.name, "--format" | "--pretty" | "--sort");
    (is_own_word && looks_like_option) || (is_format && (value.text.contains('G') || value.text.contains("signature")))
}
