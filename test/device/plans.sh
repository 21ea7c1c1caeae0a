#!/usr/bin/env bash
# Plans on a real device, mostly with own kernels, which compile quickly.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

for name in quick thorough; do
    ok switchpoint tune --plan $name --dry-run --json
    json '(.results | length) > 4 and all(.results[]; .valid > 0 and .estimated_s > 0)'
done
[ ! -e data ] || fail "a dry run left files"

cp "$ROOT"/examples/tiled/* .
ok switchpoint tune --plan plan.json --no-surface --out results --json
json '[.results[0, 1].winners | length] == [2, 1] and .results[2].ranges[0].from == 32 and .results[2].ranges[-1].to == 320'
json '.results[2].contest[0].tiled_gemm_ms > 0'
same "$(wc -l <results/step1_work_per_item_32.csv)" 5
ok switchpoint db lookup --kernel tiled_gemm && prints '^WORK_N='
grep -q '{"tiled_gemm", 32' results/switchpoint_db.h

# A rerun measures nothing, and an edit only what it changes.
samples() { sqlite3 data/switchpoint/samples.sqlite "SELECT count(*) FROM samples WHERE $1"; }
all=$(samples 1) shallow=$(samples "settings LIKE '%DEPTH=16%'")
ok switchpoint tune --plan plan.json --no-surface && same "$(samples 1)" "$all"
jq '.steps[1].parameters.DEPTH = [8] | del(.steps[2])' "$ROOT/examples/tiled/plan.json" >plan.json
ok switchpoint tune --plan plan.json
(($(samples "settings LIKE '%DEPTH=8%'") > 0 && $(samples "settings LIKE '%DEPTH=16%'") < shallow + 30)) || fail "the edit redid the wrong steps"

cat >flawed.cl <<'END'
__kernel void flawed(int m, int n, int k, __global const REAL *a, __global const REAL *b, __global REAL *c) {
    int row = get_global_id(1), column = get_global_id(0);
    if (row >= m || column >= n || (FLAW == 1 && row == 5 && column == 6)) return;
    if (FLAW == 2) ((volatile __global REAL *)c)[1L << 44] = 0;
    REAL sum = 0;
    for (int d = 0; d < k; d += FLAW == 3 && k != 64 ? 2 : 1) sum += a[row * k + d] * b[d * n + column];
    for (int again = 0; FLAW == 0 && again < 2000 && k == 64; again++) ((volatile __global REAL *)c)[row * n + column] = 0;
    c[row * n + column] = sum;
}
END
step() { echo "[{\"kernel\": \"flawed\", \"source\": \"flawed.cl\", \"sizes\": [64], \"parameters\": {\"GROUP_M\": 2, \"GROUP_N\": $1, \"WORK_M\": 1, \"WORK_N\": 1, \"FLAW\": $2}}]" >flawed.json; }
step 8 '[0, 1, 2, 3]'
ok switchpoint tune --plan flawed.json --json
json '.results[0] | .wrong == 2 and .failed == 1 and .winners[0].parameters.FLAW == 0'
warns 'FLAW=1.*element \(5, 6\) is nan' && warns 'FLAW=2.*crash' && warns 'FLAW=3.*is wrong at .*67x129x35'
step 1000000 0
refuses 'no candidate is valid' switchpoint tune --plan flawed.json
warns '1: GROUP_N \* GROUP_M is above'
step 8 0
sed -i 's/REAL sum/REEL sum/' flawed.cl
refuses "flawed.cl:5.*REEL" switchpoint tune --plan flawed.json

echo '[{"kernel": "Pad", "sizes": [100], "parameters": {"PAD_DIMX": [8]}}]' >pad.json
ok switchpoint tune --plan pad.json --dry-run --json && json '.results[0].valid == 1'
tuner_file . >clblast_copy_32.json
echo '[{"kernel": "Copy", "sizes": [64], "parameters": {"COPY_WPT": [2]}}]' >copy.json
ok switchpoint tune --plan copy.json --runs 1
same "$(cut -d , -f 1 step1_Copy_32.csv | xargs)" 'candidate untouched Copy: COPY_DIMX=16 COPY_DIMY=8 COPY_VW=2 COPY_WPT=2 Copy: COPY_DIMX=16 COPY_DIMY=8 COPY_VW=2 COPY_WPT=1'
