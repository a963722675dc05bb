# Under wine: the tests that do not need Unix, and then a first start. TENTER_WINDOWS may name the binary for the latter.
source .ci/wine/functions.sh
use_cross_rust
use_windows_powershell
use_debian wine wine64 gcc-mingw-w64-x86-64-win32 jq bsdutils

tests=$(build_windows_tests)
build_windows_binary
binary=$(realpath "${TENTER_WINDOWS:-${CARGO_TARGET_DIR:-target}/cross/x86_64-pc-windows-gnu/release/tenter.exe}")
start_wine
run_windows_tests <<<"$tests"
source .ci/wine/first-start.sh
