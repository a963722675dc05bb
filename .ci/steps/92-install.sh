# Installs tenter as a user does, and guards a new project with it.
#   TENTER_INSTALL_FROM     crate (the default): the packaged crate, unpacked elsewhere. git: this repository's HEAD
checkout=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
build_options=(--profile "$profile" --target-dir "$target")
# The checkout's compiled dependencies are shared. tenter must not be: Cargo would take one copy's build for another's.
forget_tenter() { cargo clean --quiet --manifest-path "$checkout/Cargo.toml" --package tenter "${build_options[@]}"; }
scratch=$(mktemp -d)
trap 'forget_tenter; rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME HERMES_HOME
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export HOME=$scratch/home
mkdir "$HOME"

case ${TENTER_INSTALL_FROM:-crate} in
crate)
    # tenter needs the crate tenter-secrets, whose package stands in for the registry's copy.
    packaging=(--no-verify --allow-dirty --target-dir "$scratch")
    cargo package --locked "${packaging[@]}" --manifest-path guests/secret-kinds/Cargo.toml
    mkdir "$scratch/secrets"
    tar --extract --strip-components 1 --file "$scratch"/package/tenter-secrets-*.crate --directory "$scratch/secrets"
    patch=(--config "patch.crates-io.tenter-secrets.path='$scratch/secrets'")
    cargo package "${packaging[@]}" "${patch[@]}" --package tenter
    crate=$(echo "$scratch"/package/tenter-[0-9]*.crate)
    size=$(wc -c <"$crate")
    ((size < 10000000)) || { echo "error: the crate has $size bytes, more than a registry takes" && exit 1; }
    mkdir "$scratch/crate"
    tar --extract --verbose --strip-components 1 --file "$crate" --directory "$scratch/crate" >"$scratch/files"
    has "$scratch/files" /README.md /LICENSE-MIT /LICENSE-APACHE /Cargo.lock /hook.wit /careful.wasm
    diff --recursive host/embedded "$scratch/crate/embedded"
    diff --recursive --exclude __pycache__ host/templates "$scratch/crate/templates"
    if grep -F ../ "$scratch/crate/Cargo.toml"; then echo "error: the crate points outside itself" && exit 1; fi
    # A crate does not carry its workspace's profiles, and with others every dependency would be compiled again.
    awk '/^\[/ { is_profile = /^\[profile/ } is_profile' Cargo.toml >"$scratch/profiles.toml"
    source=(--path "$scratch/crate" --config "$scratch/profiles.toml" "${patch[@]}")
    ;;
git) source=(--git "file://$checkout" --rev "$(git rev-parse HEAD)" tenter) ;;
*) echo "error: TENTER_INSTALL_FROM is crate or git" && exit 2 ;;
esac
cd "$HOME"
forget_tenter
cargo install --locked "${source[@]}" "${build_options[@]}" --root "$HOME" --color never 2>&1 | tee "$scratch/log"
has "$scratch/log" "Compiling tenter"
rm -rf "$scratch/crate"
export PATH=$HOME/bin:$PATH

git init --quiet "$HOME/a project"
cd "$HOME/a project"
tenter init
tenter install --harness claude
tenter doctor --harness claude

wired=$(python3 -c 'import json; print(json.load(open(".claude/settings.json"))["hooks"]["PreToolUse"][0]["hooks"][0]["command"])')
# answer_to COMMAND: what the wired hook says. The command is never run.
answer_to() {
    shell_call "$1" | CLAUDE_PROJECT_DIR=$PWD sh -c "$wired" | tee "$scratch/envelope"
}
answer_to "cat .env"
has "$scratch/envelope" '"permissionDecision":"deny"' secrets.env-file
answer_to "git status"
if grep -q permissionDecision "$scratch/envelope"; then echo "error: a harmless command did not pass" && exit 1; fi
