# A Rust author's path, outside the checkout: the SDK's reference, the example, and a new project for each role.
use_guest_rust
use_tenter
source tests/manual/steps.sh
source tests/languages/steps.sh
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --all-features --manifest-path guests/Cargo.toml -p tenter-sdk

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache
# The projects share their dependencies' builds. The two compilers cannot.
export CARGO_TARGET_DIR=$checkout/target/authoring/native
tenter() {
    PATH=$TENTER_GUEST_RUST/bin:$PATH CARGO_TARGET_DIR=$checkout/target/authoring/wasm "$TENTER" "$@"
}

export checkout
follow_manual rust

# The author's project is a Cargo workspace that knows nothing of the guests in its folder.
git init --quiet "$scratch/project"
cd "$scratch/project"
echo "[workspace]" >Cargo.toml

builds_alike "$checkout/examples/staged-secrets" tenter
(cd "$scratch/someone/else/staged-secrets" && cargo clippy --quiet -- -D warnings)

for role in guard validator injector; do
    tenter new "my-$role" --lang rust --role "$role"
    (
        cd "my-$role"
        cargo fmt --all --check
        cargo clippy --quiet --all-targets -- -D warnings
        cargo test --quiet
        tenter build
        tenter test
    )
done
tenter test "$force_push_cases" --guest my-guard/my-guard.wasm

# `add` builds a folder that has no component.
rm my-guard/my-guard.wasm
tenter add ./my-guard
tenter check "git push -f" >checked || true
has checked "decision  deny" "my-guard.force-push"
sleeps my-guard tenter check

# What a guest prints, and where it panics, is for its author and not for the agent.
sed -i 's/^fn check.*/#[inline(never)]\n&\n    debug!("a-print");\n    assert!(event.shell().is_none(), "a-panic");/' \
    my-guard/src/lib.rs
tenter build my-guard
tenter check "git push" >checked || true
has checked a-print a-panic src/lib.rs: my_guard::check
shell_call "git push" | tenter hook >envelope
has envelope my-guard trapped
if grep -E 'a-print|a-panic|my_guard::' envelope; then exit 1; fi
