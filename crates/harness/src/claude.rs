//! Claude Code.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::fields::Fields;
use super::tools::Shape;
use super::{Adapter, ReplyTo, globs, subagent};
use tenter_core::decision::{Decision, Receiver, Ruling};
use tenter_core::event::{Event, EventName, Outcome};
use tenter_core::paths;
use tenter_facts::{Action, Word};

pub struct Claude;

/// Comes before each `` !`…` `` of a skill or a custom command, in place of `PreToolUse`.
pub const SKILL_SHELL: &str = "PreSkillShellCommand";
/// Prompts that Claude Code sends by itself.
const OWN_PROMPTS: [&str; 4] = ["<task-notification>", "<system-reminder>", "<teammate-message", "Stop hook feedback:"];

impl Adapter for Claude {
    fn events(&self) -> &'static [(&'static str, EventName)] {
        &[
            ("SessionStart", EventName::SessionStart),
            ("SessionEnd", EventName::SessionEnd),
            ("UserPromptSubmit", EventName::Prompt),
            ("PreToolUse", EventName::PreTool),
            (SKILL_SHELL, EventName::PreTool),
            ("PostToolUse", EventName::PostTool),
            ("PostToolUseFailure", EventName::PostTool),
            ("Stop", EventName::Stop),
            ("SubagentStart", EventName::SubagentStart),
            ("SubagentStop", EventName::SubagentStop),
            ("TaskCreated", EventName::TaskCreated),
            ("TaskCompleted", EventName::TaskCompleted),
            ("PreCompact", EventName::PreCompact),
        ]
    }

    /// Any payload that is no other harness's.
    fn recognises(&self, _: &Value) -> bool {
        false
    }

    fn project_dir_variable(&self) -> Option<&'static str> {
        Some("CLAUDE_PROJECT_DIR")
    }

    fn shape(&self, tool: &str, input: &Value) -> Shape {
        match tool {
            "Bash" => Shape::Shell,
            // It can also watch a socket, and then runs nothing.
            "Monitor" if input.has("command") => Shape::Shell,
            "PowerShell" => Shape::PowerShell,
            "Read" | "NotebookRead" => Shape::Read,
            "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => Shape::Write,
            "Grep" => Shape::Grep,
            "Glob" | "LS" => Shape::List,
            "Artifact" => Shape::Upload(&["file_path", "file_paths"]),
            "Projects" => Shape::Upload(&["local_path"]),
            "Agent" | "Task" => Shape::Delegate,
            "TaskCreate" | "TaskUpdate" | "TaskGet" | "TaskList" | "TaskOutput" | "TodoWrite" | "ToolSearch"
            | "WebFetch" | "WebSearch" | "Skill" | "AskUserQuestion" | "EnterPlanMode" | "ExitPlanMode"
            | "SendMessage" | "LSP" | "SlashCommand" => Shape::Harmless,
            _ if tool.starts_with("mcp__") => Shape::Mcp,
            _ => Shape::Unknown,
        }
    }

    /// Claude Code trims a path, and takes `..` by the text. For `Grep`, it does so only after the hook.
    fn locate(&self, _: &str, _: &Value, named: &str, cwd: &Path) -> Vec<Word> {
        let path = match named.trim_matches(globs::is_space) {
            "" => ".".to_owned(),
            path if path.contains("..") && !path.starts_with('~') => paths::text(&paths::tidy(&cwd.join(path))),
            path => path.to_owned(),
        };
        vec![Word::literal(path)]
    }

    fn fill(&self, payload: &Value, event: &mut Event) -> bool {
        fill_common(payload, event);
        if let Some(tool) = &mut event.tool
            && tool.name == "ExitWorktree"
            && tool.input["action"] == "remove"
            && tool.input["discard_changes"] == true
        {
            tool.action = forced_removal(&event.cwd);
        }
        event.task = payload.id("task_id");
        event.by_person &=
            !OWN_PROMPTS.iter().any(|own| payload.text("prompt").unwrap_or_default().trim_start().starts_with(own));
        let is_running =
            |task: &Value| task.text("status").is_none_or(|status| matches!(status, "running" | "pending"));
        // At a subagent's stop the list holds its siblings, for which it does not wait.
        event.waiting = event.name == EventName::Stop && payload.items("background_tasks").iter().any(is_running);
        if let Some(tool) = event.tool.as_mut().filter(|_| event.name == EventName::PostTool) {
            tool.outcome = outcome(payload).into();
        }
        // Compaction ends with the stop of a subagent that has no type and never started.
        event.name != EventName::SubagentStop || payload.text("agent_type") != Some("")
    }

    fn receiver(&self, &ReplyTo { event, native_event, .. }: &ReplyTo) -> Receiver {
        use EventName::{PostTool, PreCompact, PreTool, Prompt, SessionEnd, SessionStart, SubagentStart};
        Receiver {
            takes_context: matches!(event, SessionStart | Prompt | PreTool | PostTool | SubagentStart)
                && native_event != SKILL_SHELL,
            shows_notices: !matches!(event, SessionEnd | PreCompact),
            ..Receiver::PERSON
        }
    }

    fn encode(&self, reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value> {
        let mut specific = Map::new();
        if matches!(decision.ruling, Ruling::Allow | Ruling::Ask | Ruling::Deny) {
            specific.insert("permissionDecision".into(), decision.ruling.name().into());
            specific.insert("permissionDecisionReason".into(), json!(decision.reason));
        }
        if let Some(input) = reply_to.rewritten_input(decision) {
            specific.insert("updatedInput".into(), input);
        }
        envelope(reply_to, decision, specific)
    }
}

/// What discarding the worktree that holds `cwd` comes to.
fn forced_removal(cwd: &Path) -> Action {
    let top = cwd.ancestors().find(|dir| dir.join(".git").exists()).unwrap_or(cwd);
    let quoted = paths::text(top).replace('\'', r"'\''");
    Action::Presumed(format!("git worktree remove --force '{quoted}'"))
}

/// The fields that Codex and Gemini CLI share with Claude Code.
pub fn fill_common(payload: &Value, event: &mut Event) {
    event.session = payload.id("session_id");
    event.agent = subagent(payload.id("agent_id"), payload.text("agent_type"));
    event.text = payload.first_text(&["last_assistant_message", "prompt"]).map(str::to_owned);
    // A session that is started with `--agent` has a type and no id, and its prompts are still the person's.
    event.by_person = event.name == EventName::Prompt && payload.id("agent_id").is_none();
    event.repeated = payload["stop_hook_active"] == true;
    let details = [
        ("source", "source"),
        ("task-subject", "task_subject"),
        ("task-description", "task_description"),
        ("call-id", "tool_use_id"),
        ("parent-call-id", "parent_tool_use_id"),
    ];
    event.details.extend(details.into_iter().filter_map(|(name, key)| Some((name, payload.owned(key)?))));
}

/// Adds context, a block and the user's message to what a harness has of its own in `hookSpecificOutput`.
pub fn envelope(reply_to: &ReplyTo, decision: &Decision, mut specific: Map<String, Value>) -> Map<String, Value> {
    let mut envelope = Map::new();
    if decision.ruling == Ruling::Block {
        envelope.insert("decision".into(), "block".into());
        envelope.insert("reason".into(), json!(decision.reason));
    }
    if !decision.context.is_empty() {
        specific.insert("additionalContext".into(), json!(decision.context));
    }
    if !specific.is_empty() {
        let named = [("hookEventName".to_owned(), json!(reply_to.native_event))].into_iter().chain(specific);
        envelope.insert("hookSpecificOutput".into(), named.collect());
    }
    if !decision.notices.is_empty() {
        envelope.insert("systemMessage".into(), decision.notices.join("\n").into());
    }
    envelope
}

/// `PostToolUse` also follows a command that exited with 1 harmlessly, or that has not finished.
fn outcome(payload: &Value) -> Outcome {
    let response = &payload["tool_response"];
    let is_unfinished = response.has("backgroundTaskId")
        || response["interrupted"] == true
        || response["isAsync"] == true
        || payload["tool_name"] == "Monitor";
    if payload["hook_event_name"] == "PostToolUseFailure"
        || response.has("exitMeaning")
        || response.has("returnCodeInterpretation")
    {
        Outcome::Failed
    } else if is_unfinished || response.is_null() {
        Outcome::Unknown
    } else {
        Outcome::Succeeded
    }
}
