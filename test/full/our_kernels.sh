#!/usr/bin/env bash
# Our own kernels in every precision of the device, on seeded samples of their parameters. SEED chooses others.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint devices --json
for precision in $(jq -r '.devices[0].thresholds | to_entries[] | select(.value).key' out); do
    ok "$TOOLS/sample_kernels" "$precision" "${SEED:-$precision}" 4 80 1e7 && lacks out -E -e FAILED -e '(tiled|thin|halving) 0$'
done
