//! Programs that download, upload and handle keys. A key or certificate used to connect or sign is not a read.

use super::Effects;
use super::args::Args;
use super::words::{here, part, within};
use crate::Access::{Read, Write};
use crate::{Word, among};

const CURL_DATA: &str = "-d -H --data --data-ascii --data-binary --json --header";
const CURL_LOGS: &str = "-D -c --dump-header --cookie-jar --trace --trace-ascii --stderr --etag-save";
const CURL_OTHERS: &str = "-o -T -F -K -X -u -A -e -b -m -w -x -r -E -C -U -y -Y -z --output --output-dir \
    --upload-file --form --form-string --data-raw --data-urlencode --config --request --user --user-agent --referer \
    --cookie --max-time --connect-timeout --retry --retry-delay --write-out --proxy --range --cert --key --cacert \
    --netrc-file --resolve --url --proto --limit-rate --unix-socket --oauth2-bearer --max-redirs";

pub fn curl(words: &[Word]) -> Effects {
    let args = Args::parse(words, &[CURL_DATA, CURL_LOGS, CURL_OTHERS].join(" "));
    let urls = || args.operands.iter().filter(is_url).chain(args.values("--url"));
    let after_prefix = |word: &Word, prefix| Some(part(word, word.text.strip_prefix(prefix)?));
    let data = args.values(CURL_DATA).filter_map(|word| after_prefix(word, "@"));
    let encoded = args.values("--data-urlencode").filter_map(|word| {
        word.text.split_once('@').filter(|(name, _)| !name.contains('=')).map(|(_, path)| part(word, path))
    });
    let fields = args.values("-F --form").filter_map(|word| {
        let path = word.text.split_once('=')?.1.strip_prefix(['@', '<'])?.split(';').next()?;
        Some(part(word, path.trim_matches('"')))
    });
    let local = urls().filter_map(|url| after_prefix(url, "file://"));
    let named_by_url = urls().filter(|_| args.has("-O --remote-name --remote-name-all")).map(download_name);
    let saved = args.values("-o --output").filter(|file| file.text != "-").cloned().chain(named_by_url);
    Effects::known()
        .with(Read, data.chain(encoded).chain(fields).chain(local))
        .with(Read, args.values("-T --upload-file"))
        .with(Write, saved.map(|file| within(args.value("--output-dir"), &file)))
        .with(Write, args.values(CURL_LOGS))
        .incomplete_if(args.has("-K --config -J --remote-header-name"))
}

pub fn wget(words: &[Word]) -> Effects {
    let valued = "-O -P -o -a -i -t -T -w -U -e -l -A -R -n --output-document --directory-prefix --output-file \
        --append-output --input-file --tries --timeout --wait --user-agent --header --user --password --post-data \
        --post-file --body-data --body-file --method --level --accept --reject --limit-rate --ca-certificate";
    let args = Args::parse(words, valued);
    let folder = args.value("-P --directory-prefix");
    let effects = Effects::known().with(Read, args.values("--post-file --body-file"));
    let effects = effects.with(Write, args.values("-o -a --output-file --append-output"));
    if args.has("--spider -O --output-document") {
        effects.with(Write, args.value("-O --output-document"))
    } else if args.has("-r -m -p -i --recursive --mirror --page-requisites --input-file") {
        effects.with_trees(Write, [folder.unwrap_or(&here())], true)
    } else {
        effects.with(Write, args.operands.iter().filter(is_url).map(|url| within(folder, &download_name(url))))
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

/// Its options are whole words after a single dash.
pub fn openssl(words: &[Word]) -> Effects {
    let has = |options| words.iter().any(|word| among(options, &word.text));
    let values = |options| words.windows(2).filter(move |pair| among(options, &pair[0].text)).map(|pair| &pair[1]);
    let prints_only_public_parts = has("x509 req crl -pubout -pubin") || (has("-noout") && !has("-text"));
    Effects::known()
        .with(Read, values("-in").filter(|_| !prints_only_public_parts))
        .with(Write, values("-out -keyout"))
        .incomplete_if(has("ca -CAcreateserial"))
}

pub fn ssh_keygen(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-f -t -b -C -N -P -F -R -E -m -a -s -I -n -V -O -Y");
    if args.has("-l -y -e -F -B -L") {
        return Effects::known();
    }
    Effects::default().with(Write, args.value("-f"))
}
