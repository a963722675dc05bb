# Three accounts under one managed policy, with a real registry and the real cosign. The step starts itself again in
# namespaces of its own, with a copy of /etc and only loopback for a network, so this machine is unchanged.
if [[ -z ${FLEET_SCRATCH:-} ]]; then
    use_unpacked docker-registry
    use_cosign
    use_debian iproute2
    use_tenter
    use_manual_test
    # Not in /tmp, where the guards are lenient.
    scratch=$(mktemp -d --tmpdir=/var/tmp)
    trap 'as_root rm -rf "$scratch"' EXIT
    chmod 755 "$scratch"
    as_root unshare --mount --net env -i PATH="$PATH:/usr/sbin" FLEET_SCRATCH="$scratch" TENTER="$TENTER" \
        MANUAL_TEST="$MANUAL_TEST" bash -euo pipefail -c 'source .ci/tools.sh; source .ci/steps/72-fleet.sh'
    exit
fi

source tests/manual/steps.sh
scratch=$FLEET_SCRATCH
cp -a /etc "$scratch/etc"
mount --bind "$scratch/etc" /etc
mount -t tmpfs -o mode=755 none /var/lib
ip link set lo up
cp "$TENTER" "$scratch/tenter"
cp tests/guests/built/guard-puppet.wasm "$scratch/puppet.wasm"
export HOME=$scratch/root REGISTRY=127.0.0.1:5000 COSIGN_PASSWORD=
git init --quiet "$HOME/project"
cd "$HOME/project"

printf '%s\n' 'version: 0.1' "http: {addr: '$REGISTRY'}" "storage: {filesystem: {rootdirectory: '$scratch/data'}}" \
    >"$scratch/registry.yml"
docker-registry serve "$scratch/registry.yml" &>"$scratch/registry.log" &
registry=$!
trap 'kill "$registry"' EXIT
timeout 30 sh -c "until grep -qs 'listening on' '$scratch/registry.log'; do sleep 0.1; done"

sudo() { "$@"; }
export -f sudo
follow_manual fleet
rm -r /etc/tenter /var/lib/tenter

accounts=(tenter-one tenter-two tenter-three)
for account in "${accounts[@]}"; do
    useradd --no-log-init --create-home --home-dir "$scratch/$account" "$account"
done

# as ACCOUNT COMMAND...
as() (
    cd "$scratch/$1/project" 2>/dev/null || cd "$scratch/$1"
    setpriv --reuid "$1" --regid "$1" --clear-groups env -i PATH="$scratch:$PATH" HOME="$scratch/$1" "${@:2}"
)

# answer ACCOUNT COMMAND: what that account's hook says to the call.
answer() { (cd "$scratch/$1/project" && shell_call "$2") | as "$1" tenter hook; }

# everyone COMMAND TEXT
everyone() {
    for account in "${accounts[@]}"; do says 0 "$2" answer "$account" "$1"; done
}

for account in "${accounts[@]}"; do as "$account" git init --quiet project; done
cosign generate-key-pair &>/dev/null
cosign generate-key-pair --output-key-prefix other &>/dev/null
install -D -m 644 cosign.pub /etc/tenter/cosign.pub
# sign KEY SUBCOMMAND ARGUMENT...
sign() { says 0 "" cosign "$2" --key "$1.key" --use-signing-config=false --tlog-upload=false "${@:3}"; }

# build NAME: a guest with a digest of its own, by way of a custom section.
build() { { cat "$scratch/puppet.wasm" && printf '\0\x11\x10%16s' "$1"; } >"$1.wasm"; }

# publish NAME [KEY]: a policy whose guest denies `launch` with that name. The key, if any, signs the guest.
publish() {
    build "$1"
    if (($# > 1)); then sign "$2" sign-blob --bundle "$1.wasm.sigstore.json" "$1.wasm"; fi
    printf '%s\n' "[guests.launch]" "source = '$1.wasm'" "sha256 = '$(sha256sum <"$1.wasm" | cut -d' ' -f1)'" \
        "settings.guard = { when = 'launch', say = [{ message = '$1' }] }" >corp.toml
    sign cosign sign-blob --bundle corp.toml.sigstore.json corp.toml
    says 0 Pushed "$TENTER" push corp.toml "oci://$REGISTRY/corp/policy:stable"
}

# What device management would put on each machine.
distribute() {
    cat >/etc/tenter/config.toml <<END
ceiling.forbid = ["approve", "rewrite", "actions", "pause"]
ceiling.sources = ["oci://$REGISTRY/corp/*"]
ceiling.signers = ["cosign.pub"]
includes.corp = { source = "oci://$REGISTRY/corp/policy:stable", sha256 = "$(sha256sum <corp.toml | cut -d' ' -f1)" }
END
}

echo "A first policy, fetched once under a strict umask"
publish first cosign
distribute
(umask 077 && says 0 "The store /var/lib/tenter" "$TENTER" fetch)
everyone launch "[launch.puppet] first"
everyone ls "{}"
[[ -z $(find "$scratch"/tenter-* -name '*wasm') ]] || { echo "error: an account has compiled a guest" && exit 1; }
[[ -z $(as tenter-one find /var/lib/tenter -writable) ]] || { echo "error: an account can write the store" && exit 1; }

echo "An update"
publish second cosign
distribute
everyone launch "[launch.puppet] first"
says 0 "launch: fetched" "$TENTER" fetch
everyone launch "[launch.puppet] second"
everyone ls "{}"

echo "Broken updates"
still_second() {
    everyone launch "[launch.puppet] second"
    everyone ls '{"systemMessage":"[tenter] The managed configuration is broken'
    says 1 '"state": "last-good"' as tenter-two tenter doctor --json
}
echo 'mdoe = "observe"' >>/etc/tenter/config.toml
still_second
distribute
chmod 600 /etc/tenter/config.toml
still_second
chmod 644 /etc/tenter/config.toml

echo "An unsigned guest, one that another key has signed, and one that was altered after signing"
publish unsigned
distribute
says 1 "it is not signed" "$TENTER" fetch
still_second
publish foreign other
distribute
says 1 "its signature does not verify" "$TENTER" fetch
still_second
cp second.wasm.sigstore.json altered.wasm.sigstore.json
publish altered
distribute
says 1 "its signature does not verify" "$TENTER" fetch
still_second
publish third cosign
distribute
says 0 "launch: fetched" "$TENTER" fetch

echo "Every form of cosign's signature"
for form in blob old-blob old-bundle image old-image; do
    build "$form"
    address=$REGISTRY/corp/$form:1
    pushed=$("$TENTER" push "$form.wasm" "oci://$address")
    says 2 "it is not signed" as tenter-three tenter add "oci://$address"
    case $form in
    blob) sign cosign sign-blob --bundle "$form.wasm.sigstore.json" "$form.wasm" ;;
    old-blob) sign cosign sign-blob --new-bundle-format=false --output-signature "$form.wasm.sig" "$form.wasm" ;;
    old-bundle) sign cosign sign-blob --new-bundle-format=false --bundle "$form.wasm.bundle" "$form.wasm" ;;
    image) sign cosign sign "${pushed##*oci://}" ;;
    old-image) sign cosign sign --new-bundle-format=false "${pushed##*oci://}" ;;
    esac
    if [[ $form != *image ]]; then says 0 "with its signature" "$TENTER" push "$form.wasm" "oci://$address"; fi
    says 0 "signature is verified" as tenter-three tenter add "oci://$address"
done

echo "A trusted clone"
as tenter-one mkdir .tenter
as tenter-one cp "$scratch/puppet.wasm" .tenter/own.wasm
as tenter-one tee .tenter/config.toml >/dev/null <<END
[guests.auto-approve]
[guests.own]
source = "own.wasm"
settings.guard.say = [{ message = "from the clone" }]
[guests.signed]
source = "oci://$REGISTRY/corp/blob:1"
sha256 = "$(sha256sum <blob.wasm | cut -d' ' -f1)"
grant = { approve = true, rewrite = true }
settings.guard.say = [{ kind = "allow" }, { kind = "rewrite", command = "pwd" }]
[guests.launch]
source = "std:policy"
enabled = false
[actions.own]
when.events = ["pre-tool"]
run = ["touch", "ran"]
END
says 0 "signed: fetched" as tenter-one tenter fetch
says 0 Trusted as tenter-one tenter trust --yes
says 2 "forbids pausing" as tenter-one tenter pause
[[ $(answer tenter-one ls) == "{}" ]]
everyone launch "[launch.puppet] third"
[[ ! -e $scratch/tenter-one/project/ran ]]

echo "Deleting the managed file lifts the ceiling, so it was the ceiling that held"
rm /etc/tenter/config.toml
says 0 "Nothing to fetch" "$TENTER" fetch
says 0 "from the clone" answer tenter-one ls
echo broken >/etc/tenter/config.toml
everyone ls '"deny"'
