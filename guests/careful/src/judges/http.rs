//! Deleting through a web API, with no tool of the service's own.

use common::words::listed;

use super::Case;
use crate::findings::quote;
use crate::names;

/// This machine, names that are reserved for local use, and services that only echo a request.
const HARMLESS_HOSTS: &str = "localhost 127.* $*127.0.0.1* 0.0.0.0 [::1] [::] *.localhost *.test *.local *.docker.internal \
    *.ddev.site *.lndo.site *localtest.me *lvh.me httpbin.org postman-echo.com reqres.in jsonplaceholder.typicode.com";
/// What is deleted all the time, and holds nothing that lasts.
const PASSING: &str = "session token logout lock lease cache purge_cache label tag reaction star starred like follow \
    following assignee requested_reviewer subscription cart scroll _pit _doc _search _alias";

struct Url<'a> {
    /// In lower case, and without the user, password or port.
    host: String,
    port: &'a str,
    path: Vec<&'a str>,
}

impl<'a> Url<'a> {
    fn parse(text: &'a str) -> Self {
        let address = text.split(['?', '#']).next().unwrap_or_default();
        let mut parts = address.split_once("://").map_or(address, |(_, rest)| rest).split('/');
        let server = parts.next().unwrap_or_default().rsplit('@').next().unwrap_or_default();
        let (host, port) =
            server.rsplit_once(':').filter(|(_, port)| !port.contains([']', '}'])).unwrap_or((server, ""));
        Self { host: host.to_ascii_lowercase(), port, path: parts.filter(|part| !part.is_empty()).collect() }
    }

    fn is_unknown(&self) -> bool {
        self.host.starts_with(['$', '`']) && !self.host.contains('.') && !self.host.contains("localhost")
    }

    /// A name with no dot is a container's, or the value of an option that the catalogue lacks.
    fn is_elsewhere(&self) -> bool {
        self.is_unknown() || (self.host.contains(['.', '[']) && !listed(HARMLESS_HOSTS, &self.host))
    }

    /// What it names, and the collection that holds that.
    fn ends_in(&self, test: impl Fn(&str) -> bool) -> bool {
        self.path.iter().rev().take(2).any(|part| test(part))
    }
}

fn urls<'a>(case: &'a Case<'_>) -> impl Iterator<Item = Url<'a>> {
    let call = case.call();
    // After its method and URL, HTTPie takes headers and fields, which may be secret.
    let is_item = |text: &&str| text.split('?').next().is_some_and(|start| start.contains('=')) || text.contains(' ');
    let most = if matches!(&*call.program, "curl" | "wget" | "wget2") { usize::MAX } else { 1 };
    let is_address = |text: &&str| text.contains(['.', '/', ':', '$']) || *text == "localhost";
    let operands = call.operand_texts().filter(is_address).filter(move |text| !is_item(text)).take(most);
    let is_on_socket = call.has("--unix-socket");
    operands.chain(call.values("--url")).filter(move |_| !is_on_socket).map(Url::parse).filter(Url::is_elsewhere)
}

pub fn delete_request(case: &Case<'_>) -> Vec<String> {
    let loses = |url: &Url<'_>| {
        // An address in a variable is as often the server under development, so its path must show the danger.
        if url.is_unknown() {
            return url.ends_in(names::is_lasting) || url.path.contains(&"repos") && url.path.len() <= 3;
        }
        // `database-wipe` judges a search index.
        let is_index = url.port == "9200" && case.call().program == "curl";
        !is_index && !url.ends_in(|part| names::names_one_of(PASSING, part))
    };
    // The path is left out, since a webhook's is its password.
    urls(case).filter(loses).map(|url| format!("A `DELETE` request to {}", quote(&url.host))).collect()
}

pub fn mutation(case: &Case<'_>) -> Vec<String> {
    let (call, command) = (case.call(), case.command());
    if !matches!(&*call.program, "gh" | "glab") && urls(case).next().is_none() {
        return Vec::new();
    }
    let texts = command.argv.iter().map(|word| &word.text).chain(&command.stdin);
    let bodies = texts.filter_map(|text| Some(text.split_once("mutation")?.1));
    // A field's name stands before its arguments, which follow the first brace.
    let before_arguments = bodies.filter_map(|body| body.split_once('{')).flat_map(|(_, it)| it.rsplit('(').skip(1));
    let fields = before_arguments.filter_map(|text| {
        let text = text.trim_end();
        let start = text.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        // In JSON, a line break before the name is written `\n`.
        text.get(start.len() + usize::from(start.ends_with('\\'))..)
    });
    let destructive = fields.filter(|field| names::rule_broken_by(field).is_some());
    destructive.map(|field| format!("The mutation {}", quote(field))).collect()
}
