#!/usr/bin/env bash
# Validation on a second OpenCL implementation, which also reports every access out of bounds.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok oclgrind --log accesses.log switchpoint validate --routine gemm,symm,trmm --max-size 33 --json
json '.passed and .device.platform_name == "Oclgrind"'
same "$(cat accesses.log)" ''

# Our own kernels, with its detection of races.
for precision in 32 3232 16; do
    ok oclgrind --data-races --local-mem-size 262144 --log accesses.log "$TOOLS/sample_kernels" $precision 1 4 12 2e5
    lacks out -E -e FAILED -e '(tiled|thin|halving) 0$'
    same "$(cat accesses.log)" ''
done
