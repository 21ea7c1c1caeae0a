#!/usr/bin/env bash
# Parameters with a known fault of CLBlast, under each way of applying them to a real program.
# It needs a device whose own Xgemm parameters have GEMMK = 0, as those of every CPU do.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
calls() { same "$(xargs <out)" "$1"; }
own_database | jq '.sections[0].results = [["32", 0]] | del(.sections[0].switchpoint)' >low.json
jq '.sections += [.sections[0] + {kernel: "Xgemm", kernel_family: "xgemm", results: [["1,4,1,1,4,4,16,4,4,16,0,0,0,0,4,4", 1]],
    parameter_names: ["GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB", "STRM", "STRN", "VWM", "VWN"]}]' low.json >rotated.json
export LD_PRELOAD=$TOOLS/libno_binaries.so

# A program that sets them itself shows that the faults are real. No route may add to them.
direct='gemm:direct:right odd:direct:right even:direct:right syrk:1:WRONG'
ok "$TOOLS/known_faults" -g && calls "$direct"
ok "$TOOLS/known_faults" -g -l && calls 'gemm:1:right odd:1:WRONG even:1:right syrk:1:WRONG'
ok "$TOOLS/known_faults" -a low.json -g && calls "$direct"
ok "$TOOLS/known_faults" -g -a low.json && calls "$direct"
ok switchpoint run --db low.json -- "$TOOLS/known_faults" -g && calls "$direct"

# Whatever the parameters, the indirect path ignores the stride of a matrix that it need not copy.
ok "$TOOLS/known_faults" -l -s && calls 'shared:0:WRONG'
ok "$TOOLS/known_faults" -a low.json -s && calls 'shared:direct:right'
ok switchpoint run --db low.json -- "$TOOLS/known_faults" -s && calls 'shared:direct:right'
ok switchpoint record --out shared.csv -- "$TOOLS/known_faults" -s
ok switchpoint tune --workload shared.csv --db shared.json --json && json '.results[0].shapes[0] | .faster == "direct" and .has_offsets'
exits 3 switchpoint validate --db low.json --case routine=gemm-strided-batched,m=128,n=128,k=128,batch=2,offset=16
prints 'A known fault of CLBlast: .* stride'
ok switchpoint which --db low.json --routine gemm-strided-batched --has-offsets 129 && prints 'under run: +indirect'

ok switchpoint run --db rotated.json -- "$TOOLS/known_faults" && quiet
calls 'gemm:1:right odd:0:right even:1:right syrk:0:right'
ok switchpoint run --db rotated.json -- "$TOOLS/known_faults" -t 4
same "$(sort out | uniq -c | xargs)" '5 even:1:right 5 gemm:1:right 5 odd:0:right 5 syrk:0:right'
ok switchpoint which --db rotated.json --routine gemm-batched 131x131x35 --json && json '.run.fallback'
json '.run.variant | .name == "indirect" and (.parameters | has("Xgemm") | not)'
ok switchpoint validate --db rotated.json --case routine=gemm-strided-batched,m=131,n=131,k=35,batch=2,transb=T --json
json '.passed and .results[1].on_fallback == 1'
ok "$TOOLS/known_faults" -a rotated.json && calls 'gemm:1:right odd:0:right even:1:right syrk:0:right'

ok switchpoint db header --db rotated.json --out switchpoint_db.h
with_header() {
    cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER "$@" -I. -rdynamic -o with-header \
        "$ROOT/test/programs/known_faults.c" -lclblast -lOpenCL -ldl -lpthread
    ok ./with-header -a header -s && calls 'shared:direct:right'
    ok ./with-header -g -a header && calls "$direct"
    ok ./with-header -a header
}
with_header -DSWITCHPOINT_IMPLEMENTATION
calls 'gemm:1:right odd:0:right even:1:right syrk:0:right'
with_header
calls 'gemm:direct:right odd:direct:right even:direct:right syrk:0:right'
