//! Finds real-looking credentials in text, in time that is linear in its length.

use std::ops::RangeInclusive;

use common::words::each;

struct Format {
    what: &'static str,
    prefixes: &'static str,
    /// Of what follows the prefix.
    length: RangeInclusive<usize>,
    alphabet: fn(&u8) -> bool,
}

const fn format(
    what: &'static str,
    prefixes: &'static str,
    length: RangeInclusive<usize>,
    alphabet: fn(&u8) -> bool,
) -> Format {
    Format { what, prefixes, length, alphabet }
}

const ALPHANUMERIC: fn(&u8) -> bool = u8::is_ascii_alphanumeric;
const HEX: fn(&u8) -> bool = u8::is_ascii_hexdigit;
const CAPITALS: fn(&u8) -> bool = |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit();
const URL_SAFE: fn(&u8) -> bool = |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
const DOTTED: fn(&u8) -> bool = |byte| IN_TOKEN[*byte as usize];

const FORMATS: &[Format] = &[
    format("an AWS access key", "AKIA ASIA", 16..=16, CAPITALS),
    format("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", 36..=251, ALPHANUMERIC),
    format("a GitHub token", "github_pat_", 60..=244, URL_SAFE),
    format("a GitLab token", "glpat- gldt- glrt-", 20..=300, URL_SAFE),
    format("a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xapp-", 24..=250, URL_SAFE),
    format("a Stripe live key", "sk_live_ rk_live_", 20..=250, ALPHANUMERIC),
    format("a Stripe webhook secret", "whsec_", 32..=64, ALPHANUMERIC),
    format("an Anthropic key", "sk-ant-", 32..=250, URL_SAFE),
    format("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", 32..=250, URL_SAFE),
    format("an OpenRouter key", "sk-or-v1-", 64..=64, HEX),
    format("an API key", "sk- gsk_ xai- pplx-", 32..=100, ALPHANUMERIC),
    format("a Google API key", "AIza", 35..=35, URL_SAFE),
    format("a Google OAuth secret", "GOCSPX-", 28..=28, URL_SAFE),
    format("a Google access token", "ya29.", 50..=MAX_TOKEN, DOTTED),
    format("an npm token", "npm_", 36..=36, ALPHANUMERIC),
    format("a PyPI token", "pypi-AgE", 50..=MAX_TOKEN, URL_SAFE),
    format("a RubyGems key", "rubygems_", 48..=48, HEX),
    format("a Hugging Face token", "hf_", 34..=40, ALPHANUMERIC),
    format("a SendGrid key", "SG.", 66..=67, DOTTED),
    format("a Shopify token", "shpat_ shpss_ shpca_ shppa_", 32..=32, HEX),
    format("a DigitalOcean token", "dop_v1_ doo_v1_", 64..=64, HEX),
    format("a Databricks token", "dapi", 32..=32, HEX),
    format("a Docker token", "dckr_pat_", 27..=40, URL_SAFE),
    format("a Vault token", "hvs.", 24..=300, URL_SAFE),
    format("a Linear key", "lin_api_", 40..=40, ALPHANUMERIC),
    format("a Supabase key", "sbp_ sb_secret_", 31..=48, URL_SAFE),
    format("an age key", "AGE-SECRET-KEY-1", 58..=58, CAPITALS),
];

/// The shortest whole token in `FORMATS`.
const MIN_TOKEN: usize = 20;
const MAX_TOKEN: usize = 1000;

const PLACEHOLDERS: &str = "example sample placeholder your dummy fake mock test redacted changeme replace secret \
    token xxxxx 000000 123456 abcdef";
/// The start of tokens that their makers print in manuals.
const DOCUMENTED: &str = "16C7e42F292c6912E771 1B4a2e77838347a7E420 4eC39HqLyjWDarjt DaGmWKa4JsXZ-HjGw7IS";

const IN_TOKEN: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
        byte += 1;
    }
    table
};

pub struct Credential {
    pub what: &'static str,
    /// Where it starts in the text.
    pub offset: usize,
}

/// The first credential of each kind.
pub fn find(text: &str) -> Vec<Credential> {
    let mut prefixes = Prefixes::new();
    let mut found: Vec<Credential> = Vec::new();
    let mut has_aws_secret = false;
    for (offset, run) in long_runs(text) {
        // As in `${TOKEN:-ghp_…}`, or after the `\n` of a string.
        let escaped = usize::from(text[..offset].ends_with('\\'));
        let token = run[escaped..].trim_start_matches(['-', '_', '.']);
        if let Some(what) = prefixes.recognise(token) {
            prefixes.forget(what);
            found.push(Credential { what, offset });
        } else if !has_aws_secret && names_aws_secret(run, &text[offset + run.len()..]) {
            has_aws_secret = true;
            found.push(Credential { what: "an AWS secret key", offset });
        }
    }
    for (what, marker, is_real) in MARKED {
        let mut markers = text.match_indices(marker).map(|(offset, _)| offset);
        if let Some(offset) =
            markers.find(|offset| is_real(&text.as_bytes()[offset + marker.len()..]) && !closes_block(&text[..*offset]))
        {
            found.push(Credential { what, offset });
        }
    }
    found
}

/// Runs of token characters that are long enough. Looking backwards from where one would have to reach skips most
/// of the bytes in ordinary text.
fn long_runs(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let is_gap = |byte: &u8| !IN_TOKEN[*byte as usize];
    let mut start = 0;
    std::iter::from_fn(move || {
        while let Some(gap) = bytes.get(start..start + MIN_TOKEN)?.iter().rposition(is_gap) {
            start += gap + 1;
        }
        let offset = start;
        start += MIN_TOKEN;
        start += bytes[start..].iter().position(is_gap).unwrap_or(bytes.len() - start);
        Some((offset, &text[offset..start]))
    })
}

/// The formats' prefixes, sorted so that a token is compared only with those that start like it.
struct Prefixes(Vec<Vec<(&'static str, &'static Format)>>);

impl Prefixes {
    fn new() -> Self {
        let mut by_first_byte = vec![Vec::new(); 128];
        for format in FORMATS {
            for prefix in each(format.prefixes) {
                by_first_byte[prefix.as_bytes()[0] as usize].push((prefix, format));
            }
        }
        Self(by_first_byte)
    }

    fn forget(&mut self, what: &str) {
        self.0.iter_mut().for_each(|prefixes| prefixes.retain(|(_, format)| format.what != what));
    }

    fn recognise(&self, token: &str) -> Option<&'static str> {
        self.0[*token.as_bytes().first()? as usize].iter().find_map(|(prefix, format)| {
            let rest = token.strip_prefix(prefix)?.as_bytes();
            let body = leading(rest, MAX_TOKEN + 1, format.alphabet);
            (format.length.contains(&body.len()) && looks_random(body)).then_some(format.what)
        })
    }
}

/// An AWS secret has no prefix, so it is known by the name that it is given.
fn names_aws_secret(name: &str, after: &str) -> bool {
    const NAME: &[u8] = b"secret_access_key";
    if !name.as_bytes()[name.len() - NAME.len()..].eq_ignore_ascii_case(NAME) {
        return false;
    }
    let between = leading(after.as_bytes(), 8, |byte| b" =:'\"".contains(byte));
    let value = leading(&after.as_bytes()[between.len()..], 41, is_base64);
    value.len() == 40 && looks_random(value)
}

/// Whether the text after a marker is the real thing.
type Check = fn(&[u8]) -> bool;

const MARKED: [(&str, &str, Check); 2] =
    [("a private key", "PRIVATE", has_key_material), ("a Slack webhook", "hooks.slack.com/services/", is_webhook)];

/// Whether the text ends within a line such as `-----END RSA`.
fn closes_block(before: &str) -> bool {
    let label = before.trim_end_matches(|c: char| c.is_ascii_uppercase() || c == ' ').len();
    before[label..].starts_with("END")
}

/// Key material follows within a few lines, perhaps after headers or inside a string.
fn has_key_material(after: &[u8]) -> bool {
    const REACH: usize = 300;
    const LINE: usize = 60;
    let Some(block) = after.strip_prefix(b" KEY-----").or_else(|| after.strip_prefix(b" KEY BLOCK-----")) else {
        return false;
    };
    let before_next_marker = block[..block.len().min(REACH)].windows(2).take_while(|pair| *pair != b"--").count();
    let mut lines = block[..before_next_marker].split(|byte| !is_base64(byte));
    lines.any(|line| line.len() >= LINE && looks_random(line))
}

fn is_webhook(after: &[u8]) -> bool {
    let secret = leading(after, 80, is_base64).split(|byte| *byte == b'/').nth(2);
    secret.is_some_and(|secret| secret.len() >= 23 && looks_random(secret))
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

fn leading(bytes: &[u8], most: usize, alphabet: fn(&u8) -> bool) -> &[u8] {
    &bytes[..bytes.iter().take(most).take_while(|byte| alphabet(byte)).count()]
}

/// Varied, not words, and with no sign of having been made up.
fn looks_random(body: &[u8]) -> bool {
    const MIN_DISTINCT: u32 = 9;
    let distinct = body.iter().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones();
    if distinct < MIN_DISTINCT || !body.iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()) {
        return false;
    }
    let text = String::from_utf8_lossy(body);
    let lower = text.to_ascii_lowercase();
    !each(PLACEHOLDERS).any(|word| lower.contains(word)) && !each(DOCUMENTED).any(|start| text.contains(start))
}
