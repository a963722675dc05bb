# Builds and packs the release for every system, and reads what each binary asks of its system.
use_dist_tools
use_tenter
cargo xtask dist "x86_64-unknown-linux-gnu=$TENTER" aarch64-unknown-linux-musl aarch64-apple-darwin x86_64-pc-windows-gnu

use_python_tools
export TENTER_DIST=${CARGO_TARGET_DIR:-target}/dist
(cd "$TENTER_DIST" && sha256sum --check SHA256SUMS)
pytest --verbose tests/packages/test_binaries.py
