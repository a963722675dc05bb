# Both targets, since each compiles code that the other leaves out. Tests use the SDK's fake host, which is native only.
use_guest_rust
for workspace in guests tests/guests; do
    # One build folder, so that the binding generator is compiled once for both.
    options=(--manifest-path "$workspace/Cargo.toml" --target-dir guests/target --locked --workspace)
    cargo clippy "${options[@]}" --all-targets -- -D warnings
    PATH=$TENTER_GUEST_RUST/bin:$PATH cargo clippy "${options[@]}" --target wasm32-unknown-unknown -- -D warnings
done
