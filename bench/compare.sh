#!/usr/bin/env bash
# How often `compare` raises a false alarm, and how often it catches one path that is 20% slower:
# in seeded pairs, and in all ordered pairs of RUNS real runs of the same cases. A real run is made
# slower by scaling one path's times in its exported file, so its noise is the device's own.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

figure "$("$BUILD/tools/pairs")"
runs=${RUNS:-12}
switchpoint tune --no-surface >/dev/null 2>&1
for ((run = 2; run <= runs + 1; run++)); do
    switchpoint tune --like 1 >/dev/null 2>&1
    switchpoint history --export $run --json >"same-$run.json"
    jq --argjson odd $((run % 2)) '(.cases[] | select(.path == ["direct", "indirect"][$odd]).ms[]) *= 1.2' \
        "same-$run.json" >"slow-$run.json"
done
for kind in same slow; do
    alarms=0 pairs=0
    for old in same-*.json; do
        for new in "$kind"-*.json; do
            [ "${old#*-}" != "${new#*-}" ] || continue
            status=0
            switchpoint compare "$old" "$new" >/dev/null 2>&1 || status=$?
            [ $status = 0 ] || [ $status = 4 ]
            alarms=$((alarms + status / 4)) pairs=$((pairs + 1))
        done
    done
    figure "real pairs, $kind: $alarms of $pairs are called slower"
done
