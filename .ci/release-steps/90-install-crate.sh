TENTER_INSTALL_FROM=crate
source .ci/steps/92-install.sh
