#!/usr/bin/env bash
# Programs under `run` against themselves without it, overrides included. A shared machine's speed
# wanders, so the variants take turns, and each shape's time is a median of medians.
# WORKLOAD may name a further CSV of m,n,k whose calls are column-major.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
caller=$BUILD/tools/caller

# Each shape's median time in a file.
medians() {
    cut -d ' ' -f 1 "$1" | sort -u | while read -r shape; do
        echo "$shape $(awk -v s="$shape" '$1 == s { print $3 }' "$1" | median)"
    done
}

# The sum over the shapes, each from the file where it is fastest.
total() {
    for file; do medians "$file"; done |
        awk '!($1 in ms) || $2 < ms[$1] { ms[$1] = $2 } END { for (s in ms) sum += ms[s]; printf "%.2f\n", sum }'
}

switchpoint tune --db square.json --from 64 --to 576 --effort exhaustive --runs 30 --json >square.out 2>>log
promised=$(jq '.results[0].sizes[] | select(.size == 512) | .direct_ms / .indirect_ms' square.out)
for _ in $(seq 15); do
    for program in caller caller_cxx; do
        "$BUILD/tools/$program" -r 9 512x512x512 >>"$program.plain"
        switchpoint run --db square.json -- "$BUILD/tools/$program" -r 9 512x512x512 >>"$program.run"
    done
done
for program in caller caller_cxx; do
    gain=$(calc "$(total "$program.plain") / $(total "$program.run")")
    figure "$program at 512: $gain times faster, $(calc "100 * $gain / $promised")% of the $(calc "$promised") that tune measured"
done

# compare NAME TURNS ROUNDS WARM SHAPE...
compare() {
    local name=$1 turns=$2 rounds=$3 warm=$4
    shift 4
    switchpoint record --out "$name.csv" -- "$caller" "$@" >/dev/null 2>>log
    switchpoint tune --db "$name.json" --workload "$name.csv" --json >"$name.out" 2>>log
    for _ in $(seq "$turns"); do
        "$caller" -w 1 -r "$rounds" "$@" >>"$name.untuned"
        "$caller" -w 1 -r "$rounds" -o "$(jq '.results[0].value' "$name.out")" "$@" >>"$name.single"
        switchpoint run --db "$name.json" -- "$caller" -w "$warm" -r "$rounds" "$@" >>"$name.run"
        "$caller" -w 1 -r "$rounds" -o 0 "$@" >>"$name.indirect"
        "$caller" -w 1 -r "$rounds" -o 2642245 "$@" >>"$name.direct"
    done
    figure "$name, ms: untuned $(total "$name.untuned"), best single T $(total "$name.single"), best path per shape $(total "$name.direct" "$name.indirect"), run $(total "$name.run")"
}
# The warm rounds let dispatch reach its steady state.
compare mixed 7 3 15 256x256x256 4096x1x1024 512x512x512 16x16x8192 16x200704x27 384x384x384 128x1500x1280 512x512x16 768x768x768
if [ -n "${WORKLOAD:-}" ]; then
    mapfile -t shapes < <(awk -F, 'NR > 1 { print $1 "x" $2 "x" $3 "c" }' "$WORKLOAD")
    compare workload 5 1 1 "${shapes[@]}"
fi

# A call that computes nothing isolates the hook's own cost.
for _ in $(seq 21); do
    "$caller" -q 10000 300x300x300 >>asks.plain
    switchpoint run --db mixed.json -- "$caller" -q 10000 300x300x300 >>asks.run
    seconds "$caller" -q 1 -o 128 8x8x8 >>start.plain
    seconds switchpoint run --db mixed.json -- "$caller" -q 1 8x8x8 >>start.run
done
figure "added to a call: $(calc "$(total asks.run) - $(total asks.plain)") us; to start-up, beyond the override: $(calc "1000 * ($(median <start.run) - $(median <start.plain))") ms"
for count in 10000 100000; do
    figure "$count distinct shapes: $(seconds "$caller" -d $count) s alone, $(seconds switchpoint record --out many.csv -- "$caller" -d $count) s recorded, $(($(wc -l <many.csv) - 1)) rows"
done
figure "tuning those for 10 s took $(seconds switchpoint tune --workload many.csv --time-limit 10 --no-save) s: $(grep cover last.out)"
