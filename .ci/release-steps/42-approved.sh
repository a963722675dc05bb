# The same as the step `approved` of .ci/run, for ten times as many commands.
export TENTER_TEST_COMMANDS=20000
source .ci/steps/36-approved.sh
