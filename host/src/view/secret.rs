//! Which of a project's files stay out of a view that lacks the `secrets` grant.

const FOLDERS: [&str; 6] = [".git", ".ssh", ".aws", ".gnupg", ".kube", ".docker"];
const NAMES: [&str; 17] = [
    ".envrc",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".htpasswd",
    ".git-credentials",
    ".dev.vars",
    ".vault-token",
    "credentials",
    "credentials.json",
    ".credentials.json",
    "credentials.toml",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
];
const ENDINGS: [&str; 10] = [".env", ".pem", ".key", ".p12", ".pfx", ".p8", ".ppk", ".jks", ".keystore", ".tfstate"];
const BEGINNINGS: [&str; 8] =
    [".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "service-account"];
const HARMLESS_ENDINGS: [&str; 5] = [".example", ".sample", ".template", ".dist", ".pub"];

/// `path` counts from the root. Letter case is ignored, as the file system may ignore it.
pub fn is_secret(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let has_secret_name = NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || BEGINNINGS.iter().any(|beginning| name.starts_with(beginning));
    path.split('/').any(|part| FOLDERS.contains(&part))
        || (has_secret_name && !HARMLESS_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}
