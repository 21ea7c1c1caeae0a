#!/usr/bin/env bash
# The switch surface on 150 seeded shapes that tuning never times, in a program under `run`. Each
# side is log-uniform from 1 to 4096, with 20,000 < m n k < 3e8. The programs that are compared
# take turns on each shape. KERNELS=tuned tunes the kernels first, with the quick plan.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
caller=$BUILD/tools/caller
kernels=${KERNELS:-stock}

mapfile -t shapes < <(unseen_shapes)

[ "$kernels" = stock ] || switchpoint tune --db kernels.json --plan quick >plan.out 2>>log
for effort in normal quick; do
    for try in 1 2 3; do
        [ "$kernels" = stock ] || cp kernels.json $effort$try.json
        switchpoint tune --db $effort$try.json --effort $effort --fresh --json >$effort$try.out 2>>log
    done
done

# variant NAME FILTER: normal1.json with its switch-point sections changed.
variant() { jq "(.sections[] | select(.kernel_family == \"gemm_routine\").switchpoint) |= ($2)" normal1.json >"$1.json"; }
variant direct 'del(.surface) | .threshold = 2642245'
variant indirect 'del(.surface) | .threshold = 1'
variant untuned "del(.surface) | .threshold = $(jq '.results[0].library_value' normal1.out)"
cp normal1.json run.json
for name in direct indirect untuned run; do
    start_player $name switchpoint run --db $name.json -- "$caller" -i -w 1 -r 2 "${shapes[@]}"
done
play 150 7 direct indirect untuned run >timings
ratios timings indirect direct >truth

# The mean loss to the faster GEMM path, of the "SHAPE PATH" lines on standard input.
regret() {
    awk 'NR == FNR { ratio[$1] = $2; next }
        { loss = ($2 == "direct" ? 1 / ratio[$1] : ratio[$1]) - 1; sum += loss > 0 ? loss : 0 }
        END { printf "%.1f%%", 100 * sum / FNR }' truth -
}
# regret_under FILE FILTER: that of the paths that a program takes under the changed database.
regret_under() {
    jq "(.sections[].switchpoint | select(.surface)) |= ($2)" "$1" >changed.json
    switchpoint run --db changed.json -- "$caller" "${shapes[@]}" | regret
}
figure "$kernels kernels, regret: CLBlast's T $(awk '$1 == "untuned" && $2 == 1 { print $3, $4 }' timings | regret), the tuned T alone $(regret_under normal1.json 'del(.surface)')"
for effort in normal quick; do
    figure "$kernels kernels, regret of three $effort surfaces without GEMV: $(for try in 1 2 3; do
        echo "$(regret_under $effort$try.json '.surface.gemv_up_to = 0') (T $(jq '.results[0].value' $effort$try.out))"
    done | xargs)"
done
figure "$kernels kernels, under run against CLBlast's T: $(ratios timings run untuned | awk '
    NR == FNR { path[$1, $3] = $4; next }
    {
        logs += log($2)
        gemv += path["run", $1] == "gemv"
        if ($2 > 1.25)
            slower = slower sprintf(" %s (%s, %.2f)", $1, path["run", $1] == path["untuned", $1] ? "same path" : path["run", $1], $2)
    }
    END { printf "%.2f times faster, geometric mean; %d shapes on GEMV; over 1.25 times slower:%s", exp(-logs / FNR), gemv, slower ? slower : " none" }' timings -)"

# A process can be slow on one shape for as long as it lives, so new ones repeat those shapes.
mapfile -t slower < <(ratios timings run untuned | awk '$2 > 1.25 { print $1 }')
((${#slower[@]})) || exit 0
for name in untuned run; do
    start_player $name-again switchpoint run --db $name.json -- "$caller" -i -w 1 -r 2 "${slower[@]}"
done
play ${#slower[@]} 21 untuned-again run-again >repeats
figure "$kernels kernels, those shapes again: $(ratios repeats run-again untuned-again | xargs)"
