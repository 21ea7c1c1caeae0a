#!/usr/bin/env bash
# The regret of the values that `speed` chose, on an independent exhaustive sweep. The sweep runs
# in pieces of under a minute, and goes on from the store if it is stopped.
KEEP_WORK=1
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

until [ -s exhaustive.json ] && [ "$(jq '.results[0].complete' exhaustive.json)" = true ]; do
    switchpoint tune --no-surface --effort exhaustive --time-limit 50 --no-save --json >exhaustive.json 2>>log
done
figure "exhaustive: T $(jq '.results[0].value' exhaustive.json)"
for effort in normal quick; do
    [ -f "../speed/$effort.values" ] || continue
    figure "$effort, points above the best T: $(while read -r t; do excess_regret exhaustive.json "$t"; done <"../speed/$effort.values" | xargs)"
done
