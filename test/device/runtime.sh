#!/usr/bin/env bash
# What the runtime promises beyond the differential test.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
own_database >db.json
link() { cc -DCL_TARGET_OPENCL_VERSION=120 -I"$ROOT/include" -o "$1" "$ROOT/test/programs/contexts.c" "${@:2}" -L"$BUILD" -lswitchpoint -Wl,-rpath,"$BUILD" -lOpenCL; }

# A dispatcher loads no second CLBlast, and loses nothing with a context.
ok "$TOOLS/contexts" db.json dispatch
read -r bytes copies <out
same "$copies" 1
((bytes < 20 * 20000)) || fail "20 contexts have left $bytes bytes"

# sp_database_apply acts on the CLBlast that the program calls, or fails.
ok "$TOOLS/contexts" db.json apply && prints '^0 $'
link static -l:libclblast.a -lstdc++ -lm
ok ./static db.json apply && prints '^1 .*/static has its own copy of CLBlast'

# The reference is the CBLAS that we link, also where another library exports its names first.
echo '#include <stdlib.h>
void cblas_sgemm(void) { abort(); }' | cc -shared -fPIC -x c - -o libother.so
link other -Wl,--no-as-needed ./libother.so -lclblast
ok ./other db.json validate && prints '^0 $'
LD_PRELOAD=$work/libother.so ok switchpoint validate --case m=9,n=5,k=3

# Parameters that exceed the device's limits, as after an update of the driver, are never launched.
jq '.sections += [.sections[0] + {kernel: "XgemmDirectTN", kernel_family: "xgemm_direct", results: [["1,128,128,128,128,0,0,1,1,128", 1]],
    parameter_names: ["KWID", "MDIMAD", "MDIMCD", "NDIMBD", "NDIMCD", "PADA", "PADB", "VWMD", "VWND", "WGD"]} | del(.switchpoint)]' db.json >unfit.json
LD_PRELOAD=$TOOLS/libno_binaries.so ok switchpoint run --db unfit.json -- "$TOOLS/caller" -r 5 50x50x50 128x128x128
same "$(cut -d ' ' -f 2 out | xargs)" 'direct indirect'
warns 'XgemmDirect parameters .* are left out: .* work-group limit' && lacks err '^CLBlast: '
# A header has not seen the device.
ok switchpoint db header --db unfit.json --out switchpoint_db.h
cc -DCL_TARGET_OPENCL_VERSION=120 -D_GNU_SOURCE -DWITH_HEADER -I. -include switchpoint_db.h -rdynamic -o with-header \
    "$ROOT/test/programs/caller.c" "$ROOT/bench/apply.c" -lclblast -lOpenCL
LD_PRELOAD=$TOOLS/libno_binaries.so ok ./with-header 50x50x50 && quiet

# The imports can be changed where the read-only segment ends inside a page, which Android's linker locks.
echo '#include <stdlib.h>
int count = 1;
int ask(void) { return rand(); }' | cc -shared -fPIC -x c - -o libpart.so -Wl,-z,now,-z,relro
cc -D_GNU_SOURCE -I"$ROOT/src" -o locked "$ROOT/test/programs/locked_imports.c" "$ROOT/src/os/linux/imports.c" ./libpart.so -ldl
ok ./locked

# A call that CLBlast refuses is named, and is not said to be missing.
exits 1 switchpoint tune -- "$TOOLS/caller" -n 3 8x8x8
warns 'CLBlast refused [0-9]+ calls. gemm 32 gave error -1011: .*too small' && warns 'refused every call'

# After a tuning, the first run compiles nothing.
if grep -q 'Portable Computing' <<<"$(switchpoint devices --json | jq '.devices[0].platform_name')"; then
    export POCL_CACHE_DIR=$work/kernels
    ok faulty 'slow indirect 1 96,slow direct 128 999' switchpoint tune --from 64 --to 192 --runs 1
    find kernels -name '*.so' -o -name '*.bc' | sort >before
    ok switchpoint run -- "$TOOLS/caller" 30x30x30 30x30x30c 128x128x128 128x128x128c 130x170x150 130x170x150c
    same "$(cut -d ' ' -f 2 out | xargs)" 'direct direct indirect indirect indirect indirect'
    find kernels -name '*.so' -o -name '*.bc' | sort | diff before -
fi
