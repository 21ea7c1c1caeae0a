#!/usr/bin/env bash
# Validation on a second OpenCL implementation, which also reports every access out of bounds.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok oclgrind --log accesses.log switchpoint validate --routine gemm,symm,trmm --max-size 33 --json
json '.passed and .device.platform_name == "Oclgrind"'
same "$(cat accesses.log)" ''

# sample FORM PRECISION OCLGRIND_OPTION...: our own kernels, with its detection of races.
sample() {
    ok oclgrind --data-races --log accesses.log "${@:3}" "$TOOLS/sample_kernels" "$1" "$2" "$2" 4 10 1e5
    prints '^halving' && lacks out -E -e FAILED -e '(tiled|thin|halving) 0$'
    same "$(cat accesses.log)" ''
}
for precision in 32 3232 16; do sample cpu $precision --local-mem-size 262144; done
for precision in 32 6464; do sample gpu $precision --local-mem-size 65536; done
# The least that a GPU offers.
for precision in 16 64 3232; do sample gpu $precision --local-mem-size 16384 --max-wgsize 64; done
