#!/usr/bin/env bash
# The paths that have kernels of ours, and the launcher that runs them.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
launched() { same "$(xargs <out)" "$1"; }

ok "$TOOLS/sample_kernels" 3232 1 1 60 2e6 && lacks out FAILED && prints '^tiled 60$' && prints '^thin 60$'

our_paths 32 >db.json
run=(switchpoint run --db db.json -- "$TOOLS/launches")
ok "${run[@]}" out-of-order same-bits uneven-batch small-stack clear-cache
launched 'out-of-order:tiled same-bits:tiled uneven-batch:tiled small-stack:tiled clear-cache:tiled'
# A lack of memory may pass, and a kernel that does not build is given up.
ok "${run[@]}" no-memory deep-product no-build deep-product
launched 'no-memory:XgemmDirectTN deep-product:tiled no-build:XgemmDirectTN deep-product:XgemmDirectTN'
ok switchpoint run --db db.json -- "$TOOLS/caller" -t 4 -r 5 3x300x200 200x3x300c 70x80x90 20x20x30000
same "$(cut -d ' ' -f 2 out | xargs)" 'thin thin tiled tiled'

# Values that tuning never gives a parameter are not run.
jq '.sections[0].switchpoint.variants[2].parameters.ROWS = 5' db.json >odd.json
ok switchpoint run --db odd.json -- "$TOOLS/launches" deep-product && launched deep-product:XgemmDirectTN

# With T = 100, these calls take the indirect path as far as memory is lent.
own_database >low.json
LD_PRELOAD=$TOOLS/liblean.so ok switchpoint run --db low.json -- "$TOOLS/launches" many-queued out-of-order
