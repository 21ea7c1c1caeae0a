#!/usr/bin/env bash
# Ten runs beside a process that keeps one core busy, judged on the sweep that `regret` made.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
[ -f ../regret/exhaustive.json ] || bash "$ROOT/bench/regret.sh"

timeout 900 sh -c 'while :; do :; done' &
trap 'kill $!' EXIT
for run in 1 2 3 4 5 6 7 8 9 10; do
    switchpoint tune --no-surface --fresh --no-save --json >run.json 2>>log
    value=$(jq '.results[0].value' run.json)
    figure "run $run: T $value, $(excess_regret ../regret/exhaustive.json "$value") points above the best, settled $(jq '.results[0].settled' run.json)"
done
