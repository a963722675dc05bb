# Installs tenter as a user does, and guards a new project with it.
#   TENTER_INSTALL_FROM     crate (the default): the packaged crates, unpacked elsewhere. git: this repository's HEAD
checkout=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
build_options=(--profile "$profile" --target-dir "$target")
# The checkout's compiled dependencies are shared. tenter must not be: Cargo would take one copy's build for another's.
own=(--package tenter)
forget_tenter() { cargo clean --quiet --manifest-path "$checkout/Cargo.toml" "${own[@]}" "${build_options[@]}"; }
scratch=$(mktemp -d)
trap 'forget_tenter; rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME HERMES_HOME
export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export HOME=$scratch/home
mkdir "$HOME"

case ${TENTER_INSTALL_FROM:-crate} in
crate)
    # Packaging with a patch rewrites lock files, so it is done in a copy.
    git init --quiet "$scratch/copy"
    git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$scratch/copy"
    cd "$scratch/copy"
    git add --all --force
    # Each package is unpacked, and stands in for the registry's copy in those that follow.
    patch=()
    for folder in guests/{secret-kinds,disposable,sdk/regex} crates/{catalogue,core,facts,loss,harness,runtime,devkit} host; do
        name=$(sed -n '/^name = /{s/.*"\(.*\)"/\1/p;q}' "$folder/Cargo.toml")
        cargo package --quiet --no-verify --allow-dirty --target-dir "$scratch" "${patch[@]}" --manifest-path "$folder/Cargo.toml"
        crate=$(echo "$scratch/package/$name"-[0-9]*.crate)
        size=$(wc -c <"$crate")
        ((size < 10000000)) || { echo "error: $name has $size bytes, more than a registry takes" && exit 1; }
        mkdir -p "$scratch/crates/$name"
        tar --extract --verbose --strip-components 1 --file "$crate" --directory "$scratch/crates/$name" >"$scratch/files"
        if grep -F ../ "$scratch/crates/$name/Cargo.toml"; then echo "error: $name points outside itself" && exit 1; fi
        for data in embedded templates programs; do
            if [ -d "$folder/$data" ]; then diff --recursive --exclude __pycache__ "$folder/$data" "$scratch/crates/$name/$data"; fi
        done
        if [ "$name" != tenter ]; then patch+=(--config "patch.crates-io.$name.path='$scratch/crates/$name'"); fi
    done
    has "$scratch/files" /README.md /LICENSE-MIT /LICENSE-APACHE /Cargo.lock /careful.wasm
    # A crate does not carry its workspace's profiles, and with others every dependency would be compiled again.
    awk '/^\[/ { is_profile = /^\[profile/ } is_profile' Cargo.toml >"$scratch/profiles.toml"
    source=(--path "$scratch/crates/tenter" --config "$scratch/profiles.toml" "${patch[@]}")
    ;;
git)
    own+=(--package=tenter-{catalogue,core,facts,loss,harness,runtime,devkit,regex,secrets,disposable})
    source=(--git "file://$checkout" --rev "$(git rev-parse HEAD)" tenter)
    ;;
*) echo "error: TENTER_INSTALL_FROM is crate or git" && exit 2 ;;
esac
cd "$HOME"
forget_tenter
cargo install --locked "${source[@]}" "${build_options[@]}" --root "$HOME" --color never 2>&1 | tee "$scratch/log"
has "$scratch/log" "Compiling tenter v" "Compiling tenter-catalogue v" "Compiling tenter-runtime v"
rm -rf "$scratch/crates"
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
