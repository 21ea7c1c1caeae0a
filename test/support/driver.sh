# shellcheck shell=bash
# What every further driver has to pass. The caller has made it the only one.

# main_job PLATFORM_PATTERN
main_job() {
    unset CLBLAST_PLATFORM CLBLAST_DEVICE OCL_ICD_FILENAMES
    ok switchpoint validate --routine gemm,gemm-strided-batched,gemv,axpy --max-size 130 --json
    json ".passed and (.device.platform_version | test(\"$1\"))"
    ok faulty 'slow direct 128 9999' switchpoint tune --effort quick --to 256 --json
    json '.saved and .results[0].value <= 128 and .results[0].failures == 0'
    ok switchpoint run -- "$TOOLS/caller" 200x200x200 && prints ' indirect '
    ok switchpoint tune --kernel XgemmDirect --budget 4 --json -- "$TOOLS/caller" -r 3 70x90x50 && json .saved
    ok switchpoint run --verbose -- "$TOOLS/caller" 70x90x50 && warns 'using the profile caller'
    bash "$ROOT/test/device/differential.sh"
}
