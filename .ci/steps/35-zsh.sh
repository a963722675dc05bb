# The reading of zsh, against the real one.
use_debian zsh
cargo test --locked --workspace --lib against_zsh::zsh_ -- --ignored --nocapture | tee "$TENTER_CI_RECORDS/zsh"
has "$TENTER_CI_RECORDS/zsh" "3 passed"
