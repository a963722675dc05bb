use_python_tools
ruff check
ruff format --check
# The step `python-guests` checks the types of guests, which need a whole project each.
sources '*.py' ':!:*/test_*.py' ':!:crates/devkit/templates' ':!:*/guest.py' ':!:tests/languages' | xargs -0 mypy --strict
