#!/usr/bin/env bash
# CLBlast 1.5.2 from conda-forge, which is also the version in JOCLBlast and Neanderthal.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
prefix=$("$ROOT/scripts/conda-package" clblast=1.5.2 2>err) || {
    status=$?
    echo "SKIPPED full/conda: $(tail -n 1 err)"
    exit $status
}
mkdir old && cp -P "$prefix"/lib/libclblast.so* old
export LD_LIBRARY_PATH=$work/old

ok switchpoint validate --routine gemm,gemm-strided-batched,syrk,trsm,gemv,axpy --max-size 130 --json
json '.passed and .device.clblast == "1.5.2"'
ok faulty 'slow direct 128 9999' switchpoint tune --effort quick --to 512 --json
json '.saved and .results[0].value <= 128 and .results[0].surface'
ok switchpoint run -- "$TOOLS/caller" 200x200x200 2048x1x1024 && quiet && same "$(cut -d ' ' -f 2 out | xargs)" 'tiled thin'
ok switchpoint tune --kernel Xgemm,XgemmDirect --budget 4 --json -- "$TOOLS/model" prompt 2
json '.saved and .device.clblast == "1.5.2"'
ok switchpoint run --verbose -- "$TOOLS/model" prompt 1 && warns 'using the profile model' && lacks err -e stale -e 'keeps its own'
bash "$ROOT/test/device/differential.sh"
