#!/usr/bin/env bash
# Each routine and precision: the time of `validate` once compiled, and its worst error ratio.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

for precision in $(switchpoint devices --json | jq -r '.devices[0].precisions[]'); do
    for routine in gemm gemm-batched gemm-strided-batched symm hemm trmm trsm trsv syrk syr2k herk her2k; do
        status=0
        switchpoint validate --routine $routine --precision "$precision" --json >"$routine-$precision.json" 2>>log || status=$?
        [ $status -ne 2 ] || continue
        start=$EPOCHREALTIME
        switchpoint validate --routine $routine --precision "$precision" >last.out 2>>log || true
        figure "$routine $precision: $(calc "$EPOCHREALTIME - $start") s, exit $status, $(jq -r '.results | "\(.[0].cases) cases, worst ratio \(map(.worst_ratio) | max)"' "$routine-$precision.json")"
    done
done
