# `tenter build` installs the pinned toolchain. The step `python` runs ruff.
use_python_tools
source tests/manual/steps.sh
source tests/languages/interpreted/steps.sh
walk_through python
export scratch
follow_manual python-guests
# The probe imports a package that was not listed when its environment was made.
mkdir -p "$scratch/probing/probe"
share_packages "$scratch/python-guard" "$scratch/probing/probe"
cat "$scratch/python-guard/requirements.txt" - <<<packaging==25.0 >"$scratch/probing/probe/requirements.txt"
probe py 'guest.py", line LINE'

# Types are checked in a whole project, against the bindings of all roles and of interests.
cd "$scratch/probing/probe"
"$(PATH=.venv/bin:$PATH command -v componentize-py)" --quiet --wit-path wit \
    --world={guard,validator,injector}-guest --world={interested,detailed,filtering} bindings "$scratch/bindings"
MYPYPATH=$scratch/bindings mypy --strict --follow-imports silent guest.py tenter
for source in "$scratch"/python-*/guest.py "$checkout/examples/tests-kept/guest.py"; do
    cp "$source" guest.py
    mypy --strict guest.py
done
