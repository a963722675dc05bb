# Both targets, since each compiles code that the other leaves out.
use_guest_rust
for workspace in guests tests/guests; do
    options=(--manifest-path "$workspace/Cargo.toml" --locked --workspace --all-targets)
    cargo clippy "${options[@]}" -- -D warnings
    PATH=$TENTER_GUEST_RUST/bin:$PATH cargo clippy "${options[@]}" --target wasm32-unknown-unknown -- -D warnings
done
