# A Go author's path, outside the checkout: a new project for each role, and the helpers.
use_go
use_tenter
source tests/manual/steps.sh
source tests/languages/steps.sh

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache
export GOPROXY=off GOPATH=$scratch/go GOCACHE=$checkout/target/authoring/go
unformatted=$(gofmt -l crates/devkit/templates/go tests/languages/go)
[[ -z $unformatted ]] || { echo "error: gofmt would change $unformatted" && exit 1; }

# This crate carries the version of the bindings' one dependency that go.mod asks for, so no Go module proxy is needed.
cargo init --quiet --lib --vcs none "$scratch/support"
(cd "$scratch/support" && cargo add --quiet wit-bindgen-go@=0.61.1 && cargo vendor --quiet --respect-source-config)
export support=$scratch/support/vendor/wit-bindgen-go/src/pkg

git init --quiet "$scratch/a project"
cd "$scratch/a project"

tenter() {
    "$TENTER" "$@" || return
    [[ $1 == new ]] || return 0
    # Go writes a replacement's path into the component, so it is a relative one.
    ln -s "$support" "$2/support"
    go -C "$2" mod edit -replace go.bytecodealliance.org/pkg=./support
}

follow_manual go

for role in guard validator injector; do
    tenter new "my-$role" --lang go --role "$role"
    "$TENTER" build "my-$role"
    (cd "my-$role" && "$TENTER" test && GOOS=wasip1 GOARCH=wasm go vet . ./tenter "./tenter/$role")
done
"$TENTER" test "$force_push_cases" --guest my-guard/my-guard.wasm
builds_alike "$PWD/my-guard" "$TENTER"
"$TENTER" add ./my-guard
checked=$("$TENTER" check "git push -f") || true
grep -F my-guard.force-push <<<"$checked"
sleeps my-guard "$TENTER" check

tenter new branches --lang go
cp "$checkout"/tests/languages/go/*.go branches
"$TENTER" build branches
for cases in "$force_push_cases" "$checkout/tests/languages/go/branches.toml"; do
    "$TENTER" test "$cases" --guest branches/branches.wasm
done
"$TENTER" test "$report_cases" --guest branches/branches.wasm
knows_facts branches/branches.wasm "$TENTER"
(cd branches && GOOS=wasip1 GOARCH=wasm go vet . ./tenter/filter)
refused=$("$TENTER" add ./branches --set branch=main 2>&1) || true
grep -F 'unknown field "branch"' <<<"$refused"
"$TENTER" add ./branches
# A megabyte in many words makes Go's collector run while the host is handing over the commands.
shell_call "echo $(printf '%0200d ' {1..4000}); git push -f" >large.json
checked=$("$TENTER" check --payload large.json | cut -c-200) || true
for expected in "judging 2 commands" branches.force-push; do
    grep -F "$expected" <<<"$checked" || { echo "error: '$expected' is not in: $checked" && exit 1; }
done
