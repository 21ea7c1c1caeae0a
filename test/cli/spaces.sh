#!/usr/bin/env bash
# `tune --kernel` without a device: replayed spaces, refusals, and what `db` does with kernel results.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
replay() { switchpoint tune --kernel copy --json --replay "$@"; }

# The best lies where no device of CLBlast's has its winner.
awk 'BEGIN { print "COPY_DIMX,COPY_DIMY,COPY_VW,ms"
    for (x = 0; x < 7; x++) for (y = 0; y < 7; y++) for (w = 0; w < 5; w++)
        print 2 ^ x "," 2 ^ y "," 2 ^ w "," (x == 5 && y == 3 ? "failed" : 1.5 + (x - 1) ^ 2 + (y - 6) ^ 2 + (w - 3) ^ 2) }' >space.csv
ok replay space.csv --budget 60
json '.results == [.results[0]] and (.results[0] | .kind == "kernel" and .kernel == "Copy" and .evaluations == 60)'
json '.results[0].best == {parameters: {COPY_DIMX: 2, COPY_DIMY: 64, COPY_VW: 8}, ms: 1.5} and .saved == false'
[ ! -e data ] || fail "a replay left files"
cp out clean.json
{ printf 'My GPU\r\n\r\n' && tr 'A-Z,.' 'a-z;,' <space.csv | sed 's/$/\r/'; } >typed.csv
ok replay typed.csv --budget 60 && cmp out clean.json
ok replay space.csv --budget 2000 && json '.results[0] | .evaluations == 245 and .failed == 5'
ok replay space.csv --budget 1 && json '.results[0].evaluations == 1'

# A larger budget continues a smaller one, and another seed takes another way.
tried() { replay space.csv --out "$1" "${@:2}" >/dev/null && cut -d , -f 1 "$1"/step1_Copy_32.csv | head -n 13; }
same "$(tried short --budget 12)" "$(tried long --budget 30)"
[ "$(tried short --budget 12)" != "$(tried other --budget 12 --seed 2)" ] || fail "the seed has no effect"

printf 'MWG,ms\n16,1\n' >other.csv
refuses 'names no parameter of Copy' replay other.csv
printf 'COPY_VW,ms\n1,0\n' >zero.csv
refuses 'line 2.*above zero' replay zero.csv
printf 'COPY_VW,ms\n1,-1\n' >failed.csv
exits 1 replay failed.csv && warns 'has failed'
refuses 'budget.*2000' replay space.csv --budget 2001
refuses "nearest: 'Xgemv'" switchpoint tune --kernel Xgemvv
refuses 'one kernel' switchpoint tune --kernel all --replay space.csv
refuses 'need --kernel' switchpoint tune --budget 5
refuses '--plan cannot be used with --kernel' switchpoint tune --kernel all --plan quick
refuses 'no routine launches' switchpoint tune --kernel Xconvgemm --precision 3232
echo '[{"kernel": "Xdot", "search": 0}]' >plan.json
refuses '"search" must be' switchpoint tune --plan plan.json
printf 'm,n,k,routine\n8,8,8,gemm\n' >calls.csv
echo '[{"kernel": "Xdot", "sizes": "calls.csv"}]' >plan.json
refuses 'gemm in precision 32 does not launch Xdot' switchpoint tune --plan plan.json

# A plan's results at its own sizes would stop CLBlast's script.
cp "$ROOT/test/released/1.0/inputs/plan-quick.json" planned.json
ok switchpoint db export --db planned.json --database-json theirs.json && warns 'left out transpose of .*--kernel transpose'
same "$(jq -c '[.sections[].kernel_family] | unique' theirs.json)" '["gemm_routine"]'

# A T is only as good as the kernels that it was measured with.
tuner_file . >copy.json
jq --slurpfile copy copy.json '. + ($copy[0] | with_entries(select(.key | startswith("clblast_"))))' \
    "$ROOT/test/released/1.0/expected/crossover/clblast_gemm_routine_32.json" >plain.json
jq --arg with "Copy: $(jq -r '.best_parameters | sub(" ?PRECISION=32"; "")' copy.json)" '.measured_with = $with' plain.json >threshold.json
ok switchpoint db add --db lone.json threshold.json && warns 'measured with other parameters of Copy'
ok switchpoint db add --db both.json threshold.json copy.json && quiet
ok switchpoint db add --db plain.db plain.json && warns 'comes without results for Xgemm'

# The header's rows leave out parameters with which GEMV fails. Its runtime has them, with their block.
tuner_file '.kernel_family = "xgemv_fast" | .results = [[1, 4], [2, 1]] |
    .results[] |= {kernel: "XgemvFast", time: .[0], parameters: {VW2: 1, WGS2: 32, WPT2: .[1]}}' >gemv.json
ok switchpoint db add --db gemv.db gemv.json
ok switchpoint db header --db gemv.db && prints '\{1U, 32U, 1U\}' && prints 'WPT2=4", .*\}, 128, '
ok switchpoint db export --db gemv.db --database-json theirs.json && warns 'WPT2 above 1'
