#!/usr/bin/env bash
# Signs a release's SHA256SUMS with cosign, or verifies it. Either way, that file must cover all others in the folder.
set -euo pipefail

usage='usage: signature.sh sign FOLDER --keyless          as the GitHub workflow that runs this, in the public log
       signature.sh verify FOLDER --identity URL   which names that workflow and its tag
       signature.sh sign FOLDER --key PRIVATE      offline, and in no log
       signature.sh verify FOLDER --key PUBLIC     offline'

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

check_files() (
    cd "$folder"
    sha256sum --check --strict --quiet SHA256SUMS || fail 'the files do not match SHA256SUMS'
    shopt -s dotglob
    listed=$(cut -c 67- SHA256SUMS)
    for file in *; do
        [[ $file == SHA256SUMS || $file == "${bundle##*/}" ]] && continue
        grep --quiet --line-regexp --fixed-strings -- "$file" <<<"$listed" || fail "SHA256SUMS does not list $file"
    done
)

sign() {
    check_files
    cosign sign-blob --yes --bundle "$bundle" "$@" "$folder/SHA256SUMS"
}

verify() {
    cosign verify-blob --bundle "$bundle" "$@" "$folder/SHA256SUMS" || fail 'the signature does not hold for SHA256SUMS'
    check_files
}

# These two files name no service. Without them, cosign would fetch the ones that name Sigstore's.
write_offline_settings() {
    settings=$(mktemp -d)
    trap 'rm -rf "$settings"' EXIT
    cosign signing-config create --out "$settings/services.json"
    cosign trusted-root create --out "$settings/root.json"
}

folder=${2:-}
bundle=$folder/SHA256SUMS.sigstore.json
case "$# ${1:-} ${3:-}" in
'3 sign --keyless')
    sign --oidc-provider github-actions
    ;;
'4 verify --identity')
    verify --certificate-identity "$4" --certificate-oidc-issuer https://token.actions.githubusercontent.com
    ;;
'4 sign --key')
    write_offline_settings
    sign --key "$4" --signing-config "$settings/services.json" --trusted-root "$settings/root.json"
    ;;
'4 verify --key')
    write_offline_settings
    verify --key "$4" --trusted-root "$settings/root.json" --insecure-ignore-tlog
    ;;
*)
    echo "$usage" >&2
    exit 2
    ;;
esac
