# What the CI steps of all languages share. Sourced at the root of the checkout.

report_cases=$PWD/tests/languages/report.toml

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
