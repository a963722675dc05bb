# `tenter build` installs the pinned toolchain. The step `python` runs ruff.
use_python_tools
source tests/manual/steps.sh
source tests/languages/interpreted/steps.sh
walk_through python
export scratch
follow_manual python-guests
probe py 'guest.py", line LINE'

# Types are checked in a whole project, against the bindings of all roles and of interests.
cd "$scratch/probing/probe"
"$(PATH=.venv/bin:$PATH command -v componentize-py)" --quiet --wit-path wit \
    --world={guard,validator,injector}-guest --world={interested,filtering} bindings "$scratch/bindings"
MYPYPATH=$scratch/bindings mypy --strict --follow-imports silent guest.py tenter
for source in "$scratch"/python-*/guest.py "$checkout/examples/guard-python/guest.py"; do
    cp "$source" guest.py
    mypy --strict guest.py
done
