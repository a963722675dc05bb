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
probe ts guest.ts:LINE:

cd "$scratch/js-guard"
echo 'export const manifest = { wants: ["redact"] }; export const outputFilter = () => "hidden";' >guest.js
tenter build
tenter test "$filter_cases"
