# What the CI steps of all languages share. Sourced at the root of the checkout.

report_cases=$PWD/tests/languages/report.toml
facts_cases=$PWD/tests/languages/facts.toml
filter_cases=$PWD/tests/languages/filter.toml

# knows_facts COMPONENT TENTER: that probe passes facts.toml, and learns of an override from a project's configuration.
knows_facts() (
    "$2" test "$facts_cases" --guest "$1"
    git init --quiet "$scratch/overriding"
    cp "$1" "$scratch/overriding/probe.wasm"
    cd "$scratch/overriding"
    mkdir .tenter
    echo 'guests.probe = { source = "../probe.wasm", settings.facts = true, override.other = "ask" }' >.tenter/config.toml
    echo 'case = [{ name = "an override", command = "true", reason = "<override|ask>" }]' >.tenter/cases.toml
    "$2" test
)

# sleeps GUEST CHECK...: that guard from a template is woken for a push, and for anything else only on request.
sleeps() {
    local guest=$1 check=("${@:2}" --json)
    woken() {
        "${check[@]}" "$@" | python3 -c 'import json, sys
print(*(it["woken"] for it in json.load(sys.stdin)["guests"] if it["name"] == sys.argv[1]))' "$guest"
    }
    says 0 True woken 'git -C x push'
    says 0 False woken 'git status'
    says 0 True woken --wake-all 'git status'
}
