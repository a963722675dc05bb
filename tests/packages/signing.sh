# For the CI steps that pack a release. They source it at the root of the checkout, after `use_cosign`.

# check_signing FOLDER: signs a copy of that release with a throw-away key, and sees each kind of change refused.
check_signing() (
    script=$PWD/packaging/signature.sh
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp --recursive --dereference "$1" "$work/dist"
    cd "$work"

    # With no network, a later cosign that wants one of Sigstore's services fails, and does not reach it.
    offline() {
        as_root unshare --net --setuid "$(id -u)" --setgid "$(id -g)" env -i PATH="$PATH" HOME="$work" COSIGN_PASSWORD= "$@"
    }
    sign() { offline bash "$script" sign dist --key ours.key; }
    verify() { offline bash "$script" verify dist --key "${1:-ours.pub}"; }
    # A second call changes the byte back.
    change_byte() {
        python3 -c 'import sys; f = open(sys.argv[1], "r+b"); b = f.read(1)[0]; f.seek(0); f.write(bytes([b ^ 1]))' "$1"
    }

    offline cosign generate-key-pair --output-key-prefix ours
    offline cosign generate-key-pair --output-key-prefix theirs
    says 1 'the signature does not hold' verify
    sign
    says 0 'Verified OK' verify
    says 1 'invalid signature' verify theirs.pub

    change_byte dist/SHA256SUMS
    says 1 'invalid signature' verify
    change_byte dist/SHA256SUMS
    for file in dist/*-x86_64-unknown-linux-gnu.{tar.gz,cdx.json}; do
        change_byte "$file"
        says 1 "${file#dist/}: FAILED" verify
        says 1 "${file#dist/}: FAILED" sign
        change_byte "$file"
    done

    touch dist/added.whl
    says 1 'does not list added.whl' verify
    says 1 'does not list added.whl' sign
    rm dist/added.whl
    says 0 'Verified OK' verify
    rm dist/install.sh
    says 1 'install.sh: FAILED' verify
)
