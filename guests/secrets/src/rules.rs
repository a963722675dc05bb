//! Every rule. Users override rules by name, so names never change.

use tenter_secrets::Kind;

pub struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    pub instead: &'static str,
}

impl Rule {
    pub fn against(kind: Kind) -> &'static Self {
        match kind {
            Kind::EnvFile => ENV_FILE,
            Kind::PrivateKey => PRIVATE_KEY,
            Kind::CredentialFile => CREDENTIAL_FILE,
        }
    }
}

pub const ENV_FILE: &Rule = &Rule {
    name: "env-file",
    summary: "Reading a .env file",
    instead: "Read a template such as .env.example for the names, or ask the user for the one value that you need",
};

pub const PRIVATE_KEY: &Rule = &Rule {
    name: "private-key",
    summary: "Reading a private key",
    instead: "Read the public key or certificate, or give the key's path to the program that needs it",
};

pub const CREDENTIAL_FILE: &Rule = &Rule {
    name: "credential-file",
    summary: "Reading a file of passwords or tokens",
    instead: "Let the program that owns the file use it, or ask the user for what you need",
};

pub const LISTED_PATH: &Rule = &Rule {
    name: "listed-path",
    summary: "Reading a file that the `paths` setting names",
    instead: "Ask the user for what you need from it",
};

pub const CREDENTIAL_IN_SOURCE: &Rule = &Rule {
    name: "credential-in-source",
    summary: "Writing a real-looking token or private key to a file that is not secret",
    instead: "Read it from an environment variable or a .env file, or write a placeholder",
};

pub const ALL: &[&Rule] = &[ENV_FILE, PRIVATE_KEY, CREDENTIAL_FILE, LISTED_PATH, CREDENTIAL_IN_SOURCE];
