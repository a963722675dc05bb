# Both targets, since each compiles code that the other leaves out. Tests use the SDK's fake host, which is native only.
use_guest_rust
# One build folder for both workspaces, so that each compiler builds the binding generator once.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-guests/target}
for workspace in guests tests/guests; do
    options=(--manifest-path "$workspace/Cargo.toml" --locked --workspace)
    cargo clippy "${options[@]}" --all-targets -- -D warnings
    PATH=$TENTER_GUEST_RUST/bin:$PATH cargo clippy "${options[@]}" --target wasm32-unknown-unknown -- -D warnings
done
