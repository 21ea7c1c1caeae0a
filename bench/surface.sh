#!/usr/bin/env bash
# The switch surface on 150 seeded shapes that tuning never times, in a program under `run`. Each
# side is log-uniform from 1 to 4096, with 20,000 < m n k < 3e8. The programs that are compared
# take turns on each shape. A regret is the mean time lost to the fastest of the three paths.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
mapfile -t shapes < <(unseen_shapes)
caller=("$BUILD/tools/caller")

for effort in normal quick; do
    for try in 1 2 3; do
        switchpoint tune --db $effort$try.json --effort $effort --fresh --json >$effort$try.out 2>>log
    done
done

# changed FILTER: normal1.json with its switch-point section changed.
changed() { jq "(.sections[].switchpoint | select(.surface)) |= ($1)" normal1.json; }
changed 'del(.surface) | .threshold = 2642245' >direct.json
changed '.surface |= (.gemv_up_to = 0 | .margin = 1.04 | .weights.direct[0] = 1e9)' >indirect.json
changed '.surface |= (.gemv_up_to = 16 | .gemv_margin = 1 | .weights.gemv |= map(0))' >gemv.json
changed "del(.surface) | .threshold = $(jq '.results[0].library_value' normal1.out)" >untuned.json
changed 'del(.surface)' >alone.json
under() { switchpoint run --db "$1.json" -- "${caller[@]}" -i -w 1 -r 2 "${shapes[@]}"; }
LIVES=${LIVES:-3} play_anew 150 under direct indirect gemv untuned normal1 >timings
for path in direct indirect gemv; do
    ratios timings $path direct | awk -v path=$path 'NR == FNR { if ($1 == path && $4 == path) has[$3]; next } $1 in has { print $1, path, $2 }' timings -
done >truth

# regret NAME: that of the paths that a program takes under the database, and its worst shape.
regret() {
    switchpoint run --db "$1.json" -- "${caller[@]}" "${shapes[@]}" | tee "$1.paths" | awk '
        NR == FNR { ms[$1, $2] = $3; if (!($1 in least) || $3 < least[$1]) least[$1] = $3; next }
        { ratio = ms[$1, $2] / least[$1]; sum += ratio - 1; if (ratio > worst) worst = ratio }
        END { printf "%.1f%% (worst %.2f)", 100 * sum / FNR, worst }' truth -
}
figure "regret: CLBlast's T $(regret untuned), the tuned T alone $(regret alone)"
for effort in normal quick; do
    figure "regret of three $effort surfaces: $(regret ${effort}1), $(regret ${effort}2), $(regret ${effort}3)"
done
figure "under run: $(ratios timings untuned normal1 | geometric_mean) of the speed with CLBlast's T; the most time against that:$(slowest timings normal1 untuned)"
