# `gates` and `tasks` in a repository of a million files.
use_tenter
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME
export HOME=$scratch/home
git init --quiet "$HOME/project"
cd "$HOME/project"

for folder in src/{0..99}/{0..99}; do
    mkdir -p "$folder"
    touch "$folder"/{0..99}.rs
done
git add .
git -c user.name=ci -c user.email=ci@example.com commit --quiet --message start
[[ $(git ls-files | wc -l) == 1000000 ]]

# event NAME [FIELDS]: tenter's answer to that event of Claude Code's.
event() {
    printf '{"hook_event_name":"%s","session_id":"s","cwd":"%s"%s}' "$1" "$PWD" "${2:+,$2}" | "$TENTER" hook
}
is_silent() { [[ $("$@") == "{}" ]] || { echo "error: \`$*\` was not silent" && return 1; }; }

"$TENTER" add gates --set always=true --set "phases=[{name='work',checks=[{id='tests',command='cargo test'}]}]"
event UserPromptSubmit '"prompt":"Work."'
echo edit >src/50/50/50.rs
says 0 "has not been seen to succeed" event Stop
event PostToolUse '"tool_name":"Bash","tool_input":{"command":"cargo test"},"tool_response":{}'
is_silent event Stop
# For the reader of the log only: no check depends on a time.
TIMEFORMAT='git status: %R s' && time git status --short >/dev/null
TIMEFORMAT='a stop under gates: %R s' && time event Stop
echo again >src/99/99/99.rs
says 0 "files have changed since" event Stop
"$TENTER" remove gates

"$TENTER" add tasks
verifier='"agent_id":"v","agent_type":"completion-verifier"'
verify() {
    event SubagentStart "$verifier"
    event SubagentStop "$verifier"',"last_assistant_message":"VERDICT 1: PASS"'
}
event TaskCreated '"task_id":"1","task_subject":"Work"'
echo '{"acceptance": ["It works"]}' >.tenter/tasks/s/1.json
verify
echo more >src/0/0/0.rs
says 0 "its files changed since" event TaskCompleted '"task_id":"1"'
verify
is_silent event TaskCompleted '"task_id":"1"'
