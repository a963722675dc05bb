//! The tool calls that a guest wants to be woken for. `wit/hook.wit` says what each kind of condition means.

use serde::{Deserialize, Serialize};

const END_OF_INTEREST: char = '\n';
const END_OF_CONDITION: char = '\t';
const BEFORE_VALUE: char = '\x7f';

/// An interest holds if all of its conditions do.
///
/// They are kept as one text, since every event reads them from the cache. As thousands of small strings, those of the
/// default guards would take half as long to load as a process takes to start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interests(String);

#[derive(Clone, Copy, Debug)]
pub struct Condition<'a> {
    /// It stays a string: a guest may know of kinds that this host does not.
    pub kind: &'a str,
    values: Option<&'a str>,
}

impl Interests {
    /// Takes each condition's kind and values. One that holds a separator is left out, which only wakes the guest more.
    pub fn add(&mut self, conditions: impl IntoIterator<Item = (String, Vec<String>)>) {
        let has_separator = |text: &String| text.contains([END_OF_INTEREST, END_OF_CONDITION, BEFORE_VALUE]);
        for (kind, values) in conditions {
            if has_separator(&kind) || values.iter().any(has_separator) {
                continue;
            }
            self.0.push_str(&kind);
            for value in values {
                self.0.push(BEFORE_VALUE);
                self.0.push_str(&value);
            }
            self.0.push(END_OF_CONDITION);
        }
        self.0.push(END_OF_INTEREST);
    }

    /// The conditions of each interest.
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = Condition<'_>> + Clone> {
        let interests = self.0.split_terminator(END_OF_INTEREST);
        interests.map(|interest| interest.split_terminator(END_OF_CONDITION).map(Condition::parse))
    }
}

impl<'a> Condition<'a> {
    fn parse(text: &'a str) -> Self {
        match text.split_once([BEFORE_VALUE]) {
            Some((kind, values)) => Self { kind, values: Some(values) },
            None => Self { kind: text, values: None },
        }
    }

    /// It holds if one of these does.
    pub fn any_of(self) -> impl Iterator<Item = &'a str> {
        // For values this short, looking at each character is quicker than the search that a plain `char` gets.
        self.values.into_iter().flat_map(|values| values.split([BEFORE_VALUE]))
    }
}

#[cfg(test)]
mod tests {
    use super::Interests;

    #[test]
    fn they_read_back_but_for_conditions_that_hold_a_separator() {
        let condition = |kind: &str, values: &[&str]| (kind.into(), values.iter().map(|it| it.to_string()).collect());
        let mut interests = Interests::default();
        interests.add([condition("word", &["a b", "", "é"]), condition("text", &[]), condition("", &[""])]);
        interests.add([]);
        interests.add([condition("text", &["a", "b\nword"]), condition("a\tb", &["c"]), condition("word", &["d"])]);
        let read = interests.iter().map(|all| Vec::from_iter(all.map(|it| (it.kind, Vec::from_iter(it.any_of())))));
        let expected =
            [vec![("word", vec!["a b", "", "é"]), ("text", vec![]), ("", vec![""])], vec![], vec![("word", vec!["d"])]];
        assert_eq!(Vec::from_iter(read), expected);
    }
}
