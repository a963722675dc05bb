# A C author's path, outside the checkout: the example, the helpers, and a new project for each role.
use_clang
use_tenter
source tests/manual/steps.sh
source tests/languages/steps.sh

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache
git init --quiet "$scratch/a project"
cd "$scratch/a project"

follow_manual c

build() {
    printf '%s\n' -Wall -Wextra -Werror >>"$1/compile_flags.txt"
    "$TENTER" build "$1"
}

cp -R "$checkout/tests/languages/details" .
build details
source details/steps.sh

mkdir prompt-injection helpers
cp "$checkout"/examples/prompt-injection/{guest.c,compile_flags.txt} prompt-injection
build prompt-injection
builds_alike "$PWD/prompt-injection" "$TENTER"
says 2 'unknown setting `phrase`' "$TENTER" add ./prompt-injection --set 'phrase={a=[1,"}"],b={}}'
says 2 '`phrases` must be a list of strings' "$TENTER" add ./prompt-injection --set 'phrases=["a",1]'

for role in guard validator injector; do
    "$TENTER" new "my-$role" --lang c --role "$role"
    build "my-$role"
    (cd "my-$role" && "$TENTER" test)
done
"$TENTER" test "$force_push_cases" --guest my-guard/my-guard.wasm
"$TENTER" add ./my-guard
says 1 my-guard.force-push "$TENTER" check "git push -f"
says 1 unparsed "$TENTER" check "git push 'open"
sleeps my-guard "$TENTER" check

# As an editor on Windows may save it.
cp "$checkout"/tests/languages/c/{*.c,cases.toml} helpers
sed '1s/^/\xef\xbb\xbf/; s/$/\r\n/' "$checkout/tests/languages/c/compile_flags.txt" >helpers/compile_flags.txt
build helpers
(cd helpers && "$TENTER" test)
"$TENTER" test "$report_cases" --guest helpers/helpers.wasm
knows_facts helpers/helpers.wasm "$TENTER"
"$TENTER" add ./helpers
says 0 $'by print\n' "$TENTER" check noisy
says 0 "by printf" "$TENTER" check noisy

mkdir only-filter
echo -DTENTER_FILTER >only-filter/compile_flags.txt
cat >only-filter/guest.c <<'END'
#include "tenter/tenter.h"
Manifest describe(void) { return (Manifest){.events = LIST("post-tool"), .wants = LIST("redact")}; }
const char *filter(const char *text) { return *text ? "hidden" : text; }
END
build only-filter
"$TENTER" test "$filter_cases" --guest only-filter/only-filter.wasm

says 2 "WASI_SDK_PATH has no" env WASI_SDK_PATH="$scratch" "$TENTER" build my-guard
: >my-guard/compile_flags.txt
says 2 "names no role" "$TENTER" build my-guard
