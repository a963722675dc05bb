//! The credentials that can be told by their form.

/// What it is, how it may start, and how many characters follow at least.
const TOKENS: [(&str, &[&str], usize); 7] = [
    ("a GitHub token", &["ghp_", "gho_", "ghs_", "ghu_", "github_pat_"], 36),
    ("a GitLab token", &["glpat-"], 20),
    ("an AWS access key", &["AKIA", "ASIA"], 16),
    ("a Slack token", &["xoxb-", "xoxp-"], 24),
    ("a Stripe key", &["sk_live_", "rk_live_"], 24),
    ("an npm token", &["npm_"], 36),
    ("a model provider's key", &["sk-ant-", "sk-proj-"], 40),
];

pub fn kind_in(line: &str) -> Option<&'static str> {
    if line.contains("-----BEGIN ") && line.contains("PRIVATE KEY-----") {
        return Some("a private key");
    }
    let mut words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter));
    words.find_map(kind_of)
}

fn kind_of(word: &str) -> Option<&'static str> {
    TOKENS.into_iter().find_map(|(kind, starts, length)| {
        let rest = starts.iter().find_map(|start| word.strip_prefix(start))?;
        (rest.len() >= length && looks_random(rest)).then_some(kind)
    })
}

/// Documentation is full of `ghp_xxxx…` and of keys that end in `EXAMPLE`.
fn looks_random(text: &str) -> bool {
    let mut letters = text.as_bytes().to_vec();
    letters.sort_unstable();
    letters.dedup();
    letters.len() >= 8 && !text.contains("EXAMPLE") && text.contains(|letter: char| letter.is_ascii_uppercase())
}
