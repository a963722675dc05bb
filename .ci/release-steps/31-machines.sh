source .ci/steps/90-machines.sh
