//! Programs that download, upload and handle keys. A key or certificate used to connect or sign is not a read.

use tenter_catalogue::Effect;

use super::Effects;
use super::words::{here, part, within};
use crate::Access::{Read, Write};
use crate::{Invocation, Word, Writing};

/// Their value is sent, or with `@` in front the file that it names.
const CURL_DATA: [&str; 5] = ["--data", "--data-ascii", "--data-binary", "--json", "--header"];
const CURL_UPLOADS: [&str; 9] = [
    "--data",
    "--data-ascii",
    "--data-binary",
    "--data-raw",
    "--data-urlencode",
    "--json",
    "--form",
    "--form-string",
    "--upload-file",
];

pub fn curl(call: &Invocation) -> Effects {
    let urls = Vec::from_iter(call.operands.iter().filter(is_url).cloned().chain(call.values("--url")));
    let after_prefix = |word: &Word, prefix| Some(part(word, word.text.strip_prefix(prefix)?));
    let data = CURL_DATA.iter().flat_map(|name| call.values(name)).filter_map(|word| after_prefix(&word, "@"));
    let encoded = call.values("--data-urlencode").into_iter().filter_map(|word| {
        word.text.split_once('@').filter(|(name, _)| !name.contains('=')).map(|(_, path)| part(&word, path))
    });
    let fields = call.values("--form").into_iter().filter_map(|word| {
        let path = word.text.split_once('=')?.1.strip_prefix(['@', '<'])?.split(';').next()?;
        Some(part(&word, path.trim_matches('"')))
    });
    let local = urls.iter().filter_map(|url| after_prefix(url, "file://"));
    let mut saved = call.values("--output");
    saved.retain(|file| file.text != "-");
    if call.has_any(&["--remote-name", "--remote-name-all"]) {
        saved.extend(urls.iter().map(download_name));
    }
    let folder = call.value("--output-dir");
    let sends_body = call.has_any(&CURL_UPLOADS) && !call.has("--get");
    Effects::none()
        .with(Read, data.chain(encoded).chain(fields).chain(local))
        .with(Read, call.values("--upload-file"))
        .with(Write, saved.iter().map(|file| within(folder.as_ref(), file)))
        .by(Writing::Replaces)
        .also_if(sends_body || call.value("--request").is_some_and(|method| changes_server(&method)), Effect::Change)
}

fn changes_server(method: &Word) -> bool {
    !["GET", "HEAD", "OPTIONS"].iter().any(|safe| method.text.eq_ignore_ascii_case(safe))
}

/// `wget` and its kin, which save what they fetch under the URL's own name unless they are told another.
pub fn download(call: &Invocation) -> Effects {
    let folder = call.value("--directory-prefix").or(call.value("--dir"));
    let named = call.value("--output-document").or(call.value("--out"));
    let method = call.value("--method");
    let effects = Effects::none().also_if(method.is_some_and(|method| changes_server(&method)), Effect::Change);
    if named.is_some() {
        effects.with(Write, named).by(Writing::Replaces)
    } else if call.has_any(&["--recursive", "--mirror", "--page-requisites", "--input-file"]) {
        effects.with_trees(Write, [folder.unwrap_or_else(here)], true)
    } else {
        effects.with(Write, call.operands.iter().filter(is_url).map(|url| within(folder.as_ref(), &download_name(url))))
    }
}

/// As opposed to the value of an option that is not listed here.
fn is_url(word: &&Word) -> bool {
    !word.literal || word.text.contains(['/', '.']) || word.text.starts_with("localhost")
}

fn download_name(url: &Word) -> Word {
    let address = url.text.split(['?', '#']).next().unwrap_or_default();
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    match address.rsplit_once('/') {
        Some((_, name)) if !name.is_empty() => part(url, name),
        None if !url.literal => url.clone(),
        _ => Word::literal("index.html"),
    }
}

pub fn openssl(call: &Invocation) -> Effects {
    let prints_only_public_parts = matches!(call.subcommand(), "x509" | "req" | "crl")
        || call.has_any(&["-pubout", "-pubin"])
        || (call.has("-noout") && !call.has("-text"));
    if prints_only_public_parts { Effects::none() } else { Effects::none().with(Read, call.values("-in")) }
}

pub fn ssh_keygen(call: &Invocation) -> Effects {
    if call.has("-F") {
        return Effects::none();
    }
    // It also writes a public key beside the file, or chooses the file itself.
    let makes_key = !call.has_any(&["-p", "-c", "-R", "-H", "-s", "-k", "-Y"]);
    let writing = if makes_key { Writing::Replaces } else { Writing::Edits };
    Effects::of(Effect::Write).with(Write, call.value("-f")).by(writing)
}
