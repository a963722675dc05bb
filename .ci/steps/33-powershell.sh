# The PowerShell parser and the catalogue's cmdlets, against the real pwsh.
use_powershell
cargo test --locked --workspace --lib against_pwsh -- --ignored --nocapture | tee "$TENTER_CI_RECORDS/pwsh"
has "$TENTER_CI_RECORDS/pwsh" "4 passed"
