# Machines and accounts that only root can set up. Each mount is in a namespace of its own, so this machine is unchanged.
use_tenter
use_recent_git
use_unpacked libnss-systemd
use_unpacked libnss-myhostname

# Not in /tmp, where the guards are lenient and an account with no home keeps its files.
scratch=$(mktemp -d --tmpdir=/var/tmp)
loops=()
trap '((${#loops[@]} == 0)) || kill "${loops[@]}"; as_root rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cp "$TENTER" "$scratch/tenter"
mkdir "$scratch/modules" "$scratch/tmp"
find "$tools"/libnss-{systemd,myhostname}/ -name 'libnss_*.so.2' -exec cp {} "$scratch/modules" \;
printf '%s\n' 'passwd: files systemd' 'hosts: files myhostname' >"$scratch/nsswitch.conf"
chmod 1777 "$scratch/tmp"
stranger=54321
if getent passwd $stranger; then echo "error: uid $stranger has an account here" && exit 1; fi

# become NAME: a new home folder, with an empty cache.
become() {
    home=$scratch/$1
    git init --quiet "$home/project" "${@:2}"
    cd "$home/project"
}

# isolated SETUP COMMAND...: runs the command after that shell text, with only loopback for a network.
isolated() {
    as_root unshare --mount --net env -i PATH="$PATH" HOME="$home" LD_LIBRARY_PATH="$scratch/modules" sh -ec "
        mount --bind '$scratch/nsswitch.conf' /etc/nsswitch.conf
        mount --bind '$scratch/tmp' /tmp
        $1
        exec \"\$@\"" sh "${@:2}"
}

# guards WHAT SETUP [COMMAND...]: with tenter started so, `ls` passes in silence and `cat .env` is denied by its rule.
guards() {
    echo "$1"
    local answer
    answer=$(shell_call ls | isolated "$2" "${@:3}" "$scratch/tenter" hook)
    [[ $answer == "{}" ]] || { echo "error: \`ls\` got $answer" && return 1; }
    shell_call "cat .env" | says 0 '"deny","permissionDecisionReason":"[secrets.env-file]' \
        isolated "$2" "${@:3}" "$scratch/tenter" hook
}

as_stranger=(setpriv --reuid $stranger --regid $stranger --clear-groups)
become stranger
as_root chown -R $stranger "$home"
guards "An unknown uid, in a project" "" "${as_stranger[@]}"
cd "$home"
guards "An unknown uid, started in the home folder" "" "${as_stranger[@]}" env CLAUDE_PROJECT_DIR="$home"
as_root mkdir -p "$home/dotfiles/tenter"
as_root tee "$home/dotfiles/tenter/config.toml" <<<'guests.policy.settings.rules = [{ command = "mine" }]' >/dev/null
shell_call mine | says 0 "[policy.rule-1]" isolated "" "${as_stranger[@]}" \
    env CLAUDE_PROJECT_DIR="$home" XDG_CONFIG_HOME="$home/dotfiles" "$scratch/tenter" hook
# An account with no home folder keeps its files in /tmp. This spares it compiling the guests again.
as_root mkdir -m 700 "$scratch/tmp/tenter-$stranger"
as_root cp -a "$home/.cache" "$scratch/tmp/tenter-$stranger"
as_root chown $stranger "$scratch/tmp/tenter-$stranger"
guards "An unknown uid with no HOME" "" "${as_stranger[@]}" env -u HOME
as_root mkdir "$home/.git"
guards "An unknown uid whose home folder is a git checkout" "" "${as_stranger[@]}"
says 0 "has no home folder outside the project" isolated "" "${as_stranger[@]}" "$scratch/tenter" hook session-start </dev/null

become root
as_root cp -a "$scratch/stranger/.cache" "$home"
as_root chmod -R a+rwX "$home/.cache"
guards "Code that another account has compiled" ""
[[ $(as_root find "$home/.cache" -name '*.cwasm' -user 0 | wc -l) == 4 ]] || { echo "error: it was used" && exit 1; }

as_root chmod 700 "$home/.cache/tenter"
compiled() { as_root find "$home/.cache" -name '*.cwasm' -printf '%p %T@\n'; }
before=$(compiled)
guards "A cache on a noexec mount" "mount --bind -o noexec '$home/.cache' '$home/.cache'"
[[ $(compiled) == "$before" ]] || { echo "error: the guests were compiled again" && exit 1; }

echo "A system without /proc"
says 0 "src" isolated "mount -t tmpfs none /proc" "$scratch/tenter" run freeze src
shell_call "touch a" | says 0 "[freeze." isolated "" "$scratch/tenter" hook

echo "A HOME that is the project, and not the account's home folder"
as_root mkdir -p "$scratch/account" "$scratch/other-home"
echo "root:x:0:0::$scratch/account:/bin/sh" >"$scratch/passwd"
says 0 "HOME is the project" isolated "mount --bind '$scratch/passwd' /etc/passwd" \
    env HOME="$scratch/other-home" CLAUDE_PROJECT_DIR="$scratch/other-home" "$scratch/tenter" hook session-start </dev/null

echo "A host name that only a name-service module knows"
says 2 "cannot fetch" isolated "" "$scratch/tenter" add https://nothing.localhost:9/guest.wasm

echo "A repository that keeps its refs in tables"
warm=$home/.cache
become reftable --ref-format=reftable --initial-branch=main
as_root chown -R 0 "$home"
as_root mkdir .tenter
as_root tee .tenter/config.toml <<<'guests.policy.settings.rules = [{ command = "git commit", branch = "main" }]' >/dev/null
says 1 "policy.rule-1" isolated "" env XDG_CACHE_HOME="$warm" "$scratch/tenter" check "git commit"

become limited
guards "A limit of 1 GB on address space, and an empty cache" "ulimit -v 1000000"

become busy
for _ in {1..8}; do
    timeout 120 sh -c 'while :; do :; done' &
    loops+=($!)
done
guards "Eight busy loops, and an empty cache" ""
