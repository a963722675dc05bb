//! `Regex` means what regress means, and does not backtrack where it need not.
#![cfg(feature = "regex")]

use tenter_sdk::Regex;

const ATOMS: &str = r"a a a b b A k s é É ß 😀 - _ . . ^ $ \b \B \w \W \d \s \S \n \r \. \\ \/ \1 \1 \2 \k<n> \k \0 \12 \141 \8
    \x61 \x6 \u0061 \u00 \u{e9} \u{ \ud83d\ude00 \cJ \c \p{L} \é [ab] [^a] [a-z] [^] [] [\]a] [\b] [\w-] [[a] [^\W] [é-ü]
    { } ] {,2} {1 \x20";
const GROUPS: &str = "( ( ( (?: (?: (?<n> (?= (?! (?<= (?<! (?i: (?-i: (?ms:";
const COUNTS: &str = "* * + + ? *? +? ?? {2} {0} {0,2} {1,2}? {2,}";
const LETTERS: &str = "aaaaabbbAkKsS1_ -\n\r\u{2028}\u{a0}éÉßſ\u{212a}😀{]\\";

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        words.split_whitespace().nth(self.below(words.split_whitespace().count())).unwrap()
    }

    /// No group with a count holds another, since regress can loop for ever on those, as on `((.|)+)+?b`.
    fn pattern(&mut self, depth: usize, is_in_count: bool) -> String {
        let mut pattern = String::new();
        for _ in 0..self.below(4) + usize::from(depth == 0) {
            let mut is_counted = self.below(3) == 0;
            match self.below(10) {
                0 => {
                    pattern += "|";
                    continue;
                }
                1..=3 if depth < 2 => {
                    is_counted &= !is_in_count;
                    let inside = self.pattern(depth + 1, is_in_count || is_counted);
                    pattern += &format!("{}{inside})", self.word(GROUPS));
                }
                4..=6 => pattern += self.word("a b . \\w"),
                _ => pattern += self.word(ATOMS),
            }
            if is_counted {
                pattern += self.word(COUNTS);
            }
        }
        pattern
    }

    fn text(&mut self) -> String {
        let letters = Vec::from_iter(LETTERS.chars());
        (0..self.below(8)).map(|_| letters[self.below(letters.len())]).collect()
    }
}

#[test]
fn every_answer_is_the_one_that_regress_gives() {
    const REPLACEMENT: &str = "<$0|$1|$2$9${n}${}$$1$x${é";
    let (mut random, mut matched, mut differences) = (Random(1), 0, Vec::new());
    for _ in 0..10_000 {
        let (pattern, flags) = (random.pattern(0, false), ["", "", "i", "m", "s", "ims"][random.below(6)]);
        let written = if flags.is_empty() { pattern.clone() } else { format!("(?{flags}){pattern}") };
        let (ours, theirs) = (Regex::new(&written), regress::Regex::with_flags(&pattern, flags));
        assert_eq!(ours.is_ok(), theirs.is_ok(), "{written}");
        let (Ok(ours), Ok(theirs)) = (ours, theirs) else { continue };
        for text in (0..6).map(|_| random.text()) {
            let first = theirs.find(&text).map(|it| Vec::from_iter(it.groups().map(|group| Some(&text[group?]))));
            let all = Vec::from_iter(theirs.find_iter(&text).map(|found| found.range()));
            matched += usize::from(first.is_some());
            let expected = (first.is_some(), first, all, theirs.replace_all(&text, REPLACEMENT));
            let all = Vec::from_iter(ours.find_all(&text));
            let given = (ours.is_match(&text), ours.captures(&text), all, ours.replace_all(&text, REPLACEMENT));
            if given != expected {
                differences.push(format!("{written} on {text:?}: {given:?}, not {expected:?}"));
            }
        }
    }
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(20)].join("\n")
    );
    assert!(matched > 10_000, "{matched}");
}

#[test]
fn a_pattern_without_references_needs_only_its_steps_per_byte() {
    let text = format!("TODO x\n{}!", "aé".repeat(20_000));
    for pattern in [
        ".*TODO.*y",
        "(?i).*fixme.*",
        r"^(\S|\S?)+$",
        r"(\S*)*y",
        r"(?:[aé]+\s?)+$",
        "(?s).*.*.*[yz]",
        "(?=.*y)",
        r"(?<=y.*)!",
        r"^(?=(\S|\S?)+$)",
    ] {
        assert_eq!(Regex::new(pattern).unwrap().is_match_within(&text, &mut 0), Some(false), "{pattern}");
    }
}

#[test]
fn a_search_that_backtracks_gives_up_when_its_steps_are_spent() {
    for pattern in [r"^(a|a?)+\1$", r"^(?=(a|a?)+\1$)"] {
        let (regex, mut steps) = (Regex::new(pattern).unwrap(), 10_000);
        assert_eq!(regex.is_match_within("aaaa", &mut steps), Some(true));
        assert!((1..10_000).contains(&steps));
        assert_eq!(regex.is_match_within(&format!("{}!", "a".repeat(60)), &mut steps), None);
        assert_eq!(steps, 0);
    }
}

#[test]
fn a_count_too_large_to_write_out_still_matches() {
    let regex = Regex::new("^(a{1000}){1000}$").unwrap();
    assert!(regex.is_match(&"a".repeat(1_000_000)) && !regex.is_match(&"a".repeat(999_999)));
}

/// The expected answers are those of the JavaScript standard.
#[test]
fn nested_repeats_of_nothing_end() {
    let regex = Regex::new(r"((?:a{0,2})+_{0,2}){0,2}\wa").unwrap();
    assert_eq!(regex.captures("a S"), None);
    assert_eq!(regex.captures("a_ba"), Some(vec![Some("a_ba"), Some("a_")]));
}
