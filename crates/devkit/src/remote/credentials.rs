//! What `docker login` has saved for a registry.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use docker_credential::CredentialRetrievalError::{
    HelperCommunicationError, HelperFailure, MalformedHelperResponse, NoCredentialConfigured,
};
use docker_credential::DockerCredential::{IdentityToken, UsernamePassword};

use super::reference::DOCKER_HUB;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::text;

/// What every helper says when it has no entry.
const NO_ENTRY: &str = "credentials not found";

pub enum Credentials {
    /// The value of an `Authorization` header.
    Password(String),
    Absent,
    /// Why. A public guest needs none, so this is told only when the registry refuses.
    Unusable(String),
}

impl Credentials {
    pub fn find(host: &str, home: &Path) -> Self {
        let folder = std::env::var_os("DOCKER_CONFIG").filter(|folder| !folder.is_empty());
        let file = folder.map_or_else(|| home.join(".docker"), PathBuf::from).join("config.json");
        let unusable =
            |why: &str| Self::Unusable(format!("the credentials in {} cannot be used: {why}", file.display()));
        let saved = match disk::read_text(&file, MEGABYTE) {
            Ok(saved) => saved.unwrap_or_default(),
            Err(error) => return unusable(&error.to_string()),
        };
        let saved = text::without_bom(&saved).trim();
        if saved.is_empty() {
            return Self::Absent;
        }
        // Docker's helpers know its own registry by this name only.
        let key = if host == DOCKER_HUB { "https://index.docker.io/v1/" } else { host };
        // A helper's output is never shown, since it may hold a password.
        match docker_credential::get_credential_from_reader(saved.as_bytes(), key) {
            Ok(UsernamePassword(user, password)) if user.is_empty() && password.is_empty() => Self::Absent,
            Ok(UsernamePassword(user, password)) => {
                Self::Password(format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
            }
            Ok(IdentityToken(_)) => unusable("they are an identity token, and tenter needs a password"),
            Err(NoCredentialConfigured) => Self::Absent,
            Err(HelperFailure { stdout, stderr, .. }) if stdout.contains(NO_ENTRY) || stderr.contains(NO_ENTRY) => {
                Self::Absent
            }
            Err(HelperFailure { helper, .. }) => {
                unusable(&format!("the credential helper failed, and `echo {key} | {helper} get` shows why"))
            }
            Err(HelperCommunicationError) => unusable("the credential helper that it names cannot be run"),
            Err(MalformedHelperResponse) => unusable("the credential helper that it names gave no valid answer"),
            Err(error) => unusable(&error.to_string().to_lowercase()),
        }
    }

    pub fn authorization(&self) -> Option<&str> {
        match self {
            Self::Password(header) => Some(header),
            Self::Absent | Self::Unusable(_) => None,
        }
    }
}
