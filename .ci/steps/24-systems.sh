# The crates that need neither wasmtime nor a C compiler. `.ci/release` builds the rest for these systems.
use_cross_rust
export PATH=$TENTER_CROSS_RUST/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/systems
cargo clippy --locked --all-targets --target x86_64-pc-windows-msvc --target aarch64-apple-darwin \
    --package=tenter-{catalogue,core,facts,harness,loss} -- -D warnings
