#!/usr/bin/env bash
# Wall time beside CLBlast's tuner: SGEMM, default grid, each with its own kernel cache.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

ours() {
    POCL_CACHE_DIR=$work/our-cache seconds switchpoint tune --no-surface --precision 32 --fresh --json --effort "$1" --out ours
    jq '.results[0].value' last.out >>"$1.values"
}

peer() {
    POCL_CACHE_DIR=$work/peer-cache seconds clblast_tuner_routine_xgemm
}

# These fill the caches. The peer compiles all that it needs on its first size.
figure "cold: normal $(ours normal) s"
POCL_CACHE_DIR=$work/peer-cache timeout 45 clblast_tuner_routine_xgemm >/dev/null 2>&1 || true

for _ in 1 2 3 4 5; do
    ours normal >>normal.seconds
    ours quick >>quick.seconds
done
figure "warm: normal $(xargs <normal.seconds) s; quick $(xargs <quick.seconds) s"
peer_warm=$(peer)
figure "warm: peer $peer_warm s, T $(jq -r .best_parameters clblast_gemm_routine_32.json)"
for effort in normal quick; do
    middle=$(median <$effort.seconds)
    figure "warm: $effort, median $middle s, $(calc "$peer_warm / $middle") times faster; T $(xargs <$effort.values)"
done
