# Distribution through a real registry on loopback, first open and then with a password. Each person has a new HOME.
use_unpacked docker-registry
use_tenter
source tests/manual/steps.sh

guest=$PWD/tests/guests/built/guard-puppet.wasm
pin=$(sha256sum <"$guest" | cut -d' ' -f1)
scratch=$(mktemp -d)
registry=
trap '[[ -z $registry ]] || kill "$registry"; rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME DOCKER_CONFIG

become() {
    export HOME=$scratch/$1
    git init --quiet "$HOME/project"
    cd "$HOME/project"
}

# start_registry [YAML]: sets `host`.
start_registry() {
    printf '%s\n' 'version: 0.1' 'http: {addr: "127.0.0.1:0"}' \
        "storage: {filesystem: {rootdirectory: '$scratch/data'}}" "$@" >"$scratch/registry.yml"
    : >"$scratch/registry.log"
    docker-registry serve "$scratch/registry.yml" &>>"$scratch/registry.log" &
    registry=$!
    for _ in {1..300}; do
        host=$(sed -n 's/.*listening on \(127.0.0.1:[0-9]*\).*/\1/p' "$scratch/registry.log")
        [[ -z $host ]] || return 0
        sleep 0.1
    done
    cat "$scratch/registry.log" && return 1
}

stop_registry() {
    kill "$registry"
    wait "$registry" || true
    registry=
}

start_registry
become reader
export REGISTRY=$host
follow_manual registry

become author
pushed=$("$TENTER" push "$guest" "oci://$host/team/far:1.0")
echo "$pushed"

become user
says 0 "$pin" "$TENTER" add "${pushed##* }"
says 0 "$pin" "$TENTER" add "oci://$host/team/far:1.0" --set 'guard={when="launch",say=[{message="from afar"}]}'

become colleague
cp -r "$scratch/user/project/.tenter" .
says 1 'run `tenter fetch`' "$TENTER" check ls
says 0 "far: fetched" "$TENTER" fetch
stop_registry

for person in user colleague; do
    become "$person"
    says 0 "already have" "$TENTER" fetch
    says 0 pass "$TENTER" check ls
    says 0 "from afar" "$TENTER" hook pre-tool <<<'{"command":"launch"}'
done
printf X | dd of="$HOME/.cache/tenter/guests/$pin.wasm" bs=1 seek=1 conv=notrunc status=none
says 1 "does not match its pin" "$TENTER" check ls
says 1 "cannot fetch" "$TENTER" fetch

# The password is hunter2.
echo 'ann:$2b$04$abcdefghijklmnopqrstuuV3duMsC0HpUex6N9qapiuOHHWkwRXVm' >"$scratch/htpasswd"
start_registry "auth: {htpasswd: {realm: test, path: '$scratch/htpasswd'}}"
become member
says 2 "docker login $host" "$TENTER" push "$guest" "oci://$host/team/private:1.0"
says 2 "docker login $host" "$TENTER" add "oci://$host/team/far:1.0"
mkdir "$HOME/.docker"
echo "{\"auths\": {\"$host\": {\"auth\": \"$(printf ann:hunter2 | base64)\"}}}" >"$HOME/.docker/config.json"
says 0 "$pin" "$TENTER" push "$guest" "oci://$host/team/private:1.0"
says 0 "$pin" "$TENTER" add "oci://$host/team/private:1.0"
stop_registry
