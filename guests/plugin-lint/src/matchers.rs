//! Matchers that can take nothing, or that take the same name as another.

use tenter_sdk::Regex;
use tenter_sdk::serde_json::Value;

use crate::lint::{Lint, items};

const TOOL_EVENTS: &str = "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied";
/// Their hooks run whatever the matcher says.
const UNMATCHED_EVENTS: &str = "UserPromptSubmit Stop PostToolBatch TeammateIdle TaskCreated TaskCompleted \
    WorktreeCreate WorktreeRemove CwdChanged MessageDisplay";
/// The common ones; a name that is not here is no fault.
const TOOLS: &str = "Agent Bash Edit Glob Grep Monitor NotebookEdit Read Skill Task TodoWrite WebFetch WebSearch Write";
/// Every pair is compared, so only this many of an event's matchers are.
const COMPARED: usize = 100;

enum Matcher<'a> {
    All,
    Names(Vec<&'a str>),
    Pattern(Regex),
}

impl<'a> Matcher<'a> {
    fn parse(text: &'a str) -> tenter_sdk::Result<Self> {
        if matches!(text, "" | "*" | ".*") {
            Ok(Self::All)
        } else if text.chars().all(|it| it.is_ascii_alphanumeric() || "_|, -".contains(it)) {
            Ok(Self::Names(text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()).collect()))
        } else {
            Regex::new(text).map(Self::Pattern)
        }
    }

    fn names(&self) -> &[&'a str] {
        if let Self::Names(names) = self { names } else { &[] }
    }

    fn takes(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Names(names) => names.contains(&name),
            Self::Pattern(regex) => regex.is_match(name),
        }
    }
}

struct Group<'a> {
    text: &'a str,
    matcher: Matcher<'a>,
    hooks: &'a [Value],
}

pub fn check(file: &str, event: &str, groups: &[Value], lint: &mut Lint) {
    let is_in = |events: &str| events.split(' ').any(|it| it == event);
    let mut parsed = Vec::new();
    for group in groups {
        let Some(text) = group.get("matcher").map_or(Some(""), Value::as_str) else {
            lint.error("bad-matcher", file, format!("A matcher of `{event}` must be a string, such as `Edit|Write`."));
            continue;
        };
        let about = format!("The matcher `{text}` of `{event}`");
        match Matcher::parse(text) {
            Ok(Matcher::All) if is_in(UNMATCHED_EVENTS) => {}
            _ if is_in(UNMATCHED_EVENTS) => {
                lint.warning("bad-matcher", file, format!("{about} is ignored. Remove it."))
            }
            // Its matcher is a list of file names.
            _ if event == "FileChanged" => {}
            Err(error) => lint.error("bad-matcher", file, format!("{about} matches nothing: {error}.")),
            Ok(matcher) => {
                if let Some(advice) = misnamed_tool(text, &matcher).filter(|_| is_in(TOOL_EVENTS)) {
                    lint.warning("bad-matcher", file, format!("{about} misses a tool. {advice}"));
                }
                parsed.push(Group { text, matcher, hooks: items(&group["hooks"]) });
            }
        }
    }
    parsed.truncate(COMPARED);
    for (index, later) in parsed.iter().enumerate() {
        if let Some((first, name)) = parsed[..index].iter().find_map(|it| Some((it.text, overlap(it, later)?))) {
            let message = format!(
                "The matchers `{first}` and `{}` of `{event}` both take `{name}`, so their hooks run side by side, in \
                 no order. Merge them if that is not meant.",
                later.text
            );
            lint.warning("overlapping-matchers", file, message);
        }
    }
}

fn misnamed_tool(text: &str, matcher: &Matcher) -> Option<String> {
    let tools = || TOOLS.split(' ');
    if text.split_once('(').is_some_and(|(tool, _)| tools().any(|it| it == tool) && !matcher.takes(tool)) {
        return Some("A matcher sees only the tool's name; a permission rule belongs in the hook's `if`.".into());
    }
    matcher.names().iter().find_map(|name| {
        if name.strip_prefix("mcp__").is_some_and(|rest| !rest.trim_end_matches('_').contains("__")) {
            return Some(format!("`{name}` is taken as a whole name: write `{}__.*`.", name.trim_end_matches('_')));
        }
        let tool = tools().find(|tool| tool.eq_ignore_ascii_case(name) && !matcher.takes(tool))?;
        Some(format!("Letter case counts: write `{tool}`."))
    })
}

fn overlap<'a>(a: &Group<'a>, b: &Group<'a>) -> Option<&'a str> {
    // A catch-all beside a narrower matcher is how plugins are written, and so are hooks told apart by `if`.
    let is_apart = |it: &Group| matches!(it.matcher, Matcher::All) || it.hooks.iter().all(|it| it.get("if").is_some());
    if (is_apart(a) || is_apart(b)) && !a.hooks.iter().any(|hook| b.hooks.contains(hook)) {
        return None;
    }
    let mut names = a.matcher.names().iter().chain(b.matcher.names()).copied().chain(TOOLS.split(' '));
    names.find(|name| a.matcher.takes(name) && b.matcher.takes(name))
}
