#!/usr/bin/env bash
# The whole job on a device that calls itself a GPU, so that the forms for GPUs are tuned, stored, shipped and run.
# Their times are those of this machine's driver, and say nothing of a GPU.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export LD_PRELOAD=$TOOLS/libfaults.so FAULT_GPU=1
ok switchpoint tune --routine gemm,trsm --precision 32 --to 448 --json && json '.saved and all(.results[]; .failures == 0)'
same "$(sqlite3 data/switchpoint/samples.sqlite "SELECT DISTINCT path, outcome FROM samples WHERE settings LIKE '%GROUP_M%' ORDER BY path" | xargs)" \
    'halving|ok thin|ok tiled|ok'
same "$(sqlite3 data/switchpoint/samples.sqlite "SELECT count(*) FROM samples WHERE settings LIKE '%LANES%'")" 0
jq -e '[.. | .models? // empty | .[]] | length > 0 and all(.cores > 0 and (.weights | length) == 19)' data/switchpoint/database.json >out

# Under this made-up result those forms take every call, by `run` and by the header.
our_paths 32 | jq '.sections[0].switchpoint.variants |= map(select(.path != "sum") | .parameters = ({
    tiled: {GROUP_M: 4, GROUP_N: 4, WORK_M: 4, WORK_N: 8, STEP: 8, TASKS: 8}, thin: {GROUP_M: 2, GROUP_N: 32, WORK_M: 4, TASKS: 8},
    halving: {GROUP_M: 8, GROUP_N: 8, ORDER: 32}}[.path] // .parameters))' >db.json
ok switchpoint run --db db.json -- "$TOOLS/launches" out-of-order same-bits uneven-batch later-context
same "$(xargs <out)" 'out-of-order:tiled same-bits:tiled uneven-batch:tiled later-context:tiled'
ok switchpoint run --db db.json -- "$TOOLS/launches" ill-conditioned
awk -F : '{ exit !($2 < 1) }' out || fail 'a solve is less exact than substitution'
ok switchpoint db header --db db.json --out switchpoint_db.h
cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER -I. -rdynamic -include switchpoint_db.h -o shipped \
    "$ROOT"/{test/programs/caller.c,bench/apply.c} -lclblast -lOpenCL
ok ./shipped 3x300x200 70x80x90 20x20x30000 && same "$(cut -d ' ' -f 2 out | xargs)" 'thin tiled tiled'
