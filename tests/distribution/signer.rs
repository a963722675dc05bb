//! A key that signs as cosign does. `.ci/steps/72-fleet.sh` uses the real one.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair};

/// What stands before a P-256 point in a public key's DER.
const KEY_PREFIX: &str = "3059301306072a8648ce3d020106082a8648ce3d030107034200";

pub struct Signer(EcdsaKeyPair);

impl Signer {
    pub fn new() -> Self {
        let (algorithm, random) = (&ECDSA_P256_SHA256_ASN1_SIGNING, SystemRandom::new());
        let secret = EcdsaKeyPair::generate_pkcs8(algorithm, &random).unwrap();
        Self(EcdsaKeyPair::from_pkcs8(algorithm, secret.as_ref(), &random).unwrap())
    }

    pub fn public_key(&self) -> String {
        let der = [&hex::decode(KEY_PREFIX).unwrap(), self.0.public_key().as_ref()].concat();
        format!("-----BEGIN PUBLIC KEY-----\n{}\n-----END PUBLIC KEY-----\n", BASE64_STANDARD.encode(der))
    }

    pub fn sign(&self, bytes: impl AsRef<[u8]>) -> String {
        BASE64_STANDARD.encode(self.0.sign(&SystemRandom::new(), bytes.as_ref()).unwrap())
    }

    pub fn sign_beside(&self, file: &Path) {
        fs::write(file.with_added_extension("sig"), self.sign(fs::read(file).unwrap())).unwrap();
    }
}
