//! Rules that are valid, and yet can never apply. Earlier releases took them, so they must not stop the other rules.

use tenter_sdk::prelude::*;

use crate::lists::{self, is_like};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// With one of these in its name, an MCP tool may write a file.
const FILE_WORDS: [&str; 4] = ["file", "fs", "edit", "write"];

/// The key, and what is wrong with it.
type Flaw = (&'static str, String);

impl Rule {
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for (key, list) in self.word_lists() {
            let entries = lists::wanted(list).chain(lists::unwanted(list));
            let found = entries.filter_map(|entry| Some(format!("`{entry}` {}", flaw_of_entry(key, entry)?)));
            flaws.extend(found.map(|flaw| (key, flaw)));
            let is_left_out = |entry| lists::unwanted(list).any(|unwanted| unwanted == entry || unwanted == "*");
            if lists::wanted(list).next().is_some() && lists::wanted(list).all(is_left_out) && key != "path" {
                flaws.push((key, "it leaves out all that it names".into()));
            }
        }
        let found = self.contradictions().into_iter().filter(|(is_there, ..)| *is_there);
        flaws.extend(found.map(|(_, key, flaw)| (key, flaw.into())));
        flaws
    }

    fn word_lists(&self) -> [(&'static str, &Strings); 15] {
        [
            ("command", &self.command),
            ("program", &self.program),
            ("subcommand", &self.subcommand),
            ("flags", &self.flags),
            ("unless-flags", &self.unless_flags),
            ("args", &self.args),
            ("env", &self.env),
            ("wrapper", &self.wrapper),
            ("path", &self.path),
            ("branch", &self.branch),
            ("push-to", &self.push_to),
            ("host", &self.host),
            ("package", &self.package),
            ("server", &self.server),
            ("adds-server", &self.adds_server),
        ]
    }

    fn contradictions(&self) -> [(bool, &'static str, &'static str); 11] {
        let takes = |kind| self.kind.is_empty() || lists::any(&self.kind, |entry| entry == kind);
        let patterns = if self.is_about_commands() { &self.patterns().wanted[..] } else { &[] };
        let may_be = |verb: &str| {
            let fits = |it: &Pattern| is_like(it.program(), "git") && it.head().get(1).is_none_or(|own| own == verb);
            patterns.iter().any(fits)
        };
        let is_only_words = |it: &Pattern| {
            it.program() == "gh"
                || (it.program() == "git" && it.words.get(1).is_some_and(|it| it == "commit" || it == "tag"))
        };
        let tool = self.tool.as_ref().map(|regex| regex.text().to_lowercase()).unwrap_or_default();
        let is_for_mcp =
            !self.server.is_empty() || *self.kind == ["mcp"] || tool.trim_start_matches('^').starts_with("mcp");
        let names_files = self.server.iter().chain([&tool]).any(|name| FILE_WORDS.iter().any(|it| name.contains(it)));
        let only_has_content = self.content.is_some() && self.path.is_empty();
        [
            (
                only_has_content && is_for_mcp && !names_files && !tool.contains('|'),
                "content",
                "it looks only at text that is written into a file; for an MCP tool's input, use `input`",
            ),
            (
                only_has_content && !patterns.is_empty() && patterns.iter().all(is_only_words),
                "content",
                "it looks only at text that is written into a file; use `commit-message` or `args-regex`",
            ),
            (
                (self.content.is_some() || !self.after.is_empty()) && !self.takes_access("write"),
                "access",
                "only a write has text for `content` or `after`",
            ),
            (self.is_about_commands() && !takes("shell") && !takes("mcp"), "kind", "only a shell call runs commands"),
            (!self.server.is_empty() && !takes("mcp"), "kind", "only an MCP tool has a server"),
            (!self.server.is_empty() && self.is_about_commands(), "server", "a shell command has no server"),
            (!self.push_to.is_empty() && !may_be("push"), "push-to", "it holds only for `git push`"),
            (!self.commit_message.is_empty() && !may_be("commit"), "commit-message", "it holds only for `git commit`"),
            (self.flags.iter().any(|it| self.unless_flags.contains(it)), "unless-flags", "it names one of `flags`"),
            (self.agent.as_ref().is_some_and(|agents| agents.is_empty()), "agent", "it names no agent"),
            (tool.contains(char::is_whitespace) && !tool.contains('|'), "tool", "no tool's name holds a space"),
        ]
    }
}

fn flaw_of_entry(key: &str, entry: &str) -> Option<&'static str> {
    let is_command = matches!(key, "command" | "program" | "subcommand");
    let is_free_text = matches!(key, "path" | "args" | "env");
    let is_hidden = |it: char| (it.is_whitespace() && !it.is_ascii()) || ('\u{200b}'..='\u{200d}').contains(&it);
    let mut words = entry.split(' ');
    Some(match key {
        _ if entry.is_empty() => "is empty",
        _ if key != "path" && entry.contains(is_hidden) => "holds a no-break or invisible space; type a plain one",
        _ if !is_command && entry.trim() != entry => "starts or ends with a space",
        _ if key != "path" && words.clone().any(|word| word.trim_start_matches('-').starts_with(['–', '—', '−'])) => {
            "has a typographic dash; type `-` or `--`"
        }
        _ if !is_free_text && entry.contains(['“', '”', '‘', '’']) => "has typographic quotes; type plain ones",
        "command" if words.clone().skip(1).any(|word| word.starts_with("!-")) => {
            "has a `!` within it; use `unless-flags`"
        }
        "command" | "program" if words.next().is_some_and(|first| first.contains('=')) => {
            "starts with a variable; use `env`"
        }
        "args" if entry.starts_with("--") && entry.len() > 2 => "is an option, and no operand; use `flags`",
        "host" if entry.contains('/') || entry.matches(':').count() == 1 => {
            "is more than a host's name; leave out the scheme, the port and the path"
        }
        "package" if entry.contains(['=', '<', '>']) || entry.split(':').next_back()?.rfind('@') > Some(0) => {
            "has a version, and only names are compared"
        }
        "server" if entry.starts_with("mcp__") => "is a tool's name; write `SERVER` or `SERVER/TOOL`",
        "branch" | "push-to" if entry.starts_with("refs/heads/") => "must be the branch's short name",
        "branch" | "push-to" if entry.ends_with('.') || entry.contains(' ') => {
            "is no name that git allows for a branch"
        }
        _ => return None,
    })
}
