#!/usr/bin/env bash
# Programs under `run` against themselves without it. Each time is the least over interleaved runs,
# overrides included. WORKLOAD may name a further CSV of m,n,k whose calls are column-major.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
caller=$BUILD/tools/caller

# The sum over the shapes of each one's least time in the files.
total() {
    awk '!($1 in ms) || $3 < ms[$1] { ms[$1] = $3 } END { for (s in ms) sum += ms[s]; printf "%.2f\n", sum }' "$@"
}

switchpoint tune --db square.json --from 64 --to 576 --effort exhaustive --runs 30 --json >square.out 2>>log
promised=$(jq '.results[0].sizes[] | select(.size == 512) | .direct_ms / .indirect_ms' square.out)
for program in caller caller_cxx; do
    for _ in 1 2 3 4 5; do
        "$BUILD/tools/$program" -r 20 512x512x512 >>"$program.plain"
        switchpoint run --db square.json -- "$BUILD/tools/$program" -r 20 512x512x512 >>"$program.run"
    done
    gain=$(calc "$(total "$program.plain") / $(total "$program.run")")
    figure "$program at 512: $gain times faster, $(calc "100 * $gain / $promised")% of the $(calc "$promised") that tune measured"
done

compare() {
    local name=$1 rounds=$2
    shift 2
    switchpoint record --out "$name.csv" -- "$caller" "$@" >/dev/null 2>>log
    switchpoint tune --db "$name.json" --workload "$name.csv" --json >"$name.out" 2>>log
    for _ in 1 2 3; do
        "$caller" -r "$rounds" "$@" >>"$name.untuned"
        "$caller" -r "$rounds" -o "$(jq '.results[0].value' "$name.out")" "$@" >>"$name.single"
        "$caller" -r "$rounds" -o 0 "$@" >>"$name.indirect"
        "$caller" -r "$rounds" -o 2642245 "$@" >>"$name.direct"
        switchpoint run --db "$name.json" -- "$caller" -r "$rounds" "$@" >>"$name.run"
    done
    figure "$name, ms: untuned $(total "$name.untuned"), best single T $(total "$name.single"), best path per shape $(total "$name.direct" "$name.indirect"), run $(total "$name.run")"
}
compare mixed 6 256x256x256 4096x1x1024 512x512x512 16x16x8192 16x200704x27 384x384x384 128x1500x1280 512x512x16 768x768x768
if [ -n "${WORKLOAD:-}" ]; then
    mapfile -t shapes < <(awk -F, 'NR > 1 { print $1 "x" $2 "x" $3 "c" }' "$WORKLOAD")
    compare workload 2 "${shapes[@]}"
fi

# A call that computes nothing isolates the hook's own cost. The first one applies the database.
for _ in 1 2 3 4 5 6 7 8 9; do
    "$caller" -q 100000 300x300x300 >>asks.plain
    switchpoint run --db mixed.json -- "$caller" -q 100000 300x300x300 >>asks.run
    seconds "$caller" -q 1 -o 128 8x8x8 >>start.plain
    seconds switchpoint run --db mixed.json -- "$caller" -q 1 8x8x8 >>start.run
done
figure "added to a call: $(calc "$(total asks.run) - $(total asks.plain)") us; to start-up, beyond the override: $(calc "1000 * ($(median <start.run) - $(median <start.plain))") ms"
for count in 10000 100000; do
    figure "$count distinct shapes: $(seconds "$caller" -d $count) s alone, $(seconds switchpoint record --out many.csv -- "$caller" -d $count) s recorded, $(($(wc -l <many.csv) - 1)) rows"
done
figure "tuning those for 10 s took $(seconds switchpoint tune --workload many.csv --time-limit 10 --no-save) s: $(grep cover last.out)"
