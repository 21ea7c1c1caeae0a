#!/usr/bin/env bash
# `tune --no-surface` beside CLBlast's tuner on simulated GPUs (test/programs/gpu.c): the regret of each
# one's T, wall time, and what is saved under a watchdog. PROFILES names the GPUs, RUNS is the number
# of runs on each, WATCHDOG_RUNS that for each vendor, and SEED the first seed. Each run adds a line to
# runs.jsonl. Neither tuner compiles a kernel here, so the times are those of a warm kernel cache.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
runs=${RUNS:-12}
watchdog_runs=${WATCHDOG_RUNS:-$(((runs + 3) / 4))}
tools=$BUILD/tools
unset "${!GPU_@}" CLBLAST_ARGUMENTS SWITCHPOINT_DB
export GPU_STATE=$work/state GPU_PROFILE GPU_CROSSOVER GPU_SEED

# simulate COMMAND...: runs it in an empty folder on an idle device, and prints what it cost.
simulate() {
    rm -rf run "$XDG_DATA_HOME" "$GPU_STATE"
    mkdir run
    local status=0 start=$EPOCHREALTIME
    (cd run && LD_PRELOAD=$tools/libgpu.so exec "$@") >last.out 2>last.err || status=$?
    local end=$EPOCHREALTIME
    "$tools/gpu_state" | jq -c "{status: $status, seconds: ($end - $start + .offset_s), calls, kills, longest_ms}"
}

# judged COST T: adds T and its regret to the cost. A run without a T has no excess, and misses.
judged() {
    local regret='{}'
    [ -z "$2" ] || regret=$("$tools/gpu_regret" "$2")
    jq -c --argjson t "${2:-null}" --argjson r "$regret" \
        '. + {t: $t, excess: $r.excess, right: ($r.excess != null and $r.excess <= 1)}' <<<"$1"
}

ours() {
    local cost
    cost=$(simulate switchpoint tune --no-surface --fresh --json)
    judged "$cost" "$(jq '.results[0].value // empty' last.out)"
}

# As ours, but for the T that a later program would get from the database.
ours_saved() {
    local cost
    cost=$(simulate switchpoint tune --no-surface --fresh --json)
    judged "$cost" "$(LD_PRELOAD=$tools/libgpu.so switchpoint which 8x8x8 --json |
        jq '.run | select(.reason | test("tuned")) | .threshold')"
}

peer() {
    local cost
    cost=$(simulate clblast_tuner_routine_xgemm)
    judged "$cost" "$(jq -r '.best_parameters | split("=")[1]' run/clblast_gemm_routine_32.json)"
}

# series LABEL COUNT LARGEST_CROSSOVER OUR_FUNCTION: crossovers are spread log-uniformly from 24.
series() {
    local i our_run peer_run
    for ((i = 0; i < $2; i++)); do
        GPU_SEED=$((${SEED:-1} + i))
        GPU_CROSSOVER=$(awk "BEGIN { printf \"%.0f\", 24 * ($3 / 24) ^ ($2 > 1 ? $i / ($2 - 1) : 0.5) }")
        our_run=$($4)
        peer_run=$(peer)
        "$tools/gpu_regret" 0 | jq -c --arg series "$1" --argjson ours "$our_run" --argjson peer "$peer_run" \
            "{\$series, crossover: $GPU_CROSSOVER, seed: $GPU_SEED, best: .spread.best, least_excess, \$ours, \$peer}" >>runs.jsonl
        report "$1" 'last | "crossover \(.crossover): T \(.ours | one); peer T \(.peer | one); \(ratio | short) times faster"'
    done
    report "$1" '"within 1 point of the best T: ours \(map(.ours) | share); peer \(map(.peer) | share)"'
}

# report LABEL FILTER: records the text that the filter makes of the series' runs.
report() {
    local text
    text=$(jq -rs --arg series "$1" '
        def short: . * 100 | round / 100;
        def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 | short;
        def ratio: .peer.seconds / .ours.seconds;
        def points: if . then "\(short) points" else "no T" end;
        def one: "\(.t // "none") (\(.excess | points)) in \(.seconds | short) s";
        def share: (map(select(.right)) | length) as $right |
            "\($right) of \(length) (\(100 * $right / length | round)%), worst \(max_by(.excess // infinite).excess | points)";
        map(select(.series == $series)) | '"$2" runs.jsonl)
    figure "simulated $1: $text"
}

for GPU_PROFILE in ${PROFILES:-phone laptop datacentre}; do
    series "$GPU_PROFILE" "$runs" 4000 ours
    report "$GPU_PROFILE" '"median wall time: ours \(map(.ours.seconds) | median) s, peer \(map(.peer.seconds) | median) s; " +
        "times faster: median \(map(ratio) | median), least \(map(ratio) | min | short)"'
done

# At a sixteenth of the phone's rates, both paths are killed at 1984. The crossovers end at 1000,
# where a call still ends in time from idle clocks.
((watchdog_runs > 0)) || exit 0
export GPU_PROFILE=phone GPU_SLOWDOWN=16 GPU_WATCHDOG_MS=500 GPU_VENDOR
for GPU_VENDOR in QUALCOMM 'NVIDIA Corporation'; do
    label="slow phone, 0.5 s watchdog, vendor $GPU_VENDOR"
    series "$label" "$watchdog_runs" 1000 ours_saved
    report "$label" '"a right T saved in \(map(select(.ours.right)) | length) of \(length) runs; " +
        "kills: ours \(map(.ours.kills) | join(" ")), peer \(map(.peer.kills) | join(" "))"'
done
