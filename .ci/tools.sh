# The tools that steps need beyond Rust, git, Python, Node and micromamba. A step calls `use_NAME`, which installs the
# pinned version into the tools folder if it is not there, and sets the variables by which it is found.

tools=$(realpath -m "${TENTER_CI_TOOLS:-.ci/tools}")

# provide NAME PINS INSTALLER: calls `INSTALLER FOLDER`, unless it has finished before with the same pins.
provide() {
    local folder=$tools/$1 pins=$2 installer=$3
    if [[ -d $folder && -f $folder.pins && $(<"$folder.pins") == "$pins" ]]; then return; fi
    echo "installing $1 into $folder"
    mkdir -p "$tools"
    rm -rf "$folder" "$folder.pins"
    with_throwaway_home "$installer" "$folder"
    echo "$pins" >"$folder.pins"
}

# The user's package settings are still read, since they may name a mirror.
with_throwaway_home() (
    keep_settings PIP_CONFIG_FILE "${XDG_CONFIG_HOME:-$HOME/.config}/pip/pip.conf"
    keep_settings PIP_CONFIG_FILE "$HOME/.pip/pip.conf"
    keep_settings NPM_CONFIG_USERCONFIG "$HOME/.npmrc"
    keep_settings CONDARC "$HOME/.condarc"
    keep_settings MAMBARC "$HOME/.mambarc"
    home=$(mktemp -d)
    trap 'rm -rf "$home"' EXIT
    unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
    export HOME=$home MAMBA_ROOT_PREFIX=$home/mamba
    "$@"
)

keep_settings() {
    if [[ -z ${!1:-} && -f $2 ]]; then export "$1=$2"; fi
}

# The compiler for guests. `cargo xtask guests` refuses any other version.
guest_rust_packages=(rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0)
install_guest_rust() {
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${guest_rust_packages[@]}"
}
use_guest_rust() {
    provide guest-rust "${guest_rust_packages[*]}" install_guest_rust
    export TENTER_GUEST_RUST=$tools/guest-rust
}

install_python_tools() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --requirement .ci/requirements.txt
}
use_python_tools() {
    provide python "$(<.ci/requirements.txt)" install_python_tools
    export PATH=$tools/python/bin:$PATH
}

biome_package=@biomejs/biome@2.6.11
install_biome() {
    npm install --prefix "$1" --no-audit --no-fund "$biome_package"
}
use_biome() {
    provide biome "$biome_package" install_biome
    export PATH=$tools/biome/node_modules/.bin:$PATH
}

linter_packages=(actionlint=1.7.12 cargo-deny=0.19.0 shellcheck=0.11.0 taplo=0.10.0)
install_linters() {
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${linter_packages[@]}"
}
use_linters() {
    provide linters "${linter_packages[*]}" install_linters
    export PATH=$tools/linters/bin:$PATH
}

install_agents() {
    python3 tests/agents/rig/rig.py install "$1"
}
use_agents() {
    local pins
    pins=$(python3 tests/agents/rig/rig.py pins)
    provide agents "$pins" install_agents
    export RIG_CLIENTS=$tools/agents
}

# Builds a release, unless TENTER names a binary.
use_tenter() {
    if [[ -z ${TENTER:-} ]]; then
        cargo build --release --locked
        TENTER=${CARGO_TARGET_DIR:-target}/release/tenter
    fi
    TENTER=$(realpath "$TENTER")
    export TENTER
    echo "testing $TENTER"
}

# The project's files that match these git pathspecs, committed or not, each ended by a NUL.
sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}
