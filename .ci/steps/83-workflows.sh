# actionlint also puts each `run` script to shellcheck.
use_linters
actionlint .github/workflows/*.yml
