# Under wine: the npm packages that the step `dist` has packed, and the code that their binary carries.
source .ci/wine/functions.sh
use_windows_node
use_debian wine wine64 gcc-mingw-w64-x86-64-win32 bsdutils
dist=$(realpath "${TENTER_DIST:-${CARGO_TARGET_DIR:-target}/dist}")
start_wine

drive=$WINEPREFIX/drive_c
home=$drive/users/$(id -un)
mkdir -p "$drive/project/.git"
cd "$drive/project"
echo 'ref: refs/heads/main' >.git/HEAD
ln -s "$tools/node-windows" "$drive/node"
cp "$dist"/tenter-[0-9]*.tgz launcher.tgz
cp "$dist"/tenter-win32-x64-*.tgz binary.tgz

# npm_install FOLDER [OPTION]: also puts that folder on PATH.
npm_install() {
    export WINEPATH="C:\\$1;C:\\node"
    in_terminal "$wine" 'C:\node\node.exe' 'C:\node\node_modules\npm\bin\npm-cli.js' install --global --offline \
        --no-audit --no-update-notifier --prefix "C:\\$1" "${@:2}" launcher.tgz binary.tgz </dev/null
}
tenter() { in_terminal "$wine" cmd /c tenter "$@" </dev/null; }

npm_install plain
if grep -w node "$drive"/plain/tenter{,.cmd,.ps1}; then echo "error: npm's script starts Node" && exit 1; fi
says 0 'Guests ready' tenter install --harness claude --scope user
has "$home/.claude/settings.json" C:/plain/node_modules/tenter/bin/tenter.exe

npm_install unscripted --ignore-scripts
# Wine's cmd stops at the `goto` in npm's script for Node, so this starts what the script would.
has "$drive/unscripted/tenter.cmd" 'goto #_undefined_#' '"%_prog%"  "%dp0%\node_modules\tenter\bin\tenter.exe"'
tenter() { in_terminal "$wine" 'C:\node\node.exe' 'C:\unscripted\node_modules\tenter\bin\tenter.exe' "$@" </dev/null; }
says 0 'starts Node' tenter install --harness claude
says 0 'a copy of it' tenter install --harness claude --scope user
has "$home/.claude/settings.json" .local/bin/tenter.exe
cmp "$home/.local/bin/tenter.exe" "$drive/plain/node_modules/tenter/bin/tenter.exe"

python3 - "$home/.local/bin/tenter.exe" "$home"/.cache/tenter/*.cwasm <<'END'
import pathlib, sys
binary, *code = (pathlib.Path(file).read_bytes() for file in sys.argv[1:])
sys.exit(None if all(one in binary for one in code) else "error: a standard guest was compiled")
END
