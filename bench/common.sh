# shellcheck shell=bash
# What every benchmark starts with: a folder of its own, and ways to time and record.
set -euo pipefail
export LC_ALL=C
piece=$(basename "$0" .sh)
# scripts/bench sets BENCH_RUNTIME for a runtime other than the system's.
work=$BUILD/bench/${BENCH_RUNTIME:+$BENCH_RUNTIME/}$piece
[ -n "${KEEP_WORK:-}" ] || rm -rf "$work"
mkdir -p "$work"
cd "$work"
export XDG_DATA_HOME=$work/data PATH=$BUILD:$PATH

figure() {
    echo "$(date -u +%F) $piece${BENCH_RUNTIME:+ on $BENCH_RUNTIME}: $*" | tee -a "$BUILD/bench/figures.txt"
    sync "$BUILD/bench/figures.txt"
}

# Prints the wall time of a command, whose output goes to last.out and last.err.
seconds() {
    local start=$EPOCHREALTIME
    "$@" >last.out 2>last.err || {
        cat last.err >&2
        return 1
    }
    calc "$EPOCHREALTIME - $start"
}

peak_mb() {
    command time -f %M -o peak.txt "$@" >last.out 2>last.err
    calc "$(tail -n 1 peak.txt) * 1024 / 1000000"
}

calc() {
    awk "BEGIN { printf \"%.3f\\n\", $1 }"
}

median() {
    sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# The points by which the regret of T exceeds the least, on the sweep in a result file.
excess_regret() {
    jq --argjson t "$2" '.results[0].candidates | (map(select(.value == $t))[0].regret - (map(.regret) | min)) * 10000 | round / 100' "$1"
}
