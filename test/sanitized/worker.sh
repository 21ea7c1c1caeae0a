#!/usr/bin/env bash
# The worker and the store under ASan and UBSan. The worker is killed, so its leaks are not seen.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/sanitized.sh
. "$ROOT/test/support/sanitized.sh"
tune=(switchpoint tune --from 32 --to 128 --step 32 --effort exhaustive --runs 1 --json)

ok "${tune[@]}"
json '.saved and (.results[0] | .complete and .confirmed and .failures == 0)'
sizes=$(jq -c '.results[0].sizes' out)
ok "${tune[@]}" && warns 'reusing'
same "$(jq -c '.results[0].sizes' out)" "$sizes"

ok faulty 'crash indirect 64 64' "${tune[@]}" --fresh --no-save
json '.results[0] | (.sizes[1].indirect_failed | test("signal 11")) and .sizes[2].indirect_ms > 0'

ok switchpoint validate --case m=9,n=5,k=3,pad=3,guard=yes
