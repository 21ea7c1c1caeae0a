#!/usr/bin/env bash
# The paths that have kernels of ours, and the launcher that runs them.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
launched() { same "$(xargs <out)" "$1"; }

ok "$TOOLS/sample_kernels" cpu 32 1 1 150 2e6 && launched 'tiled 150 thin 150 halving 150 sum 150'
ok "$TOOLS/sample_kernels" gpu 32 2 2 50 2e6 && launched 'tiled 100 thin 100 halving 100'

our_paths 32 >db.json
run=(switchpoint run --db db.json -- "$TOOLS/launches")
ok "${run[@]}" out-of-order same-bits uneven-batch small-stack later-context clear-cache
launched 'out-of-order:tiled same-bits:tiled uneven-batch:tiled small-stack:tiled later-context:tiled clear-cache:tiled'
# A lack of memory may pass, and a kernel that does not build is given up.
ok "${run[@]}" no-memory deep-product no-build deep-product
launched 'no-memory:XgemmDirectTN deep-product:tiled no-build:XgemmDirectTN deep-product:XgemmDirectTN'
ok switchpoint run --db db.json -- "$TOOLS/caller" -t 4 -r 5 3x300x200 200x3x300c 70x80x90 20x20x30000
same "$(cut -d ' ' -f 2 out | xargs)" 'thin thin tiled tiled'

# A solve is as exact as substitution can be, and at least as exact as on stock CLBlast.
ok "${run[@]}" solve-cut-short && ok "${run[@]}" ill-conditioned
ours=$(cut -d : -f 2 out)
LD_PRELOAD=$TOOLS/libno_binaries.so ok "$TOOLS/launches" ill-conditioned
awk -F : -v ours="$ours" '{ exit !(ours < 1 && ours <= $2) }' out || fail "a residual of $ours millionths"

ok switchpoint which --db db.json --routine syrk 300x300x20 && prints 'now: +stock' && prints 'under run: +tiled'
ok switchpoint which --db db.json --routine trsv 300 && prints 'under run: +halving'
refuses 'ger has one path only' switchpoint which --db db.json --routine ger 300
ok switchpoint validate --db db.json --case routine=dot,n=70000 --json && json '[.. | .path? // empty] | index("sum") != null'

# Values that tuning never gives a parameter are not run.
jq '.sections[0].switchpoint.variants[2].parameters.ROWS = 5' db.json >odd.json
ok switchpoint run --db odd.json -- "$TOOLS/launches" deep-product && launched deep-product:XgemmDirectTN
jq 'del(.sections[0].switchpoint.variants[2].parameters.ROWS)' db.json >odd.json
ok switchpoint run --db odd.json -- "$TOOLS/launches" deep-product && launched deep-product:XgemmDirectTN

# With T = 100, these calls take the indirect path as far as memory is lent.
own_database >low.json
LD_PRELOAD=$TOOLS/libno_binaries.so ok switchpoint run --db low.json -- "$TOOLS/launches" many-queued out-of-order
