//! What `docker login` has saved for a registry.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use docker_credential::CredentialRetrievalError::{HelperCommunicationError, HelperFailure, NoCredentialConfigured};
use docker_credential::DockerCredential::{IdentityToken, UsernamePassword};
use oci_client::secrets::RegistryAuth;

use crate::disk::{self, MEGABYTE};
use crate::text;

pub fn find(host: &str, home: &Path) -> Result<RegistryAuth> {
    let folder = std::env::var_os("DOCKER_CONFIG").filter(|folder| !folder.is_empty());
    let file = folder.map_or_else(|| home.join(".docker"), PathBuf::from).join("config.json");
    let trouble = || format!("cannot use the credentials in {}", file.display());
    let Some(saved) = disk::read_text(&file, MEGABYTE).with_context(trouble)? else {
        return Ok(RegistryAuth::Anonymous);
    };
    // Docker's helpers know its own registry by this name only.
    let key = if host == "index.docker.io" { "https://index.docker.io/v1/" } else { host };
    match docker_credential::get_credential_from_reader(text::without_bom(&saved).as_bytes(), key) {
        Ok(UsernamePassword(user, password)) => Ok(RegistryAuth::Basic(user, password)),
        // A helper also fails when it merely has no entry, and a public guest needs none. Its output is never shown.
        Ok(IdentityToken(_)) | Err(NoCredentialConfigured | HelperFailure { .. } | HelperCommunicationError) => {
            Ok(RegistryAuth::Anonymous)
        }
        Err(error) => Err(error).with_context(trouble),
    }
}
