# The arm64 binary that the step `dist` has packed answers the corpus as the x86-64 one does.
use_debian qemu-user
use_python_tools
export TENTER_DIST=${CARGO_TARGET_DIR:-target}/dist
pytest --verbose --capture no tests/packages/test_arm64.py
