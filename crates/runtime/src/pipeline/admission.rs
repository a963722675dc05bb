//! Whether the managed ceiling lets a guest run: where it comes from, and who has signed it.

use anyhow::{Result, anyhow};

use super::failure::GuestError;
use crate::signing::{Signature, Signers};
use crate::workspace::Workspace;
use tenter_core::config::{Instance, Layer};
use tenter_core::guest::{Artifact, Source};

const EXTENSION: &str = "signed";

/// `find` is not called for a guest from a forbidden place.
pub fn admit(
    instance: &Instance,
    workspace: &Workspace,
    find: impl FnOnce() -> Result<Artifact>,
) -> Result<Artifact, GuestError> {
    let Workspace { config, cache, managed, .. } = workspace;
    // A managed guest is no part of what the ceiling takes away, so it fails as any other that cannot be loaded.
    let refused = |error: anyhow::Error| match instance.layer {
        Layer::Managed => GuestError::unloadable(error),
        _ => GuestError::Forbidden { cause: format!("{error:#}") },
    };
    config.ceiling.check_source(&instance.source, instance.layer).map_err(refused)?;
    let is_vouched = instance.layer == Layer::Managed && instance.pin.is_some_and(|pin| managed.vouched.contains(&pin));
    if is_vouched || !config.ceiling.needs_signature(&instance.source, instance.layer) {
        return find().map_err(GuestError::unloadable);
    }
    let signers = Signers::of(&config.ceiling).map_err(refused)?;
    let kept = || instance.pin.and_then(|pin| Signature::kept(pin, cache));
    let artifact = match find() {
        Ok(artifact) => artifact,
        // That is all that `tenter fetch` keeps of a guest that it refuses.
        Err(_) if kept().is_some_and(|signatures| signatures.is_empty()) => {
            return Err(refused(anyhow!("`tenter fetch` found no signature that the managed ceiling accepts")));
        }
        Err(error) => return Err(GuestError::unloadable(error)),
    };
    let inputs = [&artifact.digest().0[..], &signers.digest().0];
    if cache.recall_bundled(inputs, EXTENSION) == Some(true) {
        return Ok(artifact);
    }
    let signatures = match &instance.source {
        Source::File(file) => Signature::beside(file).map_err(refused)?,
        _ => kept().ok_or_else(|| {
            GuestError::unloadable(anyhow!(
                "the signature of {} has not been fetched; run `tenter fetch`",
                instance.source
            ))
        })?,
    };
    signers.verify(&artifact.bytes().map_err(GuestError::unloadable)?, &signatures).map_err(refused)?;
    cache.remember_bundled(inputs, EXTENSION, &true);
    Ok(artifact)
}
