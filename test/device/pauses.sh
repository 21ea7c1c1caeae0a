#!/usr/bin/env bash
# A sample that a stop touched is taken again.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
tune=(switchpoint tune --from 288 --to 289 --effort exhaustive --runs 1 --no-save --fresh --json)

# A sample of each path is two calls.
for ms in 150 1000; do
    rm -f calls
    FAULT_LOG=calls FAULT_STOP="2 $ms" ok faulty 'stop any 288 288' "${tune[@]}"
    json '.results[0].sizes[0] | .indirect_samples == 1 and .direct_samples == 1'
    (($(grep -c 288 calls) >= 6)) || fail "the sample was not taken again"
done
