#!/usr/bin/env bash
# `tune --time-limit LIMIT -- PROGRAM` on four programs, each from a cold cache. The gain, its prediction and
# the first run are of whole programs, run as a user runs them. BEFORE may name the `switchpoint` of another
# release, which then tunes with the cache that ours has filled. For that comparison and for the cost of
# recording, the programs' threads are pinned, since their placement alone changes a time by more.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
model=$BUILD/tools/model
declare -A passes=([prompt]=24 [token]=36 [batched]=120 [gemv]=180)
limit=${LIMIT:-60}

# turns COUNT NAME...: each name is a command. Its whole times go to NAME.s, and the times that the
# program gives for its passes to NAME.ms. Each turn, another goes first.
turns() {
    local names=("${@:2}") turn i name
    for name in "${names[@]}"; do rm -f "$name.s" "$name.ms"; done
    for ((turn = 0; turn < $1; turn++)); do
        for ((i = 0; i < ${#names[@]}; i++)); do
            name=${names[(i + turn) % ${#names[@]}]}
            seconds "$name" >>"$name.s"
            cat last.out >>"$name.ms"
        done
    done
}
stock() { "${program[@]}"; }
profile() { switchpoint run --db "$mode.json" -- "${program[@]}"; }
before() { "$BEFORE" run --db "$mode-before.json" -- "${program[@]}"; }
recorded() { switchpoint record --out timed.csv -- "${program[@]}"; }
against() { paste "$1" "$2" | awk '{ print $1 / $2 }' | median | xargs printf %.2f; }
tune() { "$1" tune --db "$2.json" --store "$2.sqlite" --time-limit "$limit" --json -- "${program[@]}"; }

for mode in ${MODES:-prompt token batched gemv}; do
    program=("$model" "$mode" "${passes[$mode]}")
    export POCL_CACHE_DIR=$work/kernels-$mode
    took=$(seconds tune switchpoint "$mode")
    cp last.out "$mode.result.json"
    recording=$(sed -n 's/.*the program ran for \([0-9.]*\) s.*/\1/p' last.err)
    first=$(seconds profile)
    turns "${TURNS:-7}" stock profile
    figure "$mode: tuned in $(calc "($took - $recording) / $limit") of the limit; $(against stock.s profile.s) times as fast as stock," \
        "predicted $(jq .profile.predicted.speedup "$mode.result.json");" \
        "the first run took $(calc "$first / $(median <profile.s)") of the later ones"
    [ -z "${BEFORE:-}" ] || seconds tune "$BEFORE" "$mode-before" >/dev/null
    program[2]=$((program[2] / 6))
    POCL_AFFINITY=1 turns "${TURNS:-7}" stock recorded
    figure "$mode: recording takes $(against recorded.s stock.s) of the time"
    [ -n "${BEFORE:-}" ] || continue
    POCL_AFFINITY=1 turns 15 profile before
    figure "$mode: $(against before.ms profile.ms) times as fast as under the other release"
done
