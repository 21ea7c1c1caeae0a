#!/usr/bin/env bash
# Devices on which stock CLBlast fails. These are PoCL under its own limits.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint devices --json
jq -e '.devices[0].platform_name | test("Portable")' out >/dev/null || exit 77

small() { POCL_MAX_WORK_GROUP_SIZE=32 "$@"; }
exits 1 small "$TOOLS/caller" 5x700x900
ok small switchpoint tune --budget 3 -- "$TOOLS/caller" 5x700x900
warns '1 of the calls failed. gemm 32 5x700x900 gave error' && prints 'better parameters for XgemmDirect'
prints 'Verified on [0-9]+ calls of gemm, among them' && prints '2 more failed' && prints 'work with the profile' && prints '^Next: '
ok small switchpoint run -- "$TOOLS/caller" 5x700x900 && quiet

export CLBLAST_BUILD_OPTIONS=-D__kernel=broken
for command in tune validate; do
    exits 1 switchpoint $command && warns 'cannot build even a kernel of one line' && warns "error.*'broken'"
    lacks err -e --fresh
done
unset CLBLAST_BUILD_OPTIONS

POCL_MEMORY_LIMIT=1 ok switchpoint tune --shape 1900000x8x8 --effort quick --json
json '.saved and .results[0].failures == 0 and .results[0].shapes[0].faster == "direct"'
warns 'indirect path: not timed: its padded copies do not fit'
