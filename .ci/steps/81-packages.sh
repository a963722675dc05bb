# The packages for this machine, as their user meets them. `.ci/release` builds the others, and tries each manager.
use_unpacked mandoc
use_linters
use_powershell
use_cosign
use_python_tools
use_debian curl ruby
use_tenter

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Most of a debug binary is symbols, which would only be compressed three times.
strip -o "$scratch/binary" "$TENTER"
# Not by way of `cargo xtask dist`, since the other lane has Cargo's lock.
TENTER_DOWNLOAD_URL=file://$scratch/dist python3 packaging/pack.py --native "$TENTER" \
    --binary x86_64-unknown-linux-gnu "$scratch/binary" "$scratch/dist"
TENTER_DIST=$scratch/dist pytest --quiet tests/packages/test_bills.py
shellcheck packaging/signature.sh
source tests/packages/signing.sh
check_signing "$scratch/dist"

cd "$scratch/dist"
sha256sum --check --ignore-missing SHA256SUMS
sha256sum --check ./*.sha256
shellcheck install.sh
ruby -wc tenter.rb
has tenter.rb "url \"file://$(echo "$PWD"/*.tar.gz)\"" "sha256 \"$(cut -d ' ' -f 1 ./*.sha256)\""

export HOME=$scratch/home
says 0 'Installed tenter' sh install.sh
cmp "$HOME/.local/bin/tenter" ../binary
python3 -m pip --isolated install --quiet --no-index --root-user-action ignore --target "$scratch/pip" ./*.whl
cmp "$scratch/pip/bin/tenter" ../binary
npm install --global --offline --no-audit --no-update-notifier --prefix "$scratch/npm" ./*.tgz
cmp "$scratch/npm/bin/tenter" ../binary

tar --extract --strip-components 1 --file ./*.tar.gz
./tenter --version
bash -n completions/tenter.bash
for notice in '^wasmtime [0-9]' '^wit-bindgen [0-9]' 'LLVM Exceptions' 'ISC license'; do
    grep --quiet --ignore-case "$notice" licences/crates.txt || { echo "error: no notice has '$notice'" && exit 1; }
done
# The page has no date, so that it depends on the source alone.
complaints=$(mandoc -T lint -W warning tenter.1 2>&1) || true
if grep -v 'missing date' <<<"$complaints"; then exit 1; fi

POWERSHELL_TELEMETRY_OPTOUT=1 "$TENTER_PWSH" -NoProfile -Command '$null = [scriptblock]::Create((Get-Content -Raw install.ps1))'
