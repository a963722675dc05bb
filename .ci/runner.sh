# What `run` and `release` share. A step is a file NN-NAME.sh in the folder `$steps`. It runs at the root of the checkout,
# with the functions of tools.sh, and stops at its first failing command. The steps after it still run.

cd "$(dirname "${BASH_SOURCE[0]}")/.."
source .ci/tools.sh
records=$(mktemp -d)
export TENTER_CI_RECORDS=$records
trap 'rm -rf "$records"' EXIT

name_of() {
    local file=${1##*/}
    file=${file#*-}
    echo "${file%.sh}"
}

# run_step FILE: does nothing if another lane has taken that step.
run_step() {
    local record=$records/${1##*/} started=$SECONDS status=0 result
    mkdir "$record" 2>/dev/null || return 0
    echo "=== $(name_of "$1")"
    bash -euo pipefail -c 'source .ci/tools.sh; source "$0"' "$1" || status=$?
    case $status in
    0) result=passed ;;
    "$could_not_run") result='NOT RUN' ;;
    *) result=FAILED ;;
    esac
    printf '%-17s %-7s %5d s\n' "$(name_of "$1")" "$result" $((SECONDS - started)) | tee "$record/result"
}

# lane FILE...: runs steps beside another lane. Each one's output is printed when it ends, so that it stays together.
lane() {
    local file output=$records/lane-$BASHPID
    for file in "$@"; do
        run_step "$file" &>"$output"
        flock "$records" cat "$output"
    done
}

run_named() {
    local name file files=()
    for name in "$@"; do
        file=$(echo "$steps"/[0-9][0-9]-"$name".sh)
        if [[ ! -f $file ]]; then
            echo "error: there is no step '$name'. The steps are:" >&2
            for file in "$steps"/*.sh; do name_of "$file" >&2; done
            exit 2
        fi
        files+=("$file")
    done
    for file in "${files[@]}"; do run_step "$file"; done
}

# Prints each step's result and time, and fails if a step has failed or was broken off.
finish() {
    local record status=0
    echo "=== summary"
    for record in "$records"/*.sh; do
        cat "$record/result" && ! grep -q FAILED "$record/result" || status=1
    done
    printf '%-25s %5d s\n' total "$SECONDS"
    exit "$status"
}
