# Builds and packs the release for every system, reads what each binary asks of its system, checks each
# bill of materials, and signs a copy of the release with a throw-away key.
use_dist_tools
use_tenter
cargo xtask dist "x86_64-unknown-linux-gnu=$TENTER" aarch64-unknown-linux-musl aarch64-apple-darwin x86_64-pc-windows-gnu

use_python_tools
use_cosign
export TENTER_DIST=${CARGO_TARGET_DIR:-target}/dist
pytest --verbose tests/packages/test_{binaries,bills}.py
source tests/packages/signing.sh
check_signing "$TENTER_DIST"
