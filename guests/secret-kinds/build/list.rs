//! The form of `secrets.toml`, whose comments say what each key means.

use serde_derive::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct List {
    pub files: Vec<Paths>,
    pub folders: Vec<Paths>,
    pub typical: Typical,
    pub harmless: Harmless,
    pub withheld: Withheld,
    pub tokens: Vec<Token>,
    pub named: Vec<Named>,
    pub marked: Vec<Marked>,
    pub unlogged: Unlogged,
    pub made_up: MadeUp,
    pub variables: Variables,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Paths {
    pub kind: Kind,
    pub names: Vec<String>,
    #[serde(default)]
    pub at_home: bool,
    pub examples: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    EnvFile,
    PrivateKey,
    CredentialFile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typical {
    pub paths: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Harmless {
    pub words: Vec<String>,
    pub names: Vec<String>,
    pub in_ssh: Vec<String>,
    pub keys: Vec<String>,
    pub key_templates: Vec<String>,
    pub public_words: Vec<String>,
    pub certificate_words: Vec<String>,
    pub in_templates: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Withheld {
    pub names: Vec<String>,
    pub folders: Vec<String>,
    pub except: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Token {
    pub what: String,
    pub prefixes: Vec<String>,
    pub length: [usize; 2],
    pub alphabet: Alphabet,
    pub examples: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alphabet {
    Alphanumeric,
    Hex,
    Capitals,
    UrlSafe,
    Dotted,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub what: String,
    pub name: String,
    pub length: usize,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marked {
    pub what: String,
    pub marker: String,
    pub follows: Follows,
    pub examples: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Follows {
    KeyBlock,
    WebhookPath,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unlogged {
    pub prefixes: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MadeUp {
    pub words: Vec<String>,
    pub documented: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variables {
    pub secret: Vec<String>,
    pub addresses: Vec<String>,
    pub except: Vec<String>,
    pub plain: Vec<String>,
    pub clues: Vec<String>,
    pub sought: Vec<String>,
    pub stand_ins: Vec<String>,
    pub examples: VariableExamples,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VariableExamples {
    pub secret: Vec<String>,
    pub other: Vec<String>,
}
