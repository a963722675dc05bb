# The archive that the release workflow publishes, as its user meets it.
use_unpacked mandoc
use_tenter

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 .ci/archive.py "$TENTER" "$scratch"
cd "$scratch"
sha256sum --check ./*.sha256
tar --extract --strip-components 1 --file ./*.tar.gz

./tenter --version
bash -n completions/tenter.bash
for notice in '^wasmtime [0-9]' '^wit-bindgen [0-9]' 'LLVM Exceptions' 'ISC license'; do
    grep --quiet --ignore-case "$notice" licences/crates.txt || { echo "error: no notice has '$notice'" && exit 1; }
done
# The page has no date, so that it depends on the source alone.
complaints=$(mandoc -T lint -W warning tenter.1 2>&1) || true
if grep -v 'missing date' <<<"$complaints"; then exit 1; fi
