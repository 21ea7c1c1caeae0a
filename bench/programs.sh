#!/usr/bin/env bash
# `tune -- PROGRAM` on four programs, against no tuning, `--kernel all`, and a plan written for each.
# The gain, its prediction and the first run are of whole programs, run as a user runs them. Where
# the target is 5%, the programs' threads are pinned, since their placement alone changes a time by more.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
model=$BUILD/tools/model
declare -A passes=([prompt]=24 [token]=36 [batched]=120 [gemv]=180)
declare -A kernel=([prompt]=Xgemm [token]=XgemvFastRot [batched]=Xgemm [gemv]=XgemvFastRot)
export POCL_CACHE_DIR=$work/kernels

# by_hand MODE: the plan that a user would write from the recorded calls.
by_hand() {
    local sizes='"calls.csv"'
    [ "$1" != token ] || sizes='["512x1x512", "2048x1x512", "512x1x2048"]'
    [ "$1" != gemv ] || sizes='["2048x1x512", "512x1x2048"]'
    echo "[{\"kernel\": \"${kernel[$1]}\", \"search\": 20, \"objective\": \"time\", \"sizes\": $sizes}"
    [ "$1" = gemv ] || echo ', {"kernel": "GemmRoutine", "sizes": "calls.csv"}'
    echo ']'
}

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
profile() { switchpoint run --db profiles.json -- "${program[@]}"; }
device() { switchpoint run --db device.json -- "${program[@]}"; }
plan() { switchpoint run --db "$mode.json" -- "${program[@]}"; }
recorded() { switchpoint record --out timed.csv -- "${program[@]}"; }
against() { paste "$1" "$2" | awk '{ print $1 / $2 }' | median | xargs printf %.2f; }

figure "--kernel all: $(seconds switchpoint tune --kernel all --db device.json --out device) s"
for mode in prompt token batched gemv; do
    program=("$model" "$mode" "${passes[$mode]}")
    POCL_CACHE_DIR=$work/kernels-$mode
    took=$(seconds switchpoint tune --db profiles.json --store "$mode.profile.sqlite" --json -- "${program[@]}")
    cp last.out "$mode.result.json"
    first=$(seconds profile)
    seconds stock >/dev/null
    turns 7 stock profile
    figure "$mode: tuned in $took s; $(against stock.s profile.s) times as fast as stock," \
        "predicted $(jq .profile.predicted.speedup "$mode.result.json");" \
        "the first run took $(calc "$first / $(median <profile.s)") of the later ones"

    seconds switchpoint record --out calls.csv -- "${program[@]}" >/dev/null
    by_hand "$mode" >plan.json
    seconds switchpoint tune --plan plan.json --db "$mode.json" --store "$mode.sqlite" --out plan >/dev/null
    program[2]=$((program[2] / 3))
    turns 1 device plan
    POCL_AFFINITY=1 turns 21 profile device plan
    POCL_AFFINITY=1 turns 11 stock recorded
    figure "$mode: the profile is $(against device.ms profile.ms) times as fast as --kernel all," \
        "and $(against plan.ms profile.ms) as the plan; recording takes $(against recorded.s stock.s) of the time"
done
