#!/usr/bin/env bash
# Both forms of our own kernels in every precision of the device, on seeded samples of their parameters. SEED chooses others.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint devices --json
for precision in $(jq -r '.devices[0].thresholds | to_entries[] | select(.value).key' out); do
    for form in ${FORMS:-cpu gpu}; do
        ok "$TOOLS/sample_kernels" "$form" "$precision" "${SEED:-$precision}" 4 60 1e7
        prints '^halving' && lacks out -E -e FAILED -e '(tiled|thin|halving) 0$'
    done
done
