# For a CI step that runs blocks of the manual. Sourced at the root of the checkout, before the step changes Cargo's
# environment.

use_manual_test

# follow_manual STEP: runs the blocks marked `ci=STEP`, with the step's exported variables and its function `tenter`.
follow_manual() (
    declare -F tenter >/dev/null || tenter() { "$TENTER" "$@"; }
    export -f tenter
    test=("$MANUAL_TEST" --exact manual::blocks_do_as_shown)
    # A filter that matches nothing would pass.
    [[ $("${test[@]}" --list) == *"1 test,"* ]]
    MANUAL_STEP=$1 "${test[@]}" --nocapture
)
