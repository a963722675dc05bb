TENTER_INSTALL_FROM=git
source .ci/steps/92-install.sh
