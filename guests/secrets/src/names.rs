//! Which paths hold secrets, by name alone. Paths come in lower case, split into their parts.

use common::words::{each, listed, matches};
use tenter_sdk::glob;

use crate::rules::{CREDENTIAL_FILE, ENV_FILE, PRIVATE_KEY, Rule};

/// An entry matches the end of a path.
const FILES: &[(&Rule, &str)] = &[
    (ENV_FILE, ".env .env.* .env-* .env_* *.env .dev.vars .dev.vars.* proc/*/environ"),
    (
        PRIVATE_KEY,
        "id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ecdsa *_ed25519 ssh_host_*_key .ssh/* *.key *.pem *.p8 *.p12 \
         *.pfx *.pkcs12 *.ppk *.jks *.keystore secring.* private-keys-v1.d/* ssl/private/* sops/age/keys.txt \
         *private*.asc *secret*.asc",
    ),
    (
        CREDENTIAL_FILE,
        ".netrc _netrc .git-credentials git/credentials .pgpass pgpass.conf .my.cnf .mylogin.cnf .pypirc .htpasswd \
         .aws/credentials* .aws/sso/cache/* .aws/cli/cache/* .s3cfg .boto .docker/config.json .dockercfg \
         containers/auth.json .kube/config kubeconfig kubeconfig.y*ml *.kubeconfig k3s/k3s.yaml kubernetes/admin.conf \
         gcloud/credentials.db gcloud/access_tokens.db gcloud/legacy_credentials/*/* .azure/*token* \
         .config/gh/hosts.yml .config/hub glab-cli/config.yml doctl/config.yaml rclone.conf .cargo/credentials* \
         .gem/credentials composer/auth.json .composer/auth.json pypoetry/auth.toml huggingface/token .vault-token \
         .vault_pass* .vault-pass* .terraformrc credentials.tfrc.json .databrickscfg kaggle.json \
         credentials.json *_credentials.json *-credentials.json .credentials.json service-account*.json \
         service_account*.json serviceaccount*.json *-service-account.json *firebase-adminsdk*.json \
         client_secret*.json .codex/auth.json oauth_creds.json .secrets secrets.json secrets.y*ml secrets.toml \
         .secrets.toml *.kdbx etc/shadow etc/gshadow run/secrets/* serviceaccount/token",
    ),
];

/// Files that hold tokens in a home folder, and plain settings in a project.
const IN_HOME: &str = ".npmrc .yarnrc.yml .m2/settings.xml .gradle/gradle.properties .bundle/config";

/// Folders that are there to hold secrets. An entry matches the end of a path.
const FOLDERS: &[(&Rule, &str)] = &[
    (PRIVATE_KEY, ".ssh .gnupg private-keys-v1.d ssl/private"),
    (CREDENTIAL_FILE, ".aws .aws/sso .aws/sso/cache .kube .config/gcloud .config/gh run/secrets .password-store"),
];
const FOLDERS_IN_HOME: &str = ".docker .azure";

/// The usual secrets that a pattern such as `.e*` or `~/.aws/c*` picks up.
const TYPICAL: &str = ".env .env.local .env.production .netrc .pgpass .git-credentials id_rsa id_ed25519 \
    .ssh/id_rsa .aws/credentials .kube/config .config/gh/hosts.yml";

/// A word of a file's name that marks a template, or a copy that is encrypted.
const HARMLESS_WORDS: &str = "example examples sample template tmpl tpl dist defaults schema skel \
    placeholder enc encrypted gpg age sops j2 jinja erb";
/// Public halves, and code or prose about secrets.
const HARMLESS_ENDINGS: &str = "*.pub *.crt *.cer *.csr *.md *.rst *.ts *.js *.mjs *.cjs *.py *.rb *.go *.rs *.c *.h \
    *.default .env.vault";
const PUBLIC_IN_SSH: &str = "config config.* *.conf known_hosts* authorized_keys* allowed_signers rc";
const PUBLIC_WORDS: &str = "pub public pubkey publickey";
const CERTIFICATE_WORDS: &str = "*cert certs cert* *chain* crt csr crl req ca rootca root roots bundle dh dhparam*";

/// The rule that covers a path. `in_home` is how many of its last parts lie below a home folder, if they do.
pub fn classify(parts: &[&str], in_home: Option<usize>) -> Option<&'static Rule> {
    let rule = find(FILES, parts).or_else(|| is_at_home(IN_HOME, parts, in_home).then_some(CREDENTIAL_FILE));
    rule.filter(|_| !is_harmless(parts))
}

pub fn classify_folder(parts: &[&str], in_home: Option<usize>) -> Option<&'static Rule> {
    find(FOLDERS, parts).or_else(|| is_at_home(FOLDERS_IN_HOME, parts, in_home).then_some(CREDENTIAL_FILE))
}

/// A pattern counts if it aims at secrets. `*.json` could match `credentials.json`, but does not aim at it.
pub fn classify_pattern(parts: &[&str], in_home: Option<usize>) -> Option<&'static Rule> {
    let (last, folder) = parts.split_last()?;
    // A shell expands braces, but a search tool's filter keeps them: `*.{pem,key}`.
    match last.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?))) {
        Some((start, (choices, end))) => {
            choices.split(',').find_map(|choice| classify_one_pattern(folder, &[start, choice, end].concat(), in_home))
        }
        None => classify_one_pattern(folder, last, in_home),
    }
}

fn classify_one_pattern(folder: &[&str], last: &str, in_home: Option<usize>) -> Option<&'static Rule> {
    let parts = &[folder, &[last]].concat();
    if last.bytes().all(|byte| byte == b'*') {
        let depth = folder.iter().rposition(|part| *part != "**").map_or(0, |at| at + 1);
        let in_home = in_home.and_then(|count| count.checked_sub(parts.len() - depth));
        return classify_folder(&folder[..depth], in_home);
    }
    let shortest = last.trim_end_matches('*');
    classify(&[folder, &[shortest]].concat(), in_home).or_else(|| {
        let picked = each(TYPICAL).map(|path| path.split('/').collect::<Vec<_>>()).find(|path| picks(parts, path))?;
        classify(&picked, None)
    })
}

fn picks(pattern: &[&str], path: &[&str]) -> bool {
    let Some(start) = pattern.len().checked_sub(path.len()) else { return false };
    // A leading wildcard skips hidden files, and one letter is no aim.
    let first = pattern[start];
    let aims = first.starts_with('.') || first.find('*').is_none_or(|at| at >= 2);
    aims && pattern[start..].iter().zip(path).all(|(pattern, name)| glob::matches(pattern, name))
}

fn is_harmless(parts: &[&str]) -> bool {
    let Some((name, folder)) = parts.split_last() else { return true };
    let has_word = |table| name.split(['.', '-', '_']).any(|word| listed(table, word));
    if listed(HARMLESS_ENDINGS, name) {
        true
    } else if folder.last() == Some(&".ssh") {
        listed(PUBLIC_IN_SSH, name)
    } else if listed("*.pem *.key", name) {
        // A key is often named after a domain, and `example.com.key` is no template.
        let is_certificate = has_word(CERTIFICATE_WORDS) || folder.ends_with(&["ssl", "certs"]);
        let is_public = has_word(PUBLIC_WORDS) || is_certificate && !name.contains("key");
        is_public && !name.contains("priv") || listed("*example.key *example.pem *sample.key *sample.pem", name)
    } else if listed("secrets.y*ml", name) && folder.last() == Some(&"templates") {
        // A Helm chart's, which only refers to its values.
        true
    } else {
        has_word(HARMLESS_WORDS)
    }
}

fn find(tables: &[(&'static Rule, &str)], parts: &[&str]) -> Option<&'static Rule> {
    tables.iter().find(|(_, table)| each(table).any(|entry| ends_with(parts, entry))).map(|(rule, _)| *rule)
}

fn is_at_home(table: &str, parts: &[&str], in_home: Option<usize>) -> bool {
    each(table).any(|entry| ends_with(parts, entry) && in_home == Some(entry.split('/').count()))
}

fn ends_with(parts: &[&str], entry: &str) -> bool {
    // Most entries fail at their last letter, and this is the guard's inner loop.
    if !entry.ends_with('*') && entry.bytes().last() != parts.last().and_then(|name| name.bytes().last()) {
        return false;
    }
    let mut parts = parts.iter().rev();
    entry.rsplit('/').all(|pattern| parts.next().is_some_and(|part| matches(pattern, part)))
}
