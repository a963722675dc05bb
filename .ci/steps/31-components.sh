# The committed components match their source, byte for byte.
use_guest_rust
cargo xtask guests --check
