# The fuzz targets take host modules by path, so this also shows that they still build.
cargo clippy --locked --manifest-path fuzz/Cargo.toml --all-targets -- -D warnings
