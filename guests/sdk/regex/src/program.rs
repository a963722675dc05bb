//! A pattern as steps for a backtracking search.

use super::class::Class;
use super::syntax::{Assertion, Node, Repeat, Tree};

/// Counted repeats are written out, up to this many nodes.
const SIZE_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Char(char),
    Class(usize),
    Assert(Assertion),
    /// Try the first place, and on failure the second.
    Fork(usize, usize),
    Jump(usize),
    /// Paths meet here. What failed once from here would fail again, and skipping it keeps the search linear.
    Join(usize),
    /// A group has two slots, for its start and its end.
    Save(usize),
    Forget(usize),
    /// An optional round of a repeat fails if it matches nothing.
    StartRound,
    EndRound,
    /// The body follows, and ends with `Done`.
    Look {
        behind: bool,
        negated: bool,
        next: usize,
    },
    Reference {
        group: usize,
        any_case: bool,
    },
    Done,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub steps: Vec<Step>,
    pub classes: Vec<Class>,
    pub names: Vec<String>,
    pub joins: usize,
    pub has_references: bool,
    /// Every match holds this text.
    pub required: String,
    /// The bytes at which a match can start, after the start of the text.
    pub first_bytes: [bool; 256],
    size: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

impl Program {
    /// None if it would be too large.
    pub fn of(Tree { root, classes, names, has_references }: Tree) -> Option<Self> {
        let mut program = Self {
            steps: Vec::new(),
            classes,
            names,
            joins: 0,
            has_references,
            required: required_text(&root),
            first_bytes: [false; 256],
            size: 0,
        };
        program.add(&root, Direction::Forward)?;
        program.steps.push(Step::Done);
        program.find_first_bytes();
        Some(program)
    }

    fn add(&mut self, node: &Node, direction: Direction) -> Option<()> {
        self.size += 1;
        if self.size > SIZE_LIMIT {
            return None;
        }
        match *node {
            Node::Char(character) => self.steps.push(Step::Char(character)),
            Node::Class(class) => self.steps.push(Step::Class(class)),
            Node::Assert(assertion) => self.steps.push(Step::Assert(assertion)),
            Node::Reference { group, any_case } => self.steps.push(Step::Reference { group, any_case }),
            Node::Sequence(ref all) if direction == Direction::Backward => {
                all.iter().rev().try_for_each(|it| self.add(it, direction))?
            }
            Node::Sequence(ref all) => all.iter().try_for_each(|it| self.add(it, direction))?,
            Node::Either(ref all) => self.add_either(all, direction)?,
            Node::Repeat(ref repeat) => self.add_repeat(repeat, direction)?,
            Node::Group(group, ref body) => {
                let first = 2 * group + usize::from(direction == Direction::Backward);
                self.steps.push(Step::Save(first));
                self.add(body, direction)?;
                self.steps.push(Step::Save(first ^ 1));
            }
            Node::Look { behind, negated, ref body } => {
                let look = self.reserve();
                self.add(body, if behind { Direction::Backward } else { Direction::Forward })?;
                self.steps.push(Step::Done);
                self.steps[look] = Step::Look { behind, negated, next: self.steps.len() };
            }
        }
        Some(())
    }

    fn add_either(&mut self, all: &[Node], direction: Direction) -> Option<()> {
        let ((last, others), mut exits) = (all.split_last()?, Vec::new());
        for node in others {
            let fork = self.reserve();
            self.add(node, direction)?;
            exits.push(self.reserve());
            self.steps[fork] = Step::Fork(fork + 1, self.steps.len());
        }
        self.add(last, direction)?;
        let end = self.join();
        exits.into_iter().for_each(|exit| self.steps[exit] = Step::Jump(end));
        Some(())
    }

    fn add_repeat(&mut self, repeat: &Repeat, direction: Direction) -> Option<()> {
        (0..repeat.min).try_for_each(|_| self.add_round(repeat, false, direction))?;
        let mut forks = Vec::new();
        let end = if let Some(max) = repeat.max {
            for _ in repeat.min..max {
                forks.push(self.reserve());
                self.add_round(repeat, true, direction)?;
            }
            if forks.is_empty() { self.steps.len() } else { self.join() }
        } else {
            let start = self.join();
            forks.push(self.reserve());
            self.add_round(repeat, true, direction)?;
            self.steps.push(Step::Jump(start));
            self.steps.len()
        };
        for fork in forks {
            self.steps[fork] = if repeat.greedy { Step::Fork(fork + 1, end) } else { Step::Fork(end, fork + 1) };
        }
        Some(())
    }

    fn add_round(&mut self, repeat: &Repeat, is_optional: bool, direction: Direction) -> Option<()> {
        let is_checked = is_optional && !matches!(repeat.body, Node::Char(_) | Node::Class(_));
        self.size += repeat.groups.len();
        self.steps.extend(repeat.groups.clone().flat_map(|group| [2 * group, 2 * group + 1]).map(Step::Forget));
        self.steps.extend(is_checked.then_some(Step::StartRound));
        self.add(&repeat.body, direction)?;
        self.steps.extend(is_checked.then_some(Step::EndRound));
        Some(())
    }

    /// A place for a step whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.steps.push(Step::Done);
        self.steps.len() - 1
    }

    /// Returns the place. A second visit proves nothing where a reference makes the way there matter.
    fn join(&mut self) -> usize {
        let at = self.steps.len();
        if !self.has_references {
            self.steps.push(Step::Join(self.joins));
            self.joins += 1;
        }
        at
    }

    fn find_first_bytes(&mut self) {
        let (mut open, mut seen) = (vec![0], vec![false; self.steps.len()]);
        while let Some(at) = open.pop() {
            if std::mem::replace(&mut seen[at], true) {
                continue;
            }
            match self.steps[at] {
                Step::Char(first) => self.first_bytes[usize::from(first.encode_utf8(&mut [0; 4]).as_bytes()[0])] = true,
                Step::Class(class) => {
                    self.first_bytes.iter_mut().zip(self.classes[class].ascii).for_each(|(all, own)| *all |= own);
                    self.first_bytes[128..].fill(true);
                }
                Step::Done | Step::Reference { .. } => self.first_bytes.fill(true),
                Step::Assert(Assertion::TextStart) => {}
                Step::Fork(first, second) => open.extend([first, second]),
                Step::Jump(next) | Step::Look { next, .. } => open.push(next),
                _ => open.push(at + 1),
            }
        }
        // These continue a character in UTF-8.
        self.first_bytes[0x80..0xC0].fill(false);
    }
}

/// The longest run of plain characters at the top level.
fn required_text(root: &Node) -> String {
    let Node::Sequence(nodes) = root else { return String::new() };
    let plain = |node: &Node| if let Node::Char(character) = node { Some(*character) } else { None };
    let longest = nodes.split(|node| plain(node).is_none()).max_by_key(|run| run.len());
    longest.unwrap_or_default().iter().filter_map(plain).collect()
}
