//! Taking credentials out of text. What is left still parses as the same shell command, so that it can be replayed.

use regex_lite::Regex;
use tenter_secrets::tokens;

pub const MARK: &str = "REDACTED";

/// Parts of a name whose value is a credential.
const SENSITIVE: &[&str] = &["pass", "pwd", "secret", "token", "key", "credential", "auth", "cookie", "signature"];
/// Quoted or bare. A variable, a substitution or a path is no credential, and an auditor wants to see it.
/// A quote with a space after it closes a string, as in `grep "KEY=" src`.
const VALUE: &str = r#"(?:"([^\s"$`\\](?:[^"\\]|\\.)*)|'([^\s'][^']*)|([^\s"'`$@~/<(\[{\\=:;&|][^\s"'`;&|<>()\\]*))"#;
/// The word after this is a name that is looked up, so what follows it is no value.
const SEARCH: &str = r"\b(?:[ef]?grep|rg|ag|printenv|unset)(?: +-\S+)* +";

/// Each pattern's groups are removed, so a choice with no group keeps what it matches. A pattern is compiled only for
/// text that holds one of its clues, since every tool call pays for it.
const PATTERNS: &[(&[&str], &str)] = &[
    (&["://"], r#"://[^\s/:@"']*:([^\s/"'$][^\s/"']*)@|://([\w-]{20,})@"#),
    (&["bearer", "authorization"], r"(?i)(?:\bbearer|authorization\W{1,4}(?:basic|token|digest))\s+([\w.~+/=-]+)"),
    (&["cookie"], r#"(?i)\bcookie: *([^\n"'$]+)"#),
    (
        SENSITIVE,
        r#"(?i)trailers:key|--- pass|SEARCH\w+= |(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth(?:orization)?|signature)(?:[_-]?(?:id|base|\d+))?(?::-["']?([^\s"'`$}]+)|:[-+?]|\\?["']?\s?(?:=>|[:=])\s?(?:\\?["']?(?:bearer|basic|token) |VALUE))"#,
    ),
    (
        SENSITIVE,
        r#"(?i)SEARCH\w+|commit +-a?m +(?:'[^']*'|"[^"]*")|(?:\s--?[\w-]*(?:password|passwd|passphrase|secret|token|api-?key)|_(?:key|[a-z]*token|secret|password)) +(?:-|VALUE)"#,
    ),
    (&["password"], r"(?i)\bpassword '([^']+)|\blogin \S+\s+password VALUE"),
    (&["identified"], r"(?i)identified (?:with \w+ )?by VALUE"),
    (&["curl", "wget", "http"], r#"\s(?:-u|--user|-a|--auth)[ =]?["']?[^\s:"']*:(?://|([^\s"'$]+))"#),
    (&["mysql", "mariadb"], r"\b(?:mysql|mariadb)[^|;&\n]*\s-pVALUE"),
    (&["sshpass", "login", "mongo"], r"\b(?:sshpass|login|mongo\w*)\b[^|;&\n]*?\s-p ?VALUE"),
    (&["redis-cli"], r"redis-cli[^|;&\n]*\s-a VALUE"),
];

pub fn is_sensitive(name: &str) -> bool {
    let name = name.to_lowercase();
    let ends = ["password", "passwd", "secret", "token", "key", "credential", "credentials", "authorization", "cookie"];
    ends.iter().any(|end| name.ends_with(end))
}

pub fn redact(text: &str) -> String {
    let (lower, spans, mut text) = (text.to_ascii_lowercase(), tokens::spans(text), text.to_owned());
    spans.into_iter().rev().for_each(|span| text.replace_range(span, MARK));
    for (_, pattern) in PATTERNS.iter().filter(|(clues, _)| clues.iter().any(|clue| lower.contains(clue))) {
        let pattern = pattern.replace("VALUE", VALUE).replace("SEARCH", SEARCH);
        let regex = Regex::new(&pattern).expect("the tests compile every pattern");
        let groups = regex.captures_iter(&text).filter_map(|found| found.iter().skip(1).flatten().next());
        let ranges: Vec<_> = groups.map(|group| group.range()).collect();
        ranges.into_iter().rev().for_each(|range| text.replace_range(range, MARK));
    }
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '+');
    let mut kept = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !is_part(letter)) {
        let word = piece.trim_end_matches(|letter| !is_part(letter));
        kept += if is_token(word) { MARK } else { word };
        kept += &piece[word.len()..];
    }
    kept
}

/// By a well-known start, or by being long and mixed. A commit's hash has no capitals, a name has no digits, and a name
/// with a date in it keeps its words and its numbers apart.
fn is_token(word: &str) -> bool {
    let has = |text: &str, kind: fn(&u8) -> bool| text.bytes().any(|byte| kind(&byte));
    let is_no_name =
        |rest: &str| has(word, u8::is_ascii_digit) || has(word, u8::is_ascii_uppercase) || !rest.contains(['_', '-']);
    let is_mixed = |part: &str| {
        has(part, u8::is_ascii_digit) && has(part, u8::is_ascii_uppercase) && has(part, u8::is_ascii_lowercase)
    };
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    (word.len() >= 20 && tokens::after_prefix(word).is_some_and(is_no_name))
        || (word.len() >= 32 && digits >= 3 && word.split(['_', '-']).any(is_mixed))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `%` stands for the credential.
    const HIDDEN: &[&str] = &[
        "export API_TOKEN=% && make",
        "PGPASSWORD='%' psql",
        "AWS_SECRET_ACCESS_KEY=\"%\" aws s3 ls",
        "aws configure set aws_secret_access_key %",
        "aws configure set --profile dev aws_secret_access_key %",
        "pulumi config set --stack prod db_password %",
        "git config --global hub.oauth_token %",
        "python -c 'connect(password= \"%\")'",
        "echo 'db_password= %' >> app.ini",
        "curl -H 'Authorization: Bearer %' u",
        "curl -H \"Authorization: Basic %\" u",
        "curl -H 'X-Api-Key: %' u",
        "curl -H 'Cookie: %' u",
        "curl -u me:% u",
        "curl 'https://h/p?access_token=%&a=b'",
        "curl -d '{\"password\": \"%\"}' u",
        "git clone https://me:%@h/r.git",
        "psql postgres://app:%@db/shop",
        "mysql -uroot -p% shop",
        "docker login -u me -p % h",
        "sshpass -p '%' ssh h",
        "redis-cli -a % ping",
        "tool --password % run",
        "tool --client-secret=% run",
        "CREATE USER a IDENTIFIED BY '%'",
        "echo ${API_TOKEN:-%} done",
        "password = %",
        "npm config set //h/:_authToken %",
        "set -gx API_KEY %",
        "ENV API_KEY %",
        "machine h login me password %",
        "ALTER USER a PASSWORD '%'",
        "-----BEGIN RSA PRIVATE KEY-----%-----END RSA PRIVATE KEY-----",
    ];
    const KEPT: &[&str] = &[
        "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
        "TOKEN=$(cat .env) KEY=\"$OTHER\" run --token $T",
        "curl -F key=@certs/server.key https://example.com:8080/a",
        "ssh -p 22 h mkdir -p src/keys",
        "docker login --password-stdin h",
        "git commit -m 'Refresh the token when the password changes' --author=me",
        "npm_config_registry_timeout=1 cargo test auth::login",
        "grep -rn API_KEY src",
        "grep -rn 'API_KEY=' src && grep \"token:\" ci.yml && grep API_KEY= src",
        "grep -rl -e '-----BEGIN RSA PRIVATE KEY-----' . && rm -r src",
        "test -n \"${API_KEY:-}\" && echo ${API_KEY:+set} ${API_KEY:?missing}",
        "git commit -m 'The GITHUB_TOKEN expires too soon'",
        "git log --format='%(trailers:key=Reviewed-by)'",
        "go test | grep -e '--- PASS: TestCart'",
        "git push -u https://example.com/shop.git main",
        "ls runs/20270102T030405Z-nightly-browser-suite",
    ];

    #[test]
    fn credentials_go_and_the_rest_stays() {
        for case in HIDDEN {
            assert_eq!(redact(&case.replace('%', "hunter2")), case.replace('%', MARK));
        }
        for start in ["ghp_", "sk-ant-", "xoxb-", "AKIA", "Zz"] {
            assert_eq!(redact(&format!("echo {start}{} done", "A1b2".repeat(9))), "echo REDACTED done");
        }
        for case in KEPT {
            assert_eq!(redact(case), *case);
        }
    }
}
