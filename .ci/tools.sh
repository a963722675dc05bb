# The tools that steps need beyond Rust, git, Python, Node and micromamba. A step calls `use_NAME`, which installs the
# pinned version into the tools folder if it is not there, and sets the variables by which it is found.

tools=$(realpath -m "${TENTER_CI_TOOLS:-.ci/tools}")
profile=${TENTER_CI_PROFILE:-dev}
# A step of `.ci/release` exits with this when what it needs cannot be had. The summary then says that it did not run.
could_not_run=77

# provide NAME PINS INSTALLER: calls `INSTALLER FOLDER`, unless it has finished before with the same pins.
provide() {
    local folder=$tools/$1 pins=$2 installer=$3
    if [[ -d $folder && -f $folder.pins && $(<"$folder.pins") == "$pins" ]]; then return; fi
    echo "installing $1 into $folder"
    mkdir -p "${folder%/*}"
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

# from_conda FOLDER [OPTION...] PACKAGE...
from_conda() {
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}
from_conda_for_windows() {
    CONDA_OVERRIDE_WIN=10 from_conda "$1" --platform win-64 --no-deps "$2"
}

# The compiler for guests. `cargo xtask guests` refuses any other version.
guest_rust_packages=(rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0)
install_guest_rust() {
    from_conda "$1" "${guest_rust_packages[@]}"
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

# The programs that the cookbook's recipes and the presets name, beside ruff and pytest.
recipe_npm_packages=(eslint@10.17.0 prettier@3.10.3)
recipe_pip_package=detect-secrets==1.5.0
install_recipe_tools() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$recipe_pip_package"
    npm install --prefix "$1" --no-audit --no-fund "${recipe_npm_packages[@]}"
    ln -s ../../bin/detect-secrets-hook "$1/node_modules/.bin/"
}
use_recipe_tools() {
    provide recipes "${recipe_npm_packages[*]} $recipe_pip_package" install_recipe_tools
    use_debian curl jq
    use_python_tools
    export PATH=$tools/recipes/node_modules/.bin:$PATH
}

linter_packages=(actionlint=1.7.12 cargo-deny=0.19.0 shellcheck=0.11.0 taplo=0.10.0)
install_linters() {
    from_conda "$1" "${linter_packages[@]}"
}
use_linters() {
    provide linters "${linter_packages[*]}" install_linters
    export PATH=$tools/linters/bin:$PATH
}

cosign_package=cosign=3.0.4
install_cosign() {
    from_conda "$1" "$cosign_package"
}
use_cosign() {
    provide cosign "$cosign_package" install_cosign
    export PATH=$tools/cosign/bin:$PATH
}

agent_runtime_packages=(nodejs=24.16.0 python=3.12.15 uv=0.12.21)
install_agent_runtimes() {
    from_conda "$1" "${agent_runtime_packages[@]}"
}
install_agent() {
    python3 tests/agents/rig/rig.py install "${1##*/}" "${1%/*}"
}
# use_agents [NAME...]: by default, all of them.
use_agents() {
    local pins name package
    provide clients/runtimes "${agent_runtime_packages[*]}" install_agent_runtimes
    pins=$(python3 tests/agents/rig/rig.py pins "$@")
    while read -r name package; do
        provide "clients/$name" "$package" install_agent </dev/null
    done <<<"$pins"
    export RIG_CLIENTS=$tools/clients
}

plugin_type_packages=(typescript@6.0.3 @types/node@24.19.5 @opencode-ai/plugin@1.19.3)
install_plugin_types() {
    npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error "${plugin_type_packages[@]}"
}
use_plugin_types() {
    provide plugin-types "${plugin_type_packages[*]}" install_plugin_types
}

go_package=go-nocgo=1.26.3
install_go() {
    from_conda "$1" "$go_package"
}
use_go() {
    provide go "$go_package" install_go
    export PATH=$tools/go/bin:$PATH
}

tombi_package=tombi==1.9.6
install_tombi() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$tombi_package"
}
use_tombi() {
    provide tombi "$tombi_package" install_tombi
}

otlp_package=opentelemetry-proto==1.45.2
install_otlp() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$otlp_package"
}
use_otlp() {
    provide otlp "$otlp_package" install_otlp
}

# Only its libraries are installed, so that it does not become the machine's syslog.
use_rsyslog() {
    use_debian libestr0 libfastjson4
    use_unpacked rsyslog
}

# The compiler for other systems. conda-forge has only these standard libraries, so the others are built from source.
cross_rust_packages=(rust=1.96.0 rust-src=1.96.0 rust-std-x86_64-unknown-linux-gnu=1.96.0
    rust-std-aarch64-apple-darwin=1.96.0 rust-std-x86_64-pc-windows-msvc=1.96.0)
install_cross_rust() {
    from_conda "$1" --no-deps "${cross_rust_packages[@]}"
}
use_cross_rust() {
    provide cross-rust "${cross_rust_packages[*]}" install_cross_rust
    export TENTER_CROSS_RUST=$tools/cross-rust
}

packer_packages=(ziglang==0.17.1 cargo-zigbuild==0.24.1 uv==0.13.15)
install_packers() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "${packer_packages[@]}"
}
use_packers() {
    provide packers "${packer_packages[*]}" install_packers
    export PATH=$tools/packers/bin:$PATH
}

# What `cargo xtask dist` needs.
use_dist_tools() {
    use_cross_rust
    use_packers
    use_debian gcc-mingw-w64-x86-64-win32 qemu-user valgrind
}

manager_packages=(pnpm@12.31.0 bun@1.5.0)
install_managers() {
    npm install --prefix "$1" --no-audit --no-fund "${manager_packages[@]}"
}
use_managers() {
    provide managers "${manager_packages[*]}" install_managers
    export PATH=$tools/managers/node_modules/.bin:$PATH
}

powershell_package=powershell=7.6.6
install_powershell() {
    from_conda "$1" "$powershell_package"
}
use_powershell() {
    provide powershell "$powershell_package" install_powershell
    export TENTER_PWSH=$tools/powershell/bin/pwsh
}

windows_powershell_package=powershell=7.5.4
install_windows_powershell() {
    from_conda_for_windows "$1" "$windows_powershell_package"
}
use_windows_powershell() {
    provide powershell-windows "$windows_powershell_package" install_windows_powershell
}

windows_node_package=nodejs=22.22.2
install_windows_node() {
    from_conda_for_windows "$1" "$windows_node_package"
}
use_windows_node() {
    provide node-windows "$windows_node_package" install_windows_node
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# use_debian PACKAGE...
use_debian() {
    if dpkg --status "$@" &>/dev/null; then return; fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}
use_clang() {
    use_debian clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32
}

# The folder is named after the package. It is not installed, since a server's would start a service on every interface.
unpack_debian() (
    as_root apt-get update -qq
    mkdir "$1" && cd "$1"
    apt-get download -qq "${1##*/}"
    dpkg --extract ./*.deb .
)
use_unpacked() {
    provide "$1" "$1" unpack_debian
    export PATH=$tools/$1/usr/bin:$PATH
}

# Git 2.45 brought the reftable format.
git_package='git>=2.45'
install_git() {
    from_conda "$1" "$git_package"
}
use_recent_git() {
    if [[ $(git init -h 2>&1) == *--ref-format* ]]; then return; fi
    provide git "$git_package" install_git
    export PATH=$tools/git/bin:$PATH
}

install_all() {
    use_guest_rust
    use_cross_rust
    use_recipe_tools
    use_agents
    use_plugin_types
    use_powershell
    use_biome
    use_linters
    use_cosign
    use_go
    use_tombi
    use_otlp
    use_rsyslog
    use_clang
    use_unpacked docker-registry
    use_unpacked mandoc
    use_debian ruby
    use_unpacked libnss-myhostname
    use_unpacked libnss-systemd
    use_recent_git
    use_debian zsh
}

# The tests of the binary, which also follow the manual.
use_manual_test() {
    if [[ -n ${MANUAL_TEST:-} ]]; then return; fi
    MANUAL_TEST=$(cargo test --locked --no-run --message-format json-render-diagnostics |
        sed -n 's/.*"executable":"\([^"]*\/binary-[^"]*\)".*/\1/p') || return
    export MANUAL_TEST
}

# Builds the binary, unless TENTER names one.
use_tenter() {
    if [[ -z ${TENTER:-} && $profile == release && $(uname -sm) == "Linux x86_64" ]]; then
        use_debian valgrind
        # It takes minutes, so the steps of one run share it.
        [[ -s $TENTER_CI_RECORDS/ordered ]] || cargo xtask layout >"$TENTER_CI_RECORDS/ordered" || return
        TENTER=$(<"$TENTER_CI_RECORDS/ordered")
    elif [[ -z ${TENTER:-} && $profile == release ]]; then
        cargo build --release --locked --package tenter
        TENTER=${CARGO_TARGET_DIR:-target}/release/tenter
    elif [[ -z ${TENTER:-} ]]; then
        use_manual_test || return
        TENTER=${CARGO_TARGET_DIR:-target}/debug/tenter
    fi
    TENTER=$(realpath "$TENTER")
    export TENTER
    echo "testing $TENTER"
}

# says STATUS TEXT COMMAND...: the command exits with that status and prints that text.
says() {
    local status=0 said
    said=$("${@:3}" 2>&1) || status=$?
    if [[ $status != "$1" || $said != *"$2"* ]]; then
        printf 'error: wanted status %s and "%s" from `%s`, got %s:\n%s\n' "$1" "$2" "${*:3}" "$status" "$said" >&2
        return 1
    fi
}

# has FILE TEXT...
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || { echo "error: '$text' is not in:" && cat "$1" && return 1; }
    done
}

# shell_call COMMAND: what Claude Code sends before it runs that here. The command must need no escape in JSON.
shell_call() {
    printf '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
        "$PWD" "$1"
}

# The project's files that match these git pathspecs, committed or not, each ended by a NUL.
sources() {
    git ls-files -z --cached --others --exclude-standard -- "$@"
}
