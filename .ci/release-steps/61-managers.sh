# What the step `dist` has packed, installed and upgraded in every way, with no Rust on PATH. Each way's time is printed.
use_packers
use_managers
use_powershell
use_debian curl wget
use_python_tools
export TENTER_DIST=${CARGO_TARGET_DIR:-target}/dist
pytest --verbose --durations 0 tests/packages/test_{managers,installers}.py
