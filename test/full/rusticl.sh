#!/usr/bin/env bash
# Mesa's Rusticl on llvmpipe. Its package is only unpacked, since installing it would change which
# device is the machine's first.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/driver.sh
. "$ROOT/test/support/driver.sh"
apt-get download mesa-opencl-icd >out 2>err || {
    echo "SKIPPED full/rusticl: $(tail -n 1 err)"
    exit 77
}
dpkg-deb --extract mesa-opencl-icd_*.deb mesa
# Mesa reads LP_CL before 23.1, and RUSTICL_ENABLE since.
OCL_ICD_VENDORS=$(echo "$work"/mesa/usr/lib/*/libRusticlOpenCL.so.1)
export OCL_ICD_VENDORS LP_CL=1 RUSTICL_ENABLE=llvmpipe
main_job .
ok switchpoint devices --json && json '[.devices[].platform_name] == ["rusticl"]'

# It signals events in batches. A recorded call must still take about as long as it does for the program.
ok switchpoint record --out calls.csv -- "$TOOLS/caller" -w 1 -r 5 300x300x300
awk 'NR == FNR { own = $3 } / gemm 32 300x300x300$/ { ms = $3 } END { exit !(ms > own / 4) }' out err || fail 'the recorded time is far too short'

# The calls are small, since llvmpipe ends a work-item's loops after 65,535 iterations. It takes minutes to compile a large tile.
ok "$TOOLS/sample_kernels" gpu 32 3 1 20 1e5 && same "$(xargs <out)" 'tiled 20 thin 20 halving 20'
