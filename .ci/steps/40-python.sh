use_python_tools
ruff check
ruff format --check
sources '*.py' ':!:*/test_*.py' | xargs -0 mypy --strict
