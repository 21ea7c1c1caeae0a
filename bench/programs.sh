#!/usr/bin/env bash
# `tune -- PROGRAM` on four programs, against no tuning, `--kernel all`, and a plan written for each.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
model=$BUILD/tools/model
declare -A passes=([prompt]=8 [token]=25 [batched]=12 [gemv]=40)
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

# turns COMMANDS...: each is a name, and its times go to NAME.ms. Each turn, another goes first.
turns() {
    local names=("$@") turn i name
    for name; do : >"$name.ms"; done
    for ((turn = 0; turn < 7; turn++)); do
        for ((i = 0; i < $#; i++)); do
            name=${names[(i + turn) % $#]}
            "$name" 2>/dev/null | tail -n 1 >>"$name.ms"
        done
    done
}
stock() { "${program[@]}"; }
profile() { switchpoint run --db profiles.json -- "${program[@]}"; }
device() { switchpoint run --db device.json -- "${program[@]}"; }
plan() { switchpoint run --db "$mode.json" -- "${program[@]}"; }
recorded() { switchpoint record --out timed.csv -- "${program[@]}"; }
against() { paste "$1.ms" "$2.ms" | awk '{ print $1 / $2 }' | median | xargs printf %.2f; }

figure "--kernel all: $(seconds switchpoint tune --kernel all --db device.json --out device) s"
for mode in prompt token batched gemv; do
    program=("$model" "$mode" "${passes[$mode]}")
    took=$(seconds switchpoint tune --db profiles.json --json -- "${program[@]}")
    cp last.out "$mode.result.json"
    first=$(seconds profile) second=$(seconds profile) third=$(seconds profile)
    figure "$mode: tuned in $took s; the first run took $(calc "2 * $first / ($second + $third)") of the next two"
    seconds switchpoint record --out calls.csv -- "${program[@]}" >/dev/null
    by_hand "$mode" >plan.json
    seconds switchpoint tune --plan plan.json --db "$mode.json" --store "$mode.sqlite" --out plan >/dev/null
    for name in device plan; do seconds "$name" >/dev/null; done
    turns stock profile device plan recorded
    figure "$mode: the profile is $(against stock profile) times as fast as stock" \
        "(predicted $(jq .profile.clblast.speedup "$mode.result.json")), $(against device profile) as --kernel all," \
        "and $(against plan profile) as the plan; recording takes $(against recorded stock) of the time"
done
