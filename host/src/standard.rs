//! The standard guests, as the build script lists them.

use tenter_core::digest::Digest;
use tenter_core::guest::standard::Standard;

pub static GUESTS: &[Standard] = include!(concat!(env!("OUT_DIR"), "/standard.rs"));
