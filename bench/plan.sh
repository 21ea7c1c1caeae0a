#!/usr/bin/env bash
# The quick plan from a cold kernel cache, then SGEMM under its result against T alone, in a
# program of its own. The plan runs in pieces of under a minute, each going on from the store.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
export POCL_CACHE_DIR=$work/cache

start=$EPOCHREALTIME
until [ -f plan.json ]; do
    switchpoint tune --plan quick --db plan.json --time-limit 55 >plan.out 2>>log
done
figure "quick, cold: $(calc "$EPOCHREALTIME - $start") s"
grep -e Winner -e ' = ' plan.out | while IFS= read -r line; do figure "$line"; done
switchpoint tune --db alone.json >alone.out 2>>log

shapes=(128x128x128 256x256x256 512x512x512 1000x1000x1000)
for _ in 1 2 3; do
    for db in alone plan; do
        switchpoint run --db $db.json -- "$BUILD/tools/caller" -r 8 "${shapes[@]}" >>$db.times
    done
done
figure "$(awk '{ key = FILENAME $1; if (!(key in ms) || $3 < ms[key]) ms[key] = $3; shape[$1] }
    END { for (s in shape) { gain = ms["alone.times" s] / ms["plan.times" s]; printf "%s %.2fx, ", s, gain; sum += log(gain) }
          printf "geometric mean %.2fx", exp(sum / 4) }' alone.times plan.times)"
