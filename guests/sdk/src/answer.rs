//! What the three roles return.

/// A guard's opinion of one thing that it found. To have none, return none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What should happen.
    pub kind: VerdictKind,
    /// A stable name, such as `force-push`, by which users override it.
    pub rule: String,
    /// For the model: what would be lost, and what it can do instead.
    pub message: String,
}

/// What a [`Verdict`] asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VerdictKind {
    /// See [`Verdict::allow`].
    Allow,
    /// See [`Verdict::warn`].
    Warn,
    /// See [`Verdict::ask`].
    Ask,
    /// See [`Verdict::deny`].
    Deny,
    /// See [`Verdict::rewrite`]. Holds the shell text to run instead.
    Rewrite(String),
}

impl Verdict {
    /// A verdict whose kind is chosen at run time.
    pub fn new(kind: VerdictKind, rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, rule: rule.into(), message: message.into() }
    }

    /// Skips the harness's own prompt. Needs the `approve` grant.
    pub fn allow(rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(VerdictKind::Allow, rule, message)
    }

    /// Lets it run, and tells the model.
    pub fn warn(rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(VerdictKind::Warn, rule, message)
    }

    /// Leaves it to the person.
    pub fn ask(rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(VerdictKind::Ask, rule, message)
    }

    /// Refuses it.
    pub fn deny(rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(VerdictKind::Deny, rule, message)
    }

    /// Runs `command` in place of the whole shell text. Needs the `rewrite` grant.
    pub fn rewrite(rule: impl Into<String>, message: impl Into<String>, command: impl Into<String>) -> Self {
        Self::new(VerdictKind::Rewrite(command.into()), rule, message)
    }
}

/// Something that a validator found wrong with finished work.
///
/// ```
/// let finding = tenter_sdk::Finding::error("todo-left", "Finish or remove it.").path("src/a.rs").line(12);
/// assert_eq!(finding.line, Some(12));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the check that failed.
    pub id: String,
    /// Whether it blocks.
    pub severity: Severity,
    /// What the agent should do about it.
    pub message: String,
    /// The file, from the project's root.
    pub path: Option<String>,
    /// The line in that file, from 1.
    pub line: Option<u32>,
}

/// The weight of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Sends the agent back to its work.
    Error,
    /// Is only reported.
    Warning,
}

impl Finding {
    /// A finding that sends the agent back to its work.
    pub fn error(id: impl Into<String>, message: impl Into<String>) -> Self {
        Self { id: id.into(), severity: Severity::Error, message: message.into(), path: None, line: None }
    }

    /// A finding that is only reported.
    pub fn warning(id: impl Into<String>, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(id, message) }
    }

    /// Names the file.
    #[must_use]
    pub fn path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Names the line, from 1.
    #[must_use]
    pub fn line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }
}

/// What an injector tells the model, or the person who ran `tenter run`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The text.
    pub text: String,
    /// Over the context budget, the lowest priority is dropped first.
    pub priority: u8,
}

impl Note {
    /// A note of middling priority, 128.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), priority: 128 }
    }

    /// A labelled text as notes of modest size, cut between paragraphs where it can be. Each part has a lower priority
    /// than the one before, so a tight budget drops the ends of long texts and keeps the start of each.
    ///
    /// ```
    /// let notes = tenter_sdk::Note::parts("Plan", &"A step.\n\n".repeat(200), 150);
    /// assert!(notes[1].text.starts_with("Plan (part 2 of 2):\nA step.") && notes[1].priority < 150);
    /// assert!(tenter_sdk::Note::parts("Plan", " \n", 150).is_empty());
    /// ```
    pub fn parts(label: &str, text: &str, priority: u8) -> Vec<Self> {
        const SIZE: usize = 1500;
        // More than any harness takes.
        const MOST: usize = 16;
        let (mut parts, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() && parts.len() < MOST {
            let room = &rest[..rest.floor_char_boundary(SIZE)];
            let gap = ["\n\n", "\n", " "].iter().find_map(|gap| room.rfind(gap).filter(|&at| at > SIZE / 3));
            let (part, after) = rest.split_at(gap.filter(|_| rest.len() > SIZE).unwrap_or(room.len()));
            parts.push(part.trim_end());
            rest = after.trim_start_matches('\n');
        }
        let more = if rest.is_empty() { "" } else { " and more" };
        let note = |(part, index): (&&str, u8)| {
            let text = match parts.len() {
                1 => format!("{label}:\n{part}"),
                count => format!("{label} (part {} of {count}{more}):\n{part}", index + 1),
            };
            Self { text, priority: priority.saturating_sub(index * 15) }
        };
        parts.iter().zip(0..).map(note).collect()
    }

    /// Sets the priority.
    #[must_use]
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }
}
