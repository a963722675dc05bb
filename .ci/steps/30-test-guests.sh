# The SDK's and the standard guests' own tests, which run natively.
cargo test --locked --manifest-path guests/Cargo.toml --workspace
