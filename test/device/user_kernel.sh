#!/usr/bin/env bash
# A user's own kernel takes the calls that it fits, by each route, and only for a user who has tuned with it.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
paths() { same "$(cut -d ' ' -f 2 out | xargs)" "$1"; }
cp "$ROOT"/examples/tiled/*.cl .
printf 'm,n,k,layout,beta\n40,50,60,row,0\n40,50,60,col,0\n' >calls.csv
echo '[{"kernel": "tiled_gemm", "source": "gemm.cl", "sizes": [64],
        "parameters": {"GROUP_M": 4, "GROUP_N": 4, "DEPTH": 16, "WORK_M": 2, "WORK_N": 8}},
       {"kernel": "GemmRoutine", "sizes": {"workload": "calls.csv"}}]' >plan.json
ok switchpoint tune --plan plan.json --db tuned.json

# Whether it is the fastest is up to the device, so the test makes it that.
jq '(.sections[].switchpoint | select(.variants)) |= ((.variants[] | select(.path == "user").id) as $id
    | (.shapes[].times[] | select(.variant == $id).ms) = 1e-5)' tuned.json >db.json
ok switchpoint run --db db.json -- "$TOOLS/caller" 40x50x60 40x50x60c && paths 'user user'
ok switchpoint which --db db.json --beta 0 40x50x60 && prints 'under run: +user'
ok switchpoint which --db db.json 40x50x60 && lacks out user
ok switchpoint db header --db db.json --out switchpoint_db.h
cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER -I. -I"$ROOT/include" -include switchpoint_db.h -rdynamic -o shipped \
    "$ROOT"/{test/programs/caller.c,bench/apply.c} -L"$BUILD" -Wl,-rpath,"$BUILD" -lswitchpoint-runtime -lclblast -lOpenCL

# Another user imports the database. It loses nothing there, and its kernel runs once they have tuned with it.
export XDG_DATA_HOME=$work/other
ok ./shipped 40x50x60 && paths user
ok switchpoint db add db.json
ok switchpoint run -- "$TOOLS/caller" 40x50x60 && lacks out user
ok switchpoint tune --plan plan.json --no-save
ok switchpoint run -- "$TOOLS/caller" 40x50x60 && paths user
echo '// An edit.' >>"$(echo other/switchpoint/kernels/*.cl)"
ok switchpoint run -- "$TOOLS/caller" 40x50x60 && lacks out user
