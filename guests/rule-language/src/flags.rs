//! An invocation's options, in whichever spelling a rule names them.

use tenter_sdk::GivenOption;
use tenter_sdk::prelude::*;

use crate::lists::is_like;

/// A longer unknown option with one dash is more likely a word, such as `-trace`, than a cluster.
const MAX_CLUSTER: usize = 5;

pub struct Flags<'a> {
    pub call: &'a Invocation,
    /// The rule's own groups of spellings that mean the same.
    pub same: &'a [Vec<String>],
}

impl Flags<'_> {
    /// Every way in which this call may have written the flag.
    pub fn spellings<'s>(&'s self, flag: &'s str) -> Vec<&'s str> {
        let mut spellings = self.own_spellings(flag);
        let known = self.call.options.iter().filter(|option| option.is(flag));
        spellings.extend(known.flat_map(|option| &option.spellings).map(String::as_str));
        spellings
    }

    fn own_spellings<'s>(&'s self, flag: &'s str) -> Vec<&'s str> {
        let groups = self.same.iter().filter(|group| group.iter().any(|spelling| spelling == flag));
        groups.flatten().map(String::as_str).chain([flag]).collect()
    }

    /// Takes `--force`, `--context=prod`, or a cluster such as `-rf`, which needs each of its letters.
    pub fn has(&self, flag: &str) -> bool {
        if let Some((name, value)) = flag.split_once('=') {
            return self.has_value(name, value);
        }
        let is_cluster = flag.chars().count() > 2 && !flag.starts_with("--");
        self.has_within(flag, usize::MAX)
            || (is_cluster && flag.chars().skip(1).all(|letter| self.has_within(&format!("-{letter}"), MAX_CLUSTER)))
    }

    /// A letter also counts within an unknown option of up to `longest` bytes, since that may be a cluster.
    fn has_within(&self, flag: &str, longest: usize) -> bool {
        let is_given = |spelling: &str, option: &GivenOption| {
            is_like(spelling, &option.name)
                || option.spellings.iter().any(|known| is_like(spelling, known))
                || (option.name.len() <= longest && after_letter(option, spelling).is_some())
        };
        self.own_spellings(flag).iter().any(|spelling| self.call.options.iter().any(|it| is_given(spelling, it)))
    }

    pub fn has_value(&self, flag: &str, wanted: &str) -> bool {
        let options = &self.call.options;
        self.own_spellings(flag).iter().any(|spelling| {
            // As in `-vo out`, where the cluster is one unknown option.
            let ends_cluster = |index: usize| after_letter(&options[index], spelling) == Some("");
            let later = self.call.operands.iter().filter(|operand| operand.follows.is_some_and(ends_cluster));
            let attached = options.iter().filter_map(|option| after_letter(option, spelling));
            let mut values =
                self.call.values(spelling).into_iter().chain(later.map(|it| &*it.word.text)).chain(attached);
            values.any(|value| is_like(wanted, value))
        })
    }
}

/// What follows the letter of a short flag within an unknown option that has one dash.
fn after_letter<'a>(option: &'a GivenOption, flag: &str) -> Option<&'a str> {
    let letter = flag.strip_prefix('-').filter(|letter| letter.chars().count() == 1 && *letter != "-")?;
    if !option.spellings.is_empty() || option.name.starts_with("--") {
        return None;
    }
    Some(option.name.split_once(letter)?.1)
}
