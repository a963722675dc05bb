# Every dependency, on every platform, has a licence that deny.toml allows.
use_linters
for manifest in Cargo.toml guests/Cargo.toml; do
    cargo deny --locked --manifest-path "$manifest" check --config deny.toml --deny warnings licenses
done
