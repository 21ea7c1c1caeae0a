# shellcheck shell=bash
# The differential test: test/programs/random_programs.c on stock CLBlast and by each route.
export LD_PRELOAD=$TOOLS/libno_binaries.so${LD_PRELOAD:+:$LD_PRELOAD}

stock_t() { switchpoint devices --json | jq --arg precision "$1" '.devices[0].thresholds[$precision]'; }

# tuned_database PRECISION: a made-up result with a low T, a surface with GEMV and alternatives, wide
# vectors, an Xgemm with known faults beside its fallback, and an Xdot with too few partial sums beside a sound one.
tuned_database() {
    own_database | with_surface | jq --arg precision "$1" '
        def rows(kernel; family; names; rows): del(.switchpoint, .arg_workload) + {kernel: kernel, kernel_family: family,
            parameter_names: (names / " "), results: [rows | to_entries[] | [.value, .key + 1]]};
        .sections = [.sections[0] | .precision = $precision | .results = [["24", 0]] | del(.switchpoint.host)
        | .switchpoint.shapes = [("gemm", "gemm-batched", "gemm-strided-batched")
            | {problem: "routine=\(.),precision=\($precision),m=5,n=5,k=20000", faster: "indirect", direct_ms: 2, indirect_ms: 1}]
        | (.switchpoint.surface |= . + {swept_trsm: true, m_tile: 16, n_tile: 16, k_tile: 4, kernel_form: 2, alternatives: [
            {parameters: "Xgemm: GEMMK=0 KREG=1 KWG=8 KWI=1 MDIMA=2 MDIMC=2 MWG=8 NDIMB=2 NDIMC=2 NWG=8 SA=0 SB=0 STRM=0 STRN=0 VWM=2 VWN=2",
             weights: [0.01, 0.015, 8e-8, 0, 5e-7, 1e-6, 0, 0, 0, 0, 0, 0]},
            {parameters: "XgemmDirect: KWID=1 MDIMAD=8 MDIMCD=8 NDIMBD=8 NDIMCD=8 PADA=1 PADB=1 VWMD=1 VWND=1 WGD=8", stock: true,
             weights: [0.015, 3e-7, 0, 0, 0, 0, 0, 0, 0, 1e-6, 0, 0]}]}),
          rows("Xgemm"; "xgemm"; "GEMMK KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG SA SB STRM STRN VWM VWN";
               ["1,4,1,1,4,4,16,4,4,16,0,0,0,0,4,4", "0,1,16,1,4,4,32,4,4,32,0,0,0,0,8,8"]),
          rows("Xdot"; "xdot"; "WGS1 WGS2"; ["2,2", "32,32"]),
          rows("Xgemv"; "xgemv"; "WGS1 WPT1"; ["96,1"]),
          rows("Xaxpy"; "xaxpy"; "VW WGS WPT"; ["8,32,1"]),
          rows("XgemvFast"; "xgemv_fast"; "VW2 WGS2 WPT2"; ["2,8,4"]),
          rows("XgemvFastRot"; "xgemv_fast_rot"; "VW3 WGS3 WPT3"; ["8,16,8"])]'
}

# as_stock NAME LEAST COMMAND...: the command's calls must have the statuses and results that the file
# "stock" has, wherever those are right. At least LEAST in a hundred must have run another kernel.
as_stock() {
    ok "${@:3}"
    same "$(wc -l <out)" "$(wc -l <stock)"
    paste -d '|' stock out | awk -F '|' '$1 ~ / right / && $1 != $3 { print "stock:", $1, $2; print "route:", $3, $4 }' >err
    [ ! -s err ] || fail "$1 differs from stock CLBlast"
    (($(paste -d '|' stock out | awk -F '|' '$2 != $4' | wc -l) * 100 >= $2 * $(wc -l <stock))) ||
        fail "$1 hardly left stock CLBlast, so it was not tested"
}

# on_stock COMMAND...: makes the file "stock". On some CPUs, stock CLBlast has vectors so wide that it crashes on
# unaligned memory. All programs then get aligned memory.
on_stock() { "$@" >stock 2>err || { export ALIGNED_MEMORY=1 && ok "$@" && mv out stock; }; }

# compare_routes PROGRAM ARGUMENT...: db.json is the result, and ./with-header has it compiled in.
compare_routes() {
    on_stock "$@"
    (($(grep -c ' right 0 ' stock) * 100 >= 85 * $(wc -l <stock))) || fail "stock CLBlast is not right often enough"
    as_stock run 20 switchpoint run --db db.json -- "$@"
    as_stock sp_database_apply 20 "$1" -a db.json "${@:2}"
    as_stock 'the dispatcher' 5 "$1" -d db.json "${@:2}"
    as_stock 'the header' 20 ./with-header "${@:2}"
}

# build_with_header OPTION...
build_with_header() {
    ok switchpoint db header --db db.json --out switchpoint_db.h
    cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER "$@" -I. -Wl,--export-dynamic-symbol=clCreateKernel \
        -o with-header "$ROOT/test/programs/random_programs.c" -lclblast -lOpenCL -lm
}
