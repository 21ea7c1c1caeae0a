#!/usr/bin/env bash
# A few random programs of the commonest routines, which test/full/differential.sh has thousands of.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"

tuned_database 32 >db.json
build_with_header -O1
LARGEST_BUFFER=2000000 compare_routes "$TOOLS/random_programs" -k 5 "$(stock_t 32)" 1 40

# No tuning gives llvmpipe our kernels, since it cuts their loops short.
[[ $(switchpoint devices --json | jq -r '.devices[0].name') != *llvmpipe* ]] || exit 0
our_paths 32 >db.json
build_with_header -O1
compare_routes "$TOOLS/random_programs" -k 5 "$(stock_t 32)" 1 40
