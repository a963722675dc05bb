# What the CI steps of all languages share. Sourced at the root of the checkout.

report_cases=$PWD/tests/languages/report.toml
facts_cases=$PWD/tests/languages/facts.toml
filter_cases=$PWD/tests/languages/filter.toml
force_push_cases=$PWD/tests/languages/force-push.toml

# knows_facts COMPONENT TENTER: that probe passes facts.toml, learns of an override from a project's configuration, and
# declares its details.
knows_facts() (
    "$2" test "$facts_cases" --guest "$1"
    git init --quiet "$scratch/overriding"
    cp "$1" "$scratch/overriding/probe.wasm"
    cd "$scratch/overriding"
    mkdir .tenter
    echo 'guests.probe = { source = "../probe.wasm", settings.facts = true, override.other = "ask" }' >.tenter/config.toml
    echo 'case = [{ name = "an override", command = "true", reason = "<override|ask>" }]' >.tenter/cases.toml
    "$2" test
    "$2" inspect probe >inspected
    has inspected "version  1.2.3" "code     https://example.org/probe" "2000 ms, 200 MB" "flaws    a flaw"
    "$2" schema | python3 -c 'import json, sys
settings = json.load(sys.stdin)["properties"]["guests"]["properties"]["probe"]["properties"]["settings"]
assert settings["properties"]["facts"]["type"] == "boolean", settings'
)

# names_no_folder COMPONENT [FOLDER...]: it holds the name of none of those, and of none that the step builds in.
names_no_folder() {
    local folder
    for folder in "$checkout/" "$scratch" "${@:2}"; do
        if grep --quiet --fixed-strings "$folder" "$1"; then echo "error: $1 holds $folder" && return 1; fi
    done
}

# builds_alike FOLDER TENTER: a copy that is built elsewhere, and with another home folder, has the same bytes.
builds_alike() {
    local name=${1##*/} other=$scratch/someone/else
    mkdir -p "$other"
    cp -R "$1" "$other/$name"
    rm "$other/$name/$name.wasm"
    CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} HOME=$other "$2" build "$other/$name"
    cmp "$1/$name.wasm" "$other/$name/$name.wasm"
    names_no_folder "$1/$name.wasm" "$HOME/." "${CARGO_HOME:-$HOME/.cargo}/"
}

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
