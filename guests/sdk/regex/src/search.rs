//! Runs a program on a text, by backtracking that never tries a join twice at one position.

use std::ops::Range;

use super::Groups;
use super::program::{Program, Step};
use super::syntax::Assertion;

/// How many answers about characters beyond ASCII are kept, and the steps that a new one costs.
const ANSWERS_KEPT: usize = 8192;
const ANSWER_STEPS: u64 = 40;
const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

pub struct OutOfSteps;

pub struct Search<'a> {
    program: &'a Program,
    text: &'a str,
    /// How many may still be taken.
    pub steps: u64,
    /// Where the next match may start; past the end if there is none.
    start: usize,
    /// Empty if nobody needs the groups.
    slots: Vec<Option<usize>>,
    undo: Vec<Undo>,
    /// A bit for each position, for each join: one set for rounds that have matched nothing yet, one for the rest.
    visited: Vec<Vec<u32>>,
    /// The visits of the look-around that is being tried, as an index into `visited` and a position.
    look_visits: Vec<(usize, usize)>,
    look_depth: usize,
    answers: Vec<Option<(usize, char, bool)>>,
}

enum Undo {
    /// Go on from this step, at each position from `last` down to `first`, so that `.*` needs only one of these.
    Retry {
        step: usize,
        first: usize,
        last: usize,
        is_empty_round: bool,
    },
    Restore {
        slot: usize,
        value: Option<usize>,
    },
}

#[derive(Clone, Copy)]
struct State {
    step: usize,
    at: usize,
    is_empty_round: bool,
}

impl<'a> Search<'a> {
    pub fn new(program: &'a Program, text: &'a str, keeps_groups: bool, steps: u64) -> Self {
        let start = if text.contains(&program.required) { 0 } else { usize::MAX };
        let slots = vec![None; if keeps_groups { 2 * program.names.len() + 2 } else { 0 }];
        let visited = vec![Vec::new(); 2 * program.joins];
        Self {
            program,
            text,
            steps,
            start,
            slots,
            undo: Vec::new(),
            visited,
            look_visits: Vec::new(),
            look_depth: 0,
            answers: Vec::new(),
        }
    }

    pub fn find_next(&mut self) -> Result<Option<Range<usize>>, OutOfSteps> {
        self.slots.fill(None);
        self.undo.clear();
        for start in self.start..self.text.len() + 1 {
            let may_start = |byte: &u8| start == 0 || self.program.first_bytes[usize::from(*byte)];
            if self.text.as_bytes().get(start).is_none_or(may_start)
                && let Some(end) = self.run(0, start, false)?
            {
                self.start = end + usize::from(end == start);
                // The visits at this position may have been on the way to success. Later ones have all failed.
                for word in self.visited.iter_mut().filter_map(|bits| bits.get_mut(end / 32)) {
                    *word &= !(1 << (end % 32));
                }
                return Ok(Some(start..end));
            }
        }
        self.start = usize::MAX;
        Ok(None)
    }

    /// Those of the match that was just found.
    pub fn groups(&self, whole: Range<usize>) -> Groups {
        [Some(whole)].into_iter().chain((1..=self.program.names.len()).map(|group| self.group(group))).collect()
    }

    fn group(&self, group: usize) -> Option<Range<usize>> {
        Some(self.slots[2 * group]?..self.slots[2 * group + 1]?)
    }

    /// Where it ends, if it gets to `Done`.
    fn run(&mut self, step: usize, at: usize, backward: bool) -> Result<Option<usize>, OutOfSteps> {
        let (floor, steps) = (self.undo.len(), &self.program.steps[..]);
        let mut state = State { step, at, is_empty_round: false };
        loop {
            self.steps = self.steps.checked_sub(1).ok_or(OutOfSteps)?;
            let (step, at) = (steps[state.step], state.at);
            state.step += 1;
            let goes_on = match step {
                Step::Char(_) | Step::Class(_) => state.advance(self.read(step, at, backward)),
                Step::Reference { group, any_case } => state.advance(self.read_again(group, any_case, at, backward)),
                Step::Assert(assertion) => self.holds(assertion, at),
                Step::Join(join) => self.visit(join, state),
                Step::EndRound => !state.is_empty_round,
                Step::StartRound => {
                    state.is_empty_round = true;
                    true
                }
                Step::Jump(next) => {
                    state.step = next;
                    true
                }
                // Most forks are decided by one character, and then there is nothing to come back to.
                Step::Fork(first, second) if matches!(steps[first], Step::Char(_) | Step::Class(_)) => {
                    state.step = second;
                    if let Some(next) = self.read(steps[first], at, backward) {
                        self.retry_later(state, floor);
                        state = State { step: first + 1, at: next, is_empty_round: false };
                    }
                    true
                }
                Step::Fork(first, second) => {
                    self.retry_later(State { step: second, ..state }, floor);
                    state.step = first;
                    true
                }
                Step::Save(slot) | Step::Forget(slot) => {
                    if let Some(value) = self.slots.get_mut(slot) {
                        self.undo.push(Undo::Restore { slot, value: *value });
                        *value = matches!(step, Step::Save(_)).then_some(at);
                    }
                    true
                }
                Step::Look { behind, negated, next } => {
                    let height = self.undo.len();
                    let is_found = self.look(state.step, at, behind)?;
                    // Look-around is not tried a second way, but the groups that it set can be undone.
                    self.undo.extract_if(height.., |undo| matches!(undo, Undo::Retry { .. })).for_each(drop);
                    state.step = next;
                    is_found != negated
                }
                Step::Done => return Ok(Some(at)),
            };
            if !goes_on {
                let Some(earlier) = self.backtrack(floor) else { return Ok(None) };
                state = earlier;
            }
        }
    }

    /// What failed in look-around would fail again from another start. What was visited on the way to success would not.
    fn look(&mut self, step: usize, at: usize, backward: bool) -> Result<bool, OutOfSteps> {
        let first_visit = self.look_visits.len();
        self.look_depth += 1;
        let is_found = self.run(step, at, backward)?.is_some();
        self.look_depth -= 1;
        if is_found {
            for &(set, at) in &self.look_visits[first_visit..] {
                self.visited[set][at / 32] &= !(1 << (at % 32));
            }
        }
        self.look_visits.truncate(first_visit);
        Ok(is_found)
    }

    #[inline(always)]
    fn retry_later(&mut self, state: State, floor: usize) {
        if let Some(Undo::Retry { step, last, is_empty_round, .. }) = self.undo[floor..].last_mut()
            && (*step, *is_empty_round) == (state.step, state.is_empty_round)
            && *last < state.at
            && *last == boundary_before(self.text, state.at)
        {
            *last = state.at;
        } else {
            let State { step, at, is_empty_round } = state;
            self.undo.push(Undo::Retry { step, first: at, last: at, is_empty_round });
        }
    }

    #[inline(always)]
    fn backtrack(&mut self, floor: usize) -> Option<State> {
        loop {
            match *self.undo[floor..].last_mut()? {
                Undo::Restore { slot, value } => {
                    self.slots[slot] = value;
                    self.undo.pop();
                }
                Undo::Retry { step, first, ref mut last, is_empty_round } => {
                    let at = *last;
                    if at == first {
                        self.undo.pop();
                    } else {
                        *last = boundary_before(self.text, at);
                    }
                    return Some(State { step, at, is_empty_round });
                }
            }
        }
    }

    /// Whether this is the first visit.
    #[inline(always)]
    fn visit(&mut self, join: usize, state: State) -> bool {
        let set = 2 * join + usize::from(state.is_empty_round);
        let bits = &mut self.visited[set];
        let (word, bit) = (state.at / 32, 1 << (state.at % 32));
        if bits.len() <= word {
            bits.resize(word + 8, 0);
        }
        let is_new = bits[word] & bit == 0;
        bits[word] |= bit;
        if is_new && self.look_depth > 0 {
            self.look_visits.push((set, state.at));
        }
        is_new
    }

    /// The position past the next character, if the step takes it.
    #[inline(always)]
    fn read(&mut self, step: Step, at: usize, backward: bool) -> Option<usize> {
        let index = if backward { at.checked_sub(1)? } else { at };
        let byte = *self.text.as_bytes().get(index)?;
        if !byte.is_ascii() {
            return self.read_beyond_ascii(step, at, backward);
        }
        let fits = match step {
            Step::Class(class) => self.program.classes[class].ascii[usize::from(byte)],
            _ => matches!(step, Step::Char(wanted) if wanted == char::from(byte)),
        };
        if fits { Some(if backward { index } else { at + 1 }) } else { None }
    }

    fn read_beyond_ascii(&mut self, step: Step, at: usize, backward: bool) -> Option<usize> {
        let (character, next) = next_char(self.text, at, backward)?;
        let Step::Class(class) = step else {
            return matches!(step, Step::Char(wanted) if wanted == character).then_some(next);
        };
        if self.answers.is_empty() {
            self.answers = vec![None; ANSWERS_KEPT.min(self.text.len())];
        }
        let index = (character as usize + 1009 * class) % self.answers.len();
        let fits = match self.answers[index] {
            Some((kept_class, kept_character, fits)) if (kept_class, kept_character) == (class, character) => fits,
            _ => {
                self.steps = self.steps.saturating_sub(ANSWER_STEPS);
                self.answers[index].insert((class, character, self.program.classes[class].holds(character))).2
            }
        };
        fits.then_some(next)
    }

    /// The position past a copy of the group's text. A group that has not matched stands for nothing.
    fn read_again(&mut self, group: usize, any_case: bool, mut at: usize, backward: bool) -> Option<usize> {
        let original = &self.text[self.group(group).unwrap_or_default()];
        let mut own = if backward { original.len() } else { 0 };
        while let Some((wanted, own_next)) = next_char(original, own, backward) {
            self.steps = self.steps.saturating_sub(1);
            let (found, next) = next_char(self.text, at, backward)?;
            if found != wanted && !(any_case && upper(found) == upper(wanted)) {
                return None;
            }
            (own, at) = (own_next, next);
        }
        Some(at)
    }

    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let is_word =
            |index| self.text.as_bytes().get(index).is_some_and(|it: &u8| it.is_ascii_alphanumeric() || *it == b'_');
        let is_line_edge = |backward| next_char(self.text, at, backward).is_none_or(|(it, _)| LINE_ENDS.contains(&it));
        match assertion {
            Assertion::TextStart => at == 0,
            Assertion::TextEnd => at == self.text.len(),
            Assertion::LineStart => is_line_edge(true),
            Assertion::LineEnd => is_line_edge(false),
            Assertion::WordEdge => (at > 0 && is_word(at - 1)) != is_word(at),
            Assertion::NoWordEdge => (at > 0 && is_word(at - 1)) == is_word(at),
        }
    }
}

impl State {
    #[inline(always)]
    fn advance(&mut self, to: Option<usize>) -> bool {
        let Some(to) = to else { return false };
        self.is_empty_round &= to == self.at;
        self.at = to;
        true
    }
}

/// The character, and the position past it.
fn next_char(text: &str, at: usize, backward: bool) -> Option<(char, usize)> {
    if backward {
        text[..at].chars().next_back().map(|it| (it, at - it.len_utf8()))
    } else {
        text[at..].chars().next().map(|it| (it, at + it.len_utf8()))
    }
}

#[inline(always)]
fn boundary_before(text: &str, at: usize) -> usize {
    if text.as_bytes()[at - 1].is_ascii() { at - 1 } else { text.floor_char_boundary(at - 1) }
}

/// A character whose capital is several characters stays as it is.
fn upper(character: char) -> char {
    let mut capital = character.to_uppercase();
    if capital.len() == 1 { capital.next().unwrap_or(character) } else { character }
}
