//! MCP servers: which one a tool belongs to, and which ones an agent's settings list.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tenter_core::event::{Event, ToolKind};
use tenter_core::{disk, paths};
use tenter_facts::targets::Target;

use crate::Harness;
use crate::wiring::document::Syntax;

/// The event's detail that holds the server's name, where a payload gives it apart from the tool's.
pub(crate) const NAMED: &str = "mcp-server";
const LIST_KEYS: [&str; 4] = ["mcpServers", "mcp_servers", "servers", "mcp"];

pub(crate) struct Servers {
    /// What the name of each MCP tool starts with.
    pub prefix: &'static str,
    pub naming: Naming,
    /// The servers that it has with no settings.
    pub built_in: &'static [&'static str],
    /// The files that list servers, from the project's root or from `~`.
    pub settings: &'static [&'static str],
}

pub(crate) enum Naming {
    /// The server's name, this text, and the tool's name.
    Joined(&'static str),
    /// Likewise, but the tool's name alone if there is only one server.
    JoinedIfSeveral(&'static str),
    ToolOnly,
}

/// Where the settings are looked for.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub home: &'a Path,
    pub root: &'a Path,
}

/// The server whose tool the event calls, with that tool's own name as the detail.
pub fn called(event: &Event, folders: Folders<'_>) -> Option<Target> {
    let tool = event.tool.as_ref().filter(|tool| tool.kind == ToolKind::Mcp)?;
    let servers = &event.harness.parse::<Harness>().ok()?.spec().servers;
    let name = tool.name.strip_prefix(servers.prefix).unwrap_or(&tool.name);
    let known = || event.detail(NAMED).map_or_else(|| servers.configured(folders), |name| vec![name.to_owned()]);
    let found = match servers.naming {
        // Only where the text occurs again do the settings have to say where the server's name ends.
        Naming::Joined(joint) if name.matches(joint).count() == 1 && event.detail(NAMED).is_none() => {
            name.split_once(joint).map(|(server, tool)| (server.to_owned(), tool))
        }
        Naming::Joined(joint) => split(name, joint, known()),
        Naming::JoinedIfSeveral(joint) => match &known()[..] {
            [only] => Some((only.clone(), name)),
            several => split(name, joint, several.to_vec()),
        },
        Naming::ToolOnly => None,
    };
    let (target, tool) = found.map_or((Target::unknown(""), name), |(server, tool)| (Target::named(server), tool));
    Some(Target { detail: Some(tool.to_owned()), ..target })
}

/// By the longest name that fits. Agents replace the characters that a tool's name cannot have.
fn split<'a>(name: &'a str, joint: &str, servers: Vec<String>) -> Option<(String, &'a str)> {
    let plain = |text: &str| text.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let fitting = servers.into_iter().filter_map(|server| {
        let (start, rest) = name.split_at_checked(plain(&server).len())?;
        let tool = rest.strip_prefix(joint).filter(|_| plain(start) == plain(&server))?;
        Some((server, tool))
    });
    fitting.max_by_key(|(server, _)| server.len())
}

impl Servers {
    fn configured(&self, folders: Folders<'_>) -> Vec<String> {
        let mut names = Vec::from_iter(self.built_in.iter().map(|name| (*name).to_owned()));
        for file in self.files(folders) {
            let text = disk::read_text(&file, 16 * disk::MEGABYTE).ok().flatten().unwrap_or_default();
            names.extend(listed_in(&file, &text).into_iter().flatten().map(|((_, name), _)| name));
        }
        tenter_core::text::distinct(names)
    }

    fn files<'a>(&self, Folders { home, root }: Folders<'a>) -> impl Iterator<Item = PathBuf> + 'a {
        self.settings
            .iter()
            .map(move |name| name.strip_prefix("~/").map_or_else(|| root.join(name), |it| home.join(it)))
    }
}

/// Whether some agent takes servers from this file.
pub fn is_listing(file: &Path, folders: Folders<'_>) -> bool {
    let mut all = Harness::ALL.iter().flat_map(|harness| harness.spec().servers.files(folders));
    // The name is compared first, since following links costs system calls.
    let name = |path: &Path| path.file_name().map(|name| name.to_ascii_lowercase());
    all.any(|own| name(&own) == name(file) && paths::below(&paths::resolve(file), &paths::resolve(&own)).is_some())
}

/// Each server's table, by the keys that lead to its list and by its name. None if the text does not parse.
pub fn listed_in(file: &Path, text: &str) -> Option<BTreeMap<(String, String), Value>> {
    let syntax = match file.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => Syntax::Toml,
        Some("yaml") => Syntax::Yaml,
        _ => Syntax::JsonWithComments,
    };
    let mut servers = BTreeMap::new();
    collect(&syntax.parse(text).ok()?, "", &mut servers);
    Some(servers)
}

fn collect(value: &Value, place: &str, servers: &mut BTreeMap<(String, String), Value>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        let place = format!("{place}/{key}");
        if !LIST_KEYS.contains(&key.as_str()) || field.get("servers").is_some() {
            collect(field, &place, servers);
            continue;
        }
        let by_key = field.as_object().into_iter().flatten().map(|(name, table)| (name.as_str(), table));
        let in_list = field.as_array().into_iter().flatten().filter_map(|table| Some((table["name"].as_str()?, table)));
        let tables = by_key.chain(in_list).filter(|(_, table)| table.is_object());
        servers.extend(tables.map(|(name, table)| ((place.clone(), name.to_owned()), table.clone())));
    }
}
