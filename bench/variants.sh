#!/usr/bin/env bash
# How far tunings of GEMM's two kernels differ, and what the alternatives and the mirrored call add. Each
# of TUNINGS starts from an empty store. They are timed on the 150 shapes of bench/surface.sh, of which
# every second one is column-major. BEFORE may name the `switchpoint` of a build that mirrors nothing.
# With KEEP_WORK set, the tunings are kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
mapfile -t shapes < <(unseen_shapes | sed '2~2s/$/c/')
names=()
for i in $(seq "${TUNINGS:-5}"); do
    [ -e "$i.json" ] || figure "tuning $i: $(seconds switchpoint tune --kernel Xgemm,XgemmDirect --db "$i.json" --store "$i.sqlite") s"
    jq 'del(.sections[].switchpoint.surface.alternatives)' "$i.json" >"$i-single.json"
    names+=("$i" "$i-single" ${BEFORE:+"$i-before"})
done

on_shapes() {
    local caller=("$BUILD/tools/caller" -i -w 1 -r 2 "${shapes[@]}")
    case $1 in
    stock) "${caller[@]}" ;;
    *-before) "$BEFORE" run --db "${1%-*}-single.json" -- "${caller[@]}" ;;
    *) switchpoint run --db "$1.json" -- "${caller[@]}" ;;
    esac
}

play_anew 150 on_shapes stock "${names[@]}" >timings
for name in "${names[@]}"; do
    figure "$name: $(ratios timings stock "$name" | geometric_mean) of stock's speed; the most time against stock:$(slowest timings "$name" stock)"
done
