#!/bin/sh
# Installs or upgrades tenter @VERSION@ for this account, on Linux or macOS. It changes no other file.
#   TENTER_DOWNLOAD_URL   the folder that holds the release's archives
#   TENTER_INSTALL_DIR    where the binary goes [default: ~/.local/bin]
set -eu

version='@VERSION@'
usual_address='@ADDRESS@'
checksums='@CHECKSUMS@'

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

find_target() {
    machine=$(uname -sm)
    # A shell under Rosetta takes the processor for Intel's.
    if [ "$machine" = 'Darwin x86_64' ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
        machine='Darwin arm64'
    fi
    case $machine in
    'Linux x86_64') echo x86_64-unknown-linux-gnu ;;
    'Linux aarch64' | 'Linux arm64') echo aarch64-unknown-linux-musl ;;
    'Darwin arm64') echo aarch64-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) fail 'on Windows, use install.ps1' ;;
    *) fail "there is no tenter for $machine; build it with Cargo" ;;
    esac
}

# download URL FILE
download() {
    if has curl; then
        curl --fail --silent --show-error --location --output "$2" --url "$1"
    elif has wget; then
        wget -q -O "$2" -- "$1"
    else
        fail 'this needs curl or wget'
    fi
}

checksum_of() {
    if has sha256sum; then
        sha256sum <"$1"
    elif has shasum; then
        shasum -a 256 <"$1"
    else
        fail 'this needs sha256sum or shasum'
    fi
}

main() {
    address=${TENTER_DOWNLOAD_URL:-$usual_address}
    [ -n "$address" ] || fail "set TENTER_DOWNLOAD_URL to the folder that holds the release's archives"
    folder=${TENTER_INSTALL_DIR:-$HOME/.local/bin}
    case $folder in /*) ;; *) folder=$PWD/$folder ;; esac
    [ ! -d "$folder/tenter" ] || fail "$folder/tenter is a folder"
    name=tenter-$version-$(find_target)
    expected=$(echo "$checksums" | grep -F " $name.tar.gz") || fail "this release has no $name.tar.gz"

    # Beside its place, so that one rename puts the binary there while hooks go on running.
    mkdir -p "$folder"
    scratch=$(mktemp -d "$folder/.tenter.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 1' HUP INT TERM
    download "${address%/}/$name.tar.gz" "$scratch/archive" || fail "cannot download ${address%/}/$name.tar.gz"
    found=$(checksum_of "$scratch/archive")
    [ "${found%% *}" = "${expected%% *}" ] || fail "$name.tar.gz has the wrong checksum, so nothing was installed"
    (cd "$scratch" && tar -xzof archive "$name/tenter")
    "$scratch/$name/tenter" --version >/dev/null || fail 'the binary does not run here, so nothing was installed'
    mv -f "$scratch/$name/tenter" "$folder/tenter"

    printf 'Installed tenter %s as %s.\n' "$version" "$folder/tenter"
    if [ "$(command -v tenter || true)" != "$folder/tenter" ]; then
        printf "Put %s at the start of PATH, in your shell's profile.\n" "$folder"
    fi
    echo 'To guard a project, run there: tenter init && tenter install'
}

# On the last line, so that a download that breaks off runs nothing.
main
