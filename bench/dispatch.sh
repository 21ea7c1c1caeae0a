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
play 2 201 run gemv >tokens
play 2 21 run untuned >gains
while read -r shape share; do
    figure "$shape under run: $(calc "100 * $share")% of a GEMV call's speed, and $(calc "$(ratios gains untuned run | sed -n "s/^$shape //p")") times the direct path's"
done < <(ratios tokens gemv run)

# Both programs send the two shapes down the same paths. One needs only T = 100 for that. The other
# has a T that would send both direct, and a model that overrules it, so each call switches.
pair=(48x48x64 96x96x128)
jq '.sections[0].switchpoint |= (del(.surface) | .threshold = 100)' run.json >fixed.json
jq '.sections[0].switchpoint |= (.threshold = 2642245 | .surface += {margin: 1.01, gemv_up_to: 0}
    | .surface.weights += {direct: ([0, 1e-6] + [range(10) * 0]), indirect: ([1] + [range(11) * 0])})' run.json >switching.json
for db in fixed switching; do
    [ "$(under $db "${pair[@]}" | cut -d ' ' -f 2 | xargs)" = 'direct indirect' ]
done
for threads in 1 4; do
    for db in fixed switching; do
        start_player $db$threads under $db -e -t $threads -w 3 -r 20 "${pair[@]}"
    done
    play 1 301 fixed$threads switching$threads >alternating
    figure "${pair[*]} in turn, $threads threads: $(ratios alternating switching$threads fixed$threads | cut -d ' ' -f 2) times as long with a switch at every call"
done

# CLBlast refuses these calls once it has looked up its parameters and its program.
for _ in $(seq 21); do
    calc "$(under switching -n 20000 "${pair[@]}") - $(under fixed -n 20000 "${pair[@]}")"
done >added
figure "added to a call by the switch: $(median <added) us"
for _ in $(seq 21); do
    calc "$(under switching -n 20000 "${pair[@]}") - $("$caller" -n 20000 "${pair[@]}")"
done >added
figure "added to such a call by run in all: $(median <added) us"
