//! The machines that a call names.

use tenter_catalogue::{Effect, Hosts, Role};

use super::Target;
use crate::{Command, Facts, Invocation, Word};

/// A URL in one of these is only talked about.
const TEXT_OPTIONS: [&str; 14] = [
    "--message",
    "--title",
    "--body",
    "--notes",
    "--header",
    "--referer",
    "--user-agent",
    "--data",
    "--data-raw",
    "--data-binary",
    "--data-urlencode",
    "--json",
    "--field",
    "--raw-field",
];
const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

pub fn hosts(facts: &Facts) -> Vec<Target> {
    let mut all = Vec::new();
    let calls = facts.invocations.iter().chain(&facts.launchers);
    for (call, command) in calls.filter_map(|call| Some((call, facts.commands.get(call.command as usize)?))) {
        all.extend(of_call(call, command).into_iter().map(|host| Target { command: Some(call.command), ..host }));
    }
    for touch in facts.touches.iter().chain(&facts.remote_touches) {
        let socket = touch.as_named.strip_prefix("/dev/tcp/").or(touch.as_named.strip_prefix("/dev/udp/"));
        all.extend(socket.map(|rest| Target { command: touch.command, ..host_of_address(rest) }));
    }
    all.dedup();
    all
}

fn of_call(call: &Invocation, command: &Command) -> Vec<Target> {
    let known = call.parsed.command();
    let kind = known.map_or(Hosts::None, |it| it.hosts);
    let has_code = call.has_role(Role::Code) || known.is_some_and(|it| it.interprets);
    let may_connect = [Effect::Network, Effect::Execute].into_iter().any(|effect| call.effects.has(effect));
    if !(may_connect || has_code || kind != Hosts::None || known.is_some_and(|it| it.wraps.is_some())) {
        return Vec::new();
    }
    let mut hosts = Vec::new();
    for option in call.parsed.options.iter().filter(|option| !TEXT_OPTIONS.contains(&&*option.name)) {
        let Some(value) = call.value_of(option) else { continue };
        if option.has_role(Role::NamesHost) {
            // Such an option can name a second machine after the first, or a local socket.
            let is_list =
                !value.text.contains("://") && (value.text.matches(':').count() > 1 || value.text.contains(','));
            hosts.extend(if is_list { Some(Target::unknown(&value.text)) } else { of_bare(&value) });
        } else if option.has_role(Role::Code) {
            hosts.extend(hosts_in_text(&value.text));
        } else {
            hosts.extend(host_of_url(&value.text));
        }
    }
    // The later words of a wrapper are its command's, which is listed by itself.
    let end = if known.is_some_and(|it| it.wraps.is_some()) { 1 } else { usize::MAX };
    let operands = call.parsed.operands.iter().zip(&call.operands).filter(|(_, it)| !METHODS.contains(&&*it.text));
    let mut is_first = true;
    for (operand, word) in operands.take(end) {
        // The value of an unknown option is no host unless it looks like one.
        let may_be_value = operand.follows.is_some() && (!word.text.contains('.') || word.text.starts_with('.'));
        let is_record_type = word.text.starts_with('+') || word.text.chars().all(|it| it.is_ascii_uppercase());
        let is_skipped = word.literal && (may_be_value || is_record_type);
        hosts.extend(match kind {
            Hosts::Operands if !is_skipped => of_bare(word),
            Hosts::FirstOperand if is_first && !is_skipped => of_bare(word),
            Hosts::RemotePaths if is_remote_path(call, word, is_first) => of_bare(word),
            _ => host_of_url(&word.text),
        });
        is_first &= is_skipped;
    }
    if has_code {
        hosts.extend(command.stdin.iter().flat_map(|code| hosts_in_text(code)));
    }
    let proxies = command.env.iter().filter(|(name, _)| {
        ["http_proxy", "https_proxy", "all_proxy"].iter().any(|proxy| name.eq_ignore_ascii_case(proxy))
    });
    hosts.extend(proxies.filter_map(|(_, value)| of_bare(value)));
    hosts
}

/// As in `host:path`. After the remote, git's words with a colon name branches.
fn is_remote_path(call: &Invocation, word: &Word, is_first: bool) -> bool {
    let Some((start, _)) = word.text.split_once(':') else { return false };
    let is_drive = start.len() == 1;
    let may_be_branch = call.program == "git" && !is_first && !start.contains('@');
    !start.is_empty() && !start.contains('/') && !is_drive && !may_be_branch
}

fn of_bare(word: &Word) -> Option<Target> {
    match word.text.as_str() {
        "" => None,
        text if text.starts_with(['/', ':']) && word.literal => None,
        text if scheme_of(text).is_some() => host_of_url(text),
        text => Some(host_of_address(text.trim_start_matches('@'))),
    }
}

fn scheme_of(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once("://")?;
    (!scheme.is_empty() && scheme.chars().all(is_of_scheme)).then_some((scheme, rest))
}

fn is_of_scheme(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "+-.".contains(letter)
}

/// None unless the text starts with a URL that names a machine.
pub fn host_of_url(url: &str) -> Option<Target> {
    let (scheme, rest) = scheme_of(url.trim_start()).filter(|(scheme, _)| !scheme.eq_ignore_ascii_case("file"))?;
    // Some clients pass over further slashes. For other schemes, three mean a path on this machine.
    let is_web = scheme.to_ascii_lowercase().starts_with("http");
    let rest = if is_web { rest.trim_start_matches('/') } else { rest };
    (!rest.starts_with('/')).then(|| Target { detail: Some(scheme.to_ascii_lowercase()), ..host_of_address(rest) })
}

/// Those of the URLs in code or in prose.
pub fn hosts_in_text(text: &str) -> Vec<Target> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'`<>(),;".contains(it));
    let url = |word: &str| {
        let mark = word.find("://")?;
        host_of_url(&word[word[..mark].trim_end_matches(is_of_scheme).len()..])
    };
    words.filter_map(url).collect()
}

/// `address` is what follows a URL's `//`. One that clients could read in different ways is unknown.
fn host_of_address(address: &str) -> Target {
    let authority = address.split(['/', '?', '#']).next().unwrap_or_default();
    let (login, place) = authority.rsplit_once('@').unwrap_or(("", authority));
    let host = match place.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, _)) if host.contains(':') => host,
        _ => place.split(':').next().unwrap_or_default(),
    };
    let is_plain = !host.is_empty() && host.chars().all(|it| it.is_alphanumeric() || "-_.:".contains(it));
    // A variable before the `@` may hold a slash, which would end the address there.
    let is_odd = login.contains(['\\', '$', '`', '{', '@']) || place.contains(['\\', '$', '`', '{']);
    if is_plain && !is_odd {
        Target::named(host.trim_end_matches('.').to_lowercase())
    } else {
        Target::unknown(authority)
    }
}
