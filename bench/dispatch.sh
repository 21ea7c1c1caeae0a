#!/usr/bin/env bash
# What switching costs a program under `run`, and what it gets of GEMV's speed. The programs that
# are compared take turns, and each figure is the median of the turns' ratios.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
caller=$BUILD/tools/caller
switchpoint tune --db run.json --json >tune.out 2>>log
for path in direct:2642245 indirect:1; do
    jq ".sections[0].switchpoint |= (del(.surface) | .threshold = ${path#*:})" run.json >"${path%:*}.json"
done
under() { switchpoint run --db "$1.json" -- "$caller" "${@:2}"; }

tokens=(-i -w 1 -r 3 2048x1x1024 1x4096x1024)
start_player run under run "${tokens[@]}"
start_player gemv under direct -v "${tokens[@]}"
start_player untuned under direct "${tokens[@]}"
play 2 101 run gemv untuned >tokens
while read -r shape share; do
    figure "$shape under run: $(calc "100 * $share")% of a GEMV call's speed, and $(calc "$(ratios tokens untuned run | sed -n "s/^$shape //p")") times the direct path's"
done < <(ratios tokens gemv run)

# Of these, the two smallest that the surface sends down different paths.
declare -A first
for shape in 64x64x65 128x128x127 128x128x192 192x192x128 256x256x192 256x256x320 384x384x320; do
    path=$(switchpoint which --db run.json --beta 0 $shape --json | jq -r .run.path)
    first[$path]=${first[$path]:-$shape}
done
# Its volume would send this one down the other path, as far as T goes.
pair=(32x32x4096 "${first[indirect]}")
for threads in 1 4; do
    rounds=(-e -t "$threads" -w 20 -r 60)
    for _ in $(seq 21); do
        mixed=$(under run "${rounds[@]}" "${pair[@]}" | tee paths | tail -n 1)
        calc "$mixed / ($(under direct "${rounds[@]}" "${pair[0]}" | tail -n 1) + $(under indirect "${rounds[@]}" "${pair[1]}" | tail -n 1))"
    done >alternating
    figure "$(head -n 2 paths | cut -d ' ' -f 1,2 | xargs), alternating on $threads threads: $(median <alternating) times their time, each alone on its path"
done

# CLBlast refuses these calls once it has looked up its parameters and its program.
for _ in $(seq 21); do
    calc "$(under run -n 20000 "${pair[@]}") - $(under direct -n 20000 "${pair[@]}")"
done >added
figure "added to a call that changes path, over a run that only sets T: $(median <added) us"
