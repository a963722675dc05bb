# What the CI steps for TypeScript, JavaScript and Python share. Sourced at the root of the checkout.

use_tenter
source tests/languages/steps.sh
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tenter() {
    "$TENTER" "$@" --config-dir "$scratch/config" --cache-dir "$scratch/cache" --state-dir "$scratch/state"
}

# share_packages FROM TO: saves installing the toolchain again, and shows that an installed one may move.
share_packages() {
    local packages
    for packages in "$1"/{node_modules,package-lock.json,.venv}; do
        if [[ -e $packages ]]; then cp -a "$packages" "$2"; fi
    done
}

# walk_through LANGUAGE: the manual's steps for each role, leaving $scratch/LANGUAGE-ROLE.
walk_through() (
    cd "$scratch"
    for role in guard validator injector; do
        tenter new "$1-$role" --lang "$1" --role "$role"
        if [[ $role != guard ]]; then share_packages "$1-guard" "$1-$role"; fi
        (cd "$1-$role" && tenter build && tenter test)
    done
    tenter test "$force_push_cases" --guest "$1-guard/$1-guard.wasm"
    git init --quiet "$1-project"
    cd "$1-project"
    tenter add "../$1-guard"
    says 1 "$1-guard.force-push" tenter check 'git push -f'
    says 0 pass tenter check 'git push'
    sleeps "$1-guard" tenter check
)

# probe EXTENSION FRAME: tests the helper. FRAME is how a stack names the line that throws, LINE being its number.
probe() (
    local source=$checkout/tests/languages/interpreted/probe.$1 line
    line=$(grep -n 'private detail' "$source" | cut -d: -f1)
    git init --quiet "$scratch/probing"
    cd "$scratch/probing"
    mkdir -p probe
    cp "$source" "probe/guest.$1"
    tenter build probe
    names_no_folder probe/probe.wasm
    tenter test "$checkout/tests/languages/interpreted/cases.toml" --guest probe/probe.wasm
    tenter test "$report_cases" --guest probe/probe.wasm
    knows_facts probe/probe.wasm tenter

    says 2 'setting `glob`: unknown key' tenter add ./probe --set glob=a
    says 2 'setting `limit`: expected a' tenter add ./probe --set limit=a
    tenter add ./probe
    for text in 'printed 1' 'private detail' "${2/LINE/$line}"; do says 1 "$text" tenter check crash; done
    says 1 '`a.txt` is not covered' tenter check 'show a.txt'
    envelope=$(tenter hook 2>&1 <<<'{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"crash"}}')
    [[ $envelope == *uncaught* && $envelope != *printed* && $envelope != *private* && $envelope != *"guest.$1"* ]]
)
