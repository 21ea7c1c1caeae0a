#!/usr/bin/env bash
# Tuning a simulated GPU: T off the grid, watchdogs, and what later commands make of the result.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export GPU_STATE=$work/state GPU_PROFILE=laptop GPU_CROSSOVER=24
db=data/switchpoint/database.json
gpu() { LD_PRELOAD=$TOOLS/libgpu.so "$@"; }
# Only plain GEMM is simulated.
tune() { gpu switchpoint tune --routine gemm "$@"; }
kills() { "$TOOLS/gpu_state" | jq .kills; }
nearly_best() { [ "$("$TOOLS/gpu_regret" "$1" | jq '.excess <= 1')" = true ] || fail "T = $1 loses too much"; }

# Below the grid. Everything that applies T has it, and CLBlast's files keep to their grid.
ok tune --json
json '.results[0] | .value < 64 and .grid_value == 64 and .confirmed and .range.low <= .value and .value <= .range.high'
json '.results[0] | (.candidates | length) == 31 and .off_grid_sizes[0].direct_ms > 0'
value=$(jq '.results[0].value' out)
nearly_best "$value"
same "$(jq -c '[.arg_from, .arg_to, .arg_step, .best_parameters, (.results | length)]' clblast_gemm_routine_32.json)" \
    '["64","2048","64","XGEMM_MIN_INDIRECT_SIZE=64",31]'
cp $db saved.json
ok tune --verbose && prints "^XGEMM_MIN_INDIRECT_SIZE = $value " && prints "^ +$value .* <- T"
# This driver builds no kernel of ours, which each command tries again. So only the dates may differ.
undated() { grep -vE '"(measured|saved)":' "$1"; }
cmp <(undated $db) <(undated saved.json)
ok switchpoint db add clblast_gemm_routine_32.json
ok gpu switchpoint db lookup && prints "=$value$"
ok switchpoint db list && prints "=$value, with a switch surface$"
ok gpu switchpoint which 48x48x48 --json && json '.run.path == "indirect"'
ok switchpoint db export --database-json theirs.json
same "$(jq '.sections[0].results | length' theirs.json)" 31
ok tune --to 2048 --json --no-save && json '.results[0] | .value == 64 and (has("off_grid_sizes") | not)'

# Above it.
rm -r data state
export GPU_PROFILE=datacentre GPU_CROSSOVER=2600
ok tune --no-surface --json && json '.results[0] | .value > 2048 and .grid_value == 1984'
nearly_best "$(jq '.results[0].value' out)"

# Where sizes alternate, each indirect call allocates. At 1024 that is more than the path saves.
rm -r data state
unset GPU_CROSSOVER
ok tune --no-surface --json && json '.results[0].value > 1100'
nearly_best "$(jq '.results[0].value' out)"
ok tune --shape 1024 --shape 1088 --json && json '[.results[0].shapes[].faster] == ["direct", "direct"]'
ok tune --shape 1088 --json && json '.results[0].shapes[0].faster == "indirect"'
ok gpu switchpoint tune --like "$(jq '.results[0].run' out)" --json && json .compared.passed

# A phone's watchdog is never met. One that comes earlier than expected is held against no path.
export GPU_PROFILE=phone GPU_CROSSOVER=300 GPU_SLOWDOWN=16 GPU_WATCHDOG_MS=500
rm -r data state
ok tune --json && json '.saved and .results[0].ceiling < 1984'
nearly_best "$(jq '.results[0].value' out)"
same "$(kills)" 0
for crash in 0 1; do
    rm -r data state
    # An exhaustive surface is slow to learn, so only the first turn has one.
    sweep=(--effort exhaustive --runs 1 --call-limit 60)
    ((crash == 0)) || sweep+=(--no-surface)
    GPU_WATCHDOG_CRASH=$crash ok tune "${sweep[@]}" --json
    warns "not timed: .* the driver's watchdog"
    json '.saved and .results[0].failures == 0'
    nearly_best "$(jq '.results[0].value' out)"
    before=$(kills)
    ((before >= 1 && before <= 2)) || fail "$before kills"
    ok tune "${sweep[@]}"
    same "$(kills)" "$before"
    ok switchpoint history --export 1 --out samples.csv
    ok switchpoint score samples.csv --json && json '.results[0] | .failures == 0 and .value < 1000'
done

# The user's limit holds for a workload too, and a call past it does not stop the others.
rm -r data state
unset GPU_WATCHDOG_MS
ok tune --shape 128 --shape 1984 --call-limit 0.1 --json
warns '1984x1984x1984, direct path: not timed: the call would take about'
json '.saved and .results[0].covered < 0.01'
same "$("$TOOLS/gpu_state" | jq '.longest_ms < 200')" true
ok tune --shape 128 --shape 1984 --json && json '.results[0].covered == 1'
exits 1 tune --call-limit 0.000001 && warns 'no size .* --call-limit'
refuses 'call-limit' switchpoint tune --call-limit 0
