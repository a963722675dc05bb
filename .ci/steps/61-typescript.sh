# `tenter build` installs the pinned toolchain, and type-checks TypeScript together with the helper.
use_biome
sources '*.ts' '*.js' | xargs -0 biome ci --error-on-warnings

source tests/manual/steps.sh
source tests/languages/interpreted/steps.sh
walk_through ts
walk_through js
for role in guard validator injector; do (cd "$scratch/js-$role" && node node_modules/typescript/bin/tsc); done
export scratch
follow_manual typescript
mkdir -p "$scratch/probing/probe"
share_packages "$scratch/ts-guard" "$scratch/probing/probe"
probe ts '(guest.ts:LINE)'

# A project of the first release has its own package.json and tsconfig.json, and none of today's bundler in them.
cd "$scratch/js-guard"
for file in package.json tsconfig.json; do cp "$checkout/tests/languages/released/$file.txt" "$file"; done
rm -r node_modules/esbuild
npm pkg set dependencies.semver=7.8.6
cp package.json "$scratch/package.json"
fails_with() {
    echo "$2; export function guard() {}" >guest.js
    says 2 "$1" tenter build
}
fails_with '"node:fs" is a part of Node' 'import "node:fs"'
fails_with 'The package "left-pad" is not installed' 'import "left-pad"'
fails_with '(guest.js:2)' $'\nthrow new Error("at the top")'
cmp package.json "$scratch/package.json"
node node_modules/typescript/bin/tsc

cp "$checkout/tests/languages/interpreted/web.js" guest.js
tenter build
tenter test "$filter_cases"
tenter test "$checkout/tests/languages/interpreted/web.toml"
echo 'case = [{ name = "a stack", read = "a", output = "crash", expect = "pass" }]' >cases.toml
says 1 node_modules/semver/classes/semver.js: tenter test
