//! Cutting a program's output to the part that helps: the first faults with what follows them, and the summary.

use std::collections::BTreeMap;

use tenter_core::decision::ACTION_LINE_LIMIT;
use tenter_core::text;
use tenter_secrets::output::{self, Origin};

/// The rest of an action's line is for what tenter says of the run.
const BUDGET: usize = ACTION_LINE_LIMIT - 900;
const LINE_LIMIT: usize = 400;
/// Counted for each line that is kept, so that the marks for the gaps fit too.
const GAP_COST: usize = 30;
const SIGNS: [&str; 9] = ["error", "fail", "panic", "assert", "exception", "traceback", "not ok", "✗", "✖"];
/// A test that passes may have any of those words in its name.
const SUCCESSES: [&str; 5] = ["... ok", " passed ", "--- pass", "✓", "✔"];
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 6;

pub fn of(output: &str) -> String {
    let lines = Vec::from_iter(output.trim().lines());
    let mut kept = Kept { lines: &lines, chosen: BTreeMap::new(), used: 0 };
    kept.take((0..lines.len()).rev(), BUDGET / 4);
    let faults = (0..lines.len()).filter(|&index| shows_fault(lines[index]));
    kept.take(faults.flat_map(|at| at.saturating_sub(LINES_BEFORE)..lines.len().min(at + 1 + LINES_AFTER)), BUDGET);
    kept.take(0..lines.len(), BUDGET);

    let (mut shown, mut next) = (Vec::new(), 0);
    for (index, line) in kept.chosen {
        if index > next {
            shown.push(format!("[{} left out]", text::counted(index - next, "line")));
        }
        shown.push(line);
        next = index + 1;
    }
    shown.join("\n")
}

/// No guest filters an action's output.
pub fn without_secrets(text: &str) -> String {
    output::redact(text, &output::secrets(text, Origin::Unknown))
}

struct Kept<'a> {
    lines: &'a [&'a str],
    chosen: BTreeMap<usize, String>,
    used: usize,
}

impl Kept<'_> {
    /// In this order, until one does not fit.
    fn take(&mut self, indexes: impl Iterator<Item = usize>, budget: usize) {
        for index in indexes {
            if self.chosen.contains_key(&index) {
                continue;
            }
            let line = as_seen(self.lines[index]);
            let has_neighbour = [index.wrapping_sub(1), index + 1].iter().any(|it| self.chosen.contains_key(it));
            let cost = line.len() + 1 + if has_neighbour { 0 } else { GAP_COST };
            if self.used + cost > budget {
                return;
            }
            self.used += cost;
            self.chosen.insert(index, line);
        }
    }
}

fn shows_fault(line: &str) -> bool {
    let line = line[..line.floor_char_boundary(LINE_LIMIT)].to_lowercase();
    SIGNS.iter().any(|sign| line.contains(sign)) && !SUCCESSES.iter().any(|sign| line.contains(sign))
}

/// As a terminal would leave it: without colours, and with only the last state of a progress bar.
fn as_seen(line: &str) -> String {
    let last = line.trim_end().rsplit('\r').next().unwrap_or_default();
    let mut pieces = last[..last.floor_char_boundary(8 * LINE_LIMIT)].split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(|it: char| it.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    text::clip(&text::printable(&String::from_iter([first].into_iter().chain(rest))), LINE_LIMIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_fits_and_keeps_the_first_fault_and_the_last_line() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let count = random.usize(1..600);
            let mut lines =
                Vec::from_iter((0..count).map(|index| format!("{index} {}.", "é".repeat(random.usize(..150)))));
            let first = random.usize(..count);
            for (index, line) in lines.iter_mut().enumerate().skip(first) {
                if index == first || random.u8(..20) == 0 {
                    *line = format!("{index} Error: it broke");
                }
            }
            let (whole, shown) = (lines.join("\n"), of(&lines.join("\n")));
            assert!(shown.len() <= BUDGET, "{}", shown.len());
            assert!(shown.contains(&lines[first]) && shown.ends_with(&lines[count - 1]), "{shown}");
            assert!(whole.len() > BUDGET / 2 || shown == whole);
        }
    }
}
