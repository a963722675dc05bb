# No dependency has a known weakness. The database is a git repository on the internet.
use_linters
if ! cargo deny --locked fetch --config deny.toml db; then
    echo "error: the RustSec database cannot be fetched from here, so the dependencies were not checked against it"
    exit "$could_not_run"
fi
for manifest in Cargo.toml guests/Cargo.toml; do
    cargo deny --locked --manifest-path "$manifest" check --disable-fetch --config deny.toml advisories
done
