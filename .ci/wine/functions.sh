# Running programs for Windows under wine.

wine=$PWD/.ci/wine/wine.sh

# Makes a Windows that lasts as long as the step, and gives the step a throw-away HOME. Build before calling it.
start_wine() {
    wine_folder=$(mktemp -d)
    export HOME=$wine_folder/home WINEPREFIX=$wine_folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
    unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
    # This ends only the programs of this prefix.
    trap '/usr/lib/wine/wineserver64 --kill || true; rm -rf "$wine_folder"' EXIT
    mkdir "$HOME" "$WINEPREFIX"
    /usr/lib/wine/wineserver64 --persistent
    WINEDLLOVERRIDES='mscoree=;mshtml=' "$wine" wineboot --init &>"$wine_folder/boot.log"
    "$wine" winecfg -v win10
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
        .ci/wine/random.c -lbcrypt
}

# cargo_for_windows COMMAND ARGUMENT...: tenter's own crates are not optimised, which saves minutes.
own_crates=(tenter{,-catalogue,-core,-devkit,-facts,-harness,-loss,-runtime})
cargo_for_windows() (
    export PATH=$TENTER_CROSS_RUST/bin:$PATH RUSTC_BOOTSTRAP=1
    local name options=()
    for name in "${own_crates[@]}"; do
        options+=("--config=profile.release.package.$name."{opt-level=0,incremental=true})
    done
    cargo "$1" --locked --release --target-dir "${CARGO_TARGET_DIR:-target}/cross" -Zbuild-std \
        --target x86_64-pc-windows-gnu "${options[@]}" "${@:2}"
)

# Prints a line for each program of tests: its package's folder, a tab, and its path. With `-Zbuild-std`, tests share no
# dependency with a binary, so the largest are not optimised.
build_windows_tests() {
    local name options=("${own_crates[@]/#/--package=}")
    for name in cranelift-codegen wasmtime{,-environ,-wasi,-internal-cranelift} rustls ureq tokio toml_edit \
        wit-{component,parser,bindgen-{c,core,go}} regex-{automata,syntax} pulldown-cmark; do
        options+=("--config=profile.release.package.$name.opt-level=0")
    done
    cargo_for_windows test --no-run "${options[@]}" --message-format json-render-diagnostics |
        jq -r 'select(.profile.test) | [(.manifest_path | rtrimstr("/Cargo.toml")), .executable] | @tsv'
}

# It has the dependencies of the released binary, and takes the place of the slow one that is built with the tests. Wine
# maps a program whose sections start at pages, and reads the whole of any other at each start.
build_windows_binary() {
    cargo_for_windows rustc --package tenter --bin tenter -- -Clink-arg=-Wl,--file-alignment=4096
}

# run_windows_tests: takes the lines of `build_windows_tests`. It fails if a test fails, or if `left-out.txt` names a test
# that is not there.
run_windows_tests() {
    local folder program left_out status=0 listed=$wine_folder/listed skipped=$wine_folder/skipped
    sed -e '/^#/d' -e '/^$/d' .ci/wine/left-out.txt >"$skipped"
    mapfile -t left_out < <(sed 's/^/--skip=/' "$skipped")
    while IFS=$'\t' read -r folder program; do
        "$wine" "$program" --list </dev/null | sed -n 's/: test$//p' >>"$listed"
        (cd "$folder" && "$wine" "$program" --quiet --exact "${left_out[@]}" </dev/null) || status=1
    done
    if grep -vxFf "$listed" "$skipped"; then echo "error: left-out.txt names these, which are no tests" && status=1; fi
    echo "Windows has $(wc -l <"$listed") tests, of which left-out.txt leaves out $(wc -l <"$skipped")."
    return $status
}

# in_terminal COMMAND...: PowerShell starts under wine only if there is a terminal. The command's own streams stay files.
in_terminal() {
    local status=0 streams=$wine_folder/streams
    cat >"$streams.in"
    SHELL=$BASH script --quiet --return --command "${*@Q} <${streams@Q}.in >${streams@Q}.out" /dev/null </dev/null \
        >"$streams.screen" || status=$?
    cat "$streams.out"
    return $status
}
