# What auto-approve allows, against what those commands really do.
use_debian strace jq ripgrep tree file xxd gawk
cargo test --locked -p tenter --test binary auto_approve::running -- --ignored --nocapture | tee "$TENTER_CI_RECORDS/approved"
has "$TENTER_CI_RECORDS/approved" "1 passed"
