#!/usr/bin/env bash
# How far tunings of GEMM's two kernels differ, and what the alternatives add. Each of TUNINGS starts from
# an empty store. They are timed on the 150 shapes of bench/surface.sh, of which every second one is
# column-major, beside OpenBLAS and the 16 sets of bench/sets.txt. BEFORE may name the `switchpoint` of
# another release, which then tunes once too. With KEEP_WORK set, the tunings are kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
mapfile -t shapes < <(unseen_shapes | sed '2~2s/$/c/')
mapfile -t sets < <(grep -v '^#' "$ROOT/bench/sets.txt")
mapfile -t tunings < <(seq "${TUNINGS:-5}")
tune() { [ -e "$2.json" ] || figure "tuning $2: $(seconds "$1" tune --kernel Xgemm,XgemmDirect --db "$2.json" --store "$2.sqlite") s"; }
for i in "${tunings[@]}"; do
    tune switchpoint "$i"
    jq 'del(.sections[].switchpoint.surface.alternatives)' "$i.json" >"$i-single.json"
done
[ -z "${BEFORE:-}" ] || tune "$BEFORE" before
names=("${tunings[@]}" "${tunings[@]/%/-single}" ${BEFORE:+before})

on_shapes() {
    local caller=("$BUILD/tools/caller" -i -w 1 -r 2) set
    case $1 in
    stock) "${caller[@]}" "${shapes[@]}" ;;
    # Its threads would otherwise spin through the next player's turn.
    openblas) OPENBLAS_THREAD_TIMEOUT=18 "$BUILD/tools/openblas" "${shapes[@]}" ;;
    set*)
        set=${sets[${1#set}]}
        "${caller[@]}" -o "$([[ $set = Xgemm:* ]] && echo 1 || echo 100000)" -s "$set" "${shapes[@]}"
        ;;
    before) "$BEFORE" run --db before.json -- "${caller[@]}" "${shapes[@]}" ;;
    *) switchpoint run --db "$1.json" -- "${caller[@]}" "${shapes[@]}" ;;
    esac
}

mapfile -t numbered < <(printf 'set%s\n' "${!sets[@]}")
play_anew 150 on_shapes stock openblas "${names[@]}" "${numbered[@]}" >timings
best_of timings sets "${numbered[@]}"
for name in "${names[@]}"; do
    figure "$name: $(ratios timings stock "$name" | geometric_mean) of stock's speed," \
        "$(ratios timings sets "$name" | geometric_mean) of each shape's best set's," \
        "$(ratios timings openblas "$name" | geometric_mean) of OpenBLAS's;" \
        "the most time against stock:$(slowest timings "$name" stock)"
done
