//! The rules that are not in `rules/`. Users override rules by name, so names never change.

use tenter_sdk::Verdict;
use tenter_secrets::Kind;

/// With this in it, a prompt is sent whatever it holds.
pub const CONSENT: &str = "allow-secret";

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

    pub fn deny(&self, why: &str) -> Verdict {
        Verdict::deny(self.name, format!("{why}. {}.", self.instead))
    }
}

pub const ENV_FILE: &Rule = &Rule {
    name: "env-file",
    summary: "Reading a .env file",
    instead: "`tenter inspect --masked FILE` shows it with its values masked, and `grep '^PORT=' FILE` one setting that \
              is no secret. A program can load it without showing it",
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

pub const CREDENTIAL_IN_FILE: &Rule = &Rule {
    name: "credential-in-file",
    summary: "Showing or uploading an ordinary file that holds a token or a private key",
    instead: "`tenter inspect --masked FILE` shows all the rest of it. If it is no real secret, ask the user to add the \
              file to this guard's `allow` setting",
};

pub const SEARCH_FOR_SECRET: &Rule = &Rule {
    name: "search-for-secret",
    summary: "Searching a folder for a secret variable that its .env file sets",
    instead: "Add `--exclude='.env*'` to grep, or use `git grep` or a plain `rg`, which skip ignored files",
};

pub const STAGE_SECRET: &Rule = &Rule {
    name: "stage-secret",
    summary: "Adding a secret file, or one that holds a token, to git",
    instead: "Keep secrets in a file that .gitignore lists, and commit a template such as .env.example. If it is no real \
              secret, ask the user to add the file to this guard's `allow` setting",
};

pub const PRINT_ENVIRONMENT: &Rule = &Rule {
    name: "print-environment",
    summary: "Printing a secret variable, or the whole environment",
    instead: "`echo \"${NAME:+set}\"` tells whether a variable is set, `env | cut -d= -f1` lists the names, and \
              `printenv NAME` shows one that is no secret",
};

pub const TOKEN_IN_PROMPT: &Rule = &Rule {
    name: "token-in-prompt",
    summary: "A prompt that holds a token or a private key",
    instead: "Put it in `.env` or a variable and name that, or send the prompt again with the word allow-secret in it",
};

pub const ALL: &[&Rule] = &[
    ENV_FILE,
    PRIVATE_KEY,
    CREDENTIAL_FILE,
    LISTED_PATH,
    CREDENTIAL_IN_SOURCE,
    CREDENTIAL_IN_FILE,
    SEARCH_FOR_SECRET,
    STAGE_SECRET,
    PRINT_ENVIRONMENT,
    TOKEN_IN_PROMPT,
];
