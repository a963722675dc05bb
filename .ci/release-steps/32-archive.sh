source .ci/steps/81-archive.sh
