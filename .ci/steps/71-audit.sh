# The log's two ways out: the real rsyslog on a socket of its own, and OpenTelemetry's own definitions of the export.
use_rsyslog
use_otlp
use_tenter

check=$PWD/tests/audit/sinks.py
scratch=$(mktemp -d)
daemon=
trap '[[ -z $daemon ]] || kill -KILL "$daemon"; rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME
export HOME=$scratch/home
log=$HOME/.local/state/tenter/log

# wait_until COMMAND...
wait_until() {
    for _ in {1..300}; do
        if "$@"; then return; fi
        sleep 0.1
    done
    echo "error: \`$*\` never held" && cat "$scratch/rsyslog.out" && return 1
}
has_all_lines() {
    [[ -f $scratch/received && $(wc -l <"$scratch/received") == "$(wc -l <"$log/audit.jsonl")" ]]
}
call() {
    shell_call "$1" | timeout 60 "$TENTER" hook
}

# Apart from the socket and the file, these are rsyslog's defaults, its message size among them.
cat >"$scratch/rsyslog.conf" <<CONF
module(load="imuxsock" SysSock.Use="off")
input(type="imuxsock" Socket="$scratch/socket")
template(name="plain" type="string" string="%syslogfacility-text%.%syslogseverity-text% %programname%%msg%\n")
if \$programname == "tenter" then action(type="omfile" file="$scratch/received" template="plain")
CONF
modules=("$tools"/rsyslog/usr/lib/*/rsyslog)
"$tools/rsyslog/usr/sbin/rsyslogd" -n -f "$scratch/rsyslog.conf" -i NONE -M "${modules[0]}" &>"$scratch/rsyslog.out" &
daemon=$!
wait_until test -S "$scratch/socket"

mkdir -p "$HOME/.config/tenter"
printf '[audit]\nsyslog = true\nsyslog-socket = "%s"\n' "$scratch/socket" >"$HOME/.config/tenter/config.toml"
git init --quiet "$HOME/project"
cd "$HOME/project"
# It compiles the guests, for which a hook would not wait.
"$TENTER" check 'git push --force; cat .env' >/dev/null || true

says 0 '{' "$TENTER" hook <<<'{"hook_event_name":"SessionStart","session_id":"s","source":"startup"}'
says 0 '"ask"' call 'git push --force origin main'
shell_call 'git push --force origin main' | sed 's/PreToolUse/PostToolUse/' | "$TENTER" hook >/dev/null
says 0 '"deny"' call 'cat .env # é\n<0>forged: \u001b[2J \u009b \u0000'
says 0 '"deny"' call "cat .env # $(printf 'é word %.0s' {1..2000})"
says 0 Paused "$TENTER" pause 1m freeze
wait_until has_all_lines

"$TENTER" log --format otlp >"$scratch/export"
"$tools/otlp/bin/python" "$check" "$log/audit.jsonl" "$scratch/received" "$scratch/export"

# A daemon that reads nothing, and then one that is gone, hold no call up.
kill -STOP "$daemon"
python3 - "$scratch/socket" <<'PYTHON'
import contextlib, socket, sys
for _ in range(100):
    sender = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    with contextlib.suppress(BlockingIOError):
        while sender.sendto(b"filler", socket.MSG_DONTWAIT, sys.argv[1]):
            pass
PYTHON
says 0 '"deny"' call 'cat .env'
has "$log/syslog-lost" 'temporarily unavailable'
kill -KILL "$daemon"
wait "$daemon" 2>/dev/null || true
daemon=
says 0 '"deny"' call 'cat .env'
has "$log/syslog-lost" refused

says 0 'The chain is intact: 8 lines' "$TENTER" log --verify
sed -i '2s/"ask"/"ash"/' "$log/audit.jsonl"
says 1 'audit.jsonl:2: this line was changed' "$TENTER" log --verify
