//! Checking cosign's signatures against public keys. Nothing here needs the network or a transparency log.

mod signature;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer};
use webpki::RawPublicKeyEntity;

pub use signature::{FILE_ENDINGS, Signature};
use tenter_core::config::Ceiling;
use tenter_core::digest::Digest;
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::text;

/// What `cosign generate-key-pair` makes, and then what cosign can import or a key service may hold.
const ALGORITHMS: [&dyn SignatureVerificationAlgorithm; 5] = [
    webpki::ring::ECDSA_P256_SHA256,
    webpki::ring::ECDSA_P384_SHA256,
    webpki::ring::ECDSA_P384_SHA384,
    webpki::ring::RSA_PKCS1_2048_8192_SHA256,
    webpki::ring::ED25519,
];

/// The keys of each managed file that names any. Each file's demand must be met.
#[derive(Default)]
pub struct Signers(Vec<Demand>);

struct Demand {
    files: Vec<PathBuf>,
    keys: Vec<SubjectPublicKeyInfoDer<'static>>,
}

impl Signers {
    /// A key that cannot be read verifies nothing, and leaves the others in its list as they are.
    pub fn of(ceiling: &Ceiling) -> Result<Self> {
        let mut demands = Vec::new();
        for files in &ceiling.signers {
            let keys = Vec::from_iter(files.iter().flat_map(|file| keys_in(file)).flatten());
            if keys.is_empty() {
                Self::check(ceiling)?;
            }
            demands.push(Demand { files: files.clone(), keys });
        }
        Ok(Self(demands))
    }

    /// Fails if any key cannot be read.
    pub fn check(ceiling: &Ceiling) -> Result<()> {
        for file in ceiling.signers.iter().flatten() {
            keys_in(file).with_context(|| format!("the signer's key {} is of no use", file.display()))?;
        }
        Ok(())
    }

    pub fn are_demanded(&self) -> bool {
        !self.0.is_empty()
    }

    /// It changes when a key is added or withdrawn.
    pub fn digest(&self) -> Digest {
        Digest::of_parts(self.0.iter().map(|demand| Digest::of_parts(&demand.keys).0))
    }

    pub fn verify(&self, bytes: &[u8], signatures: &[Signature]) -> Result<()> {
        for Demand { files, keys } in &self.0 {
            if signatures.iter().any(|signature| keys.iter().any(|key| is_signed(bytes, signature, key))) {
                continue;
            }
            let files = text::joined(files.iter().map(|file| file.display()), " or ");
            if signatures.is_empty() {
                bail!("it is not signed, and the managed ceiling demands a signature by {files}");
            }
            bail!(
                "its signature does not verify with {files}; it was changed after signing, or signed with another key"
            );
        }
        Ok(())
    }
}

fn keys_in(file: &Path) -> Result<Vec<SubjectPublicKeyInfoDer<'static>>> {
    const NO_KEY: &str = "it holds no public key in PEM form, such as cosign.pub";
    let pem = disk::read_text(file, MEGABYTE)?.context("it is missing")?;
    let keys = SubjectPublicKeyInfoDer::pem_slice_iter(text::without_bom(&pem).as_bytes());
    let keys: Vec<_> = keys.collect::<Result<_, _>>().ok().context(NO_KEY)?;
    ensure!(!keys.is_empty() && keys.iter().all(|key| RawPublicKeyEntity::try_from(key).is_ok()), NO_KEY);
    Ok(keys)
}

fn is_signed(bytes: &[u8], signature: &Signature, key: &SubjectPublicKeyInfoDer<'_>) -> bool {
    let (Ok(key), Some(message), Some(value)) =
        (RawPublicKeyEntity::try_from(key), signature.message_for(bytes), signature.decoded())
    else {
        return false;
    };
    ALGORITHMS.iter().any(|algorithm| key.verify_signature(*algorithm, &message, &value).is_ok())
}
