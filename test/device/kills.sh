#!/usr/bin/env bash
# SIGKILL at seeded moments of tuning and of database writes. KILLS sets how many.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
tune=(switchpoint tune --from 32 --to 192 --step 32 --effort exhaustive --runs 8 --out results --json)
store=data/switchpoint/samples.sqlite
RANDOM=1
mkdir imports
"$TOOLS/make_results" imports 2
add=(switchpoint db add --db big.json imports)

milliseconds() {
    local start=${EPOCHREALTIME/./}
    ok "$@"
    echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

# Returns whether the kill came in time.
kill_within() {
    local ms=$((1 + RANDOM % $1))
    ! (timeout -s KILL "$((ms / 1000)).$(printf %03d $((ms % 1000)))" "${@:2}" >/dev/null 2>&1 && :) 2>/dev/null
}

dump() { sqlite3 -cmd '.timeout 5000' $store 'SELECT run, problem, path, number, ms FROM samples' | sort; }

ok "${tune[@]}"
tune_ms=$(milliseconds "${tune[@]}" --fresh)
add_ms=$(milliseconds "${add[@]}")
cp big.json whole.json
for ((kills = 0, round = 0; kills < ${KILLS:-12}; round++)); do
    if ((round % 4 == 3)); then
        kill_within "$add_ms" "${add[@]}" && kills=$((kills + 1))
        cmp big.json whole.json
        continue
    fi
    dump >before
    rm -f calls
    FAULT_LOG=calls LD_PRELOAD=$TOOLS/libfaults.so kill_within "$tune_ms" "${tune[@]}" --fresh && kills=$((kills + 1))
    same "$(sqlite3 -cmd '.timeout 5000' $store 'PRAGMA integrity_check')" ok
    dump >killed
    same "$(comm -23 before killed)" ''
    # A sample is at most two calls, so all but the one in progress must be there. The calls that
    # only compile come after saving and are no samples. Most have 67 rows, so that size is left out.
    touch calls
    (($(comm -13 before killed | grep -vc ',m=67,') >= $(grep -vcx 67 calls) / 2 - 1)) || fail "samples were measured and lost"
    jq -e .sections data/switchpoint/database.json >/dev/null
    ok switchpoint db add --db scratch.json results
    ok switchpoint score results/gemm_32.csv
    same "$(tail -n 1 results/switchpoint_db.h)" '#endif'
    ok "${tune[@]}"
    json '.results[0] | .complete and .failures == 0 and all(.sizes[]; .direct_samples == 8 and .indirect_samples == 8)'
    same "$(dump | comm -23 killed -)" ''
done
echo "$kills kills"
