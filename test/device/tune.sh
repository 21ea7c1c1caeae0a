#!/usr/bin/env bash
# The main job on a real device, and what is made from its results.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
sweep=(--from 32 --to 224 --step 32)

ok switchpoint devices --json
previous=$(jq '.devices[0].thresholds["32"]' out)
ok switchpoint tune "${sweep[@]}" --out results --json
json ".results[0] | .previous == $previous and .confirmed and .complete and .failures == 0 and .device_ms > 0"
json '.results[0] | .range.low <= .value and .value <= .range.high and (.sizes | length) == 6 and .sizes[0].direct_ms > 0'
cp out first.json
value=$(jq '.results[0].value' out)
same "$(jq '.results | min_by(.time).parameters.XGEMM_MIN_INDIRECT_SIZE' results/clblast_gemm_routine_32.json)" "$value"
ok switchpoint db lookup && prints "=$value$"
ok switchpoint history --export 1 && cmp out results/gemm_32.csv
cc -std=c99 -Wall -Wextra -Wpedantic -Werror -I results "$ROOT/examples/apply_header.c" -o apply -lclblast -lOpenCL
c++ -Wall -Wextra -Werror -I results -x c++ -fsyntax-only "$ROOT/examples/apply_header.c"
ok ./apply && prints "T = $value, 1 kernels overridden"

# The store answers: every call would crash.
cp data/switchpoint/database.json saved.json
ok faulty 'crash any 1 9999' switchpoint tune "${sweep[@]}" --out results --json
warns 'measured on 20.*reusing'
same "$(jq -c '.results[0].sizes' out)" "$(jq -c '.results[0].sizes' first.json)"
cmp data/switchpoint/database.json saved.json
ok switchpoint tune "${sweep[@]}" --fresh --no-save --verbose
prints 'Tried out: with this T, CLBlast does switch' && prints 'No result was saved'
cmp data/switchpoint/database.json saved.json
FAULT_DRIVER=9.9 ok faulty '' switchpoint tune "${sweep[@]}" --no-save
warns "not reused: the driver changed from .* to '9.9'"
ok switchpoint history --json && json '[.runs[] | .finished != null and .samples > 0 and .provenance.clblast != ""] == [true, true, true]'

# A known handicap must decide the result.
ok faulty 'slow indirect 1 96,slow direct 128 999' switchpoint tune "${sweep[@]}" -runs 2 -precision 32 -platform 0 -device 0 --no-save --json
json '.results[0] | .value == 128 and .verdict == "crossover"'

mkdir folder
tuner_file . >folder/clblast_copy_32.json
(cd folder && ok switchpoint tune --from 32 --to 64 --step 32 --no-save --json)
warns 'loaded the Copy parameters from ./clblast_copy_32.json'
json '.results[0].kernel_parameters | startswith("Copy: COPY_DIMX=16")'

ok switchpoint tune --from 32 --to 128 --step 32 --routine gemm,symm --layout all --host --out several --json
json '(.results | length) == 4 and (.joint[0].parts | length) == 4 and ([.results[].joint_value] | unique) == [.joint[0].value] and all(.results[]; (.host | has("device_from_with_transfers")))'
joint=$(jq '.joint[0].value' out)
ok switchpoint db lookup && prints "=$joint$"
same "$(jq '[.sections[].switchpoint.host // empty | length] | add' data/switchpoint/database.json)" 4
ok switchpoint tune --from 32 --to 160 --step 32 --routine trsm --effort exhaustive --runs 1 --no-save --json
json '.results[0] | (.sizes | length) == 4 and .confirmed'
ok switchpoint tune --routine trsv --runs 1 --out results --json
same "$(jq -c '[.kernel_family, .arg_n, .results[].parameters.TRSV_BLOCK_SIZE]' results/clblast_routine_xtrsv_32.json)" '["trsv_routine","1024",8,16,24,32]'
ok faulty 'slow indirect 1 99' switchpoint tune -m 16 -n 16 -k 2048 --out results --json
json '.results[0] | .shapes[0].faster == "direct" and .covered == 1'
same "$(jq -r .arg_k results/clblast_gemm_routine_single_size_32.json)" 2048

refuses "no device 99.*switchpoint devices" switchpoint tune --device 99
CLBLAST_PLATFORM=99 refuses 'no platform 99' switchpoint tune
refuses "too large for the device's memory" switchpoint tune --from 900000 --to 900001
exits 1 switchpoint tune --out first.json/below && warns 'cannot write'

name='<b>"A"&| =1 */ ??/'
FAULT_NAME=$name ok faulty 'error indirect 64 64' switchpoint tune "${sweep[@]}" --json
NAME=$name json '.device.name == env.NAME'
ok switchpoint report
grep -q '&#60;b&#62;&#34;A&#34;&#38;' report.html
same "$(grep -c -e '<b>' -e '<script' -e 'http' report.html || true)" 0
for shown in 'failed: the call gave error -4' 'old T' 'new T' 'workload, precision 32' 'block size' 'Provenance' 'never beats\|beats the host'; do grep -q "$shown" report.html; done
ok switchpoint report --markdown && prints '^\| 64 \| failed'
ok switchpoint report --svg --run 1 && prints "new T $value<"

# A time limit that ends the work after saving does not call the result incomplete. The store answers all but the calls that compile ahead.
late=(switchpoint tune --from 16 --to 64 --step 16 --db late.json --store late.sqlite --out late)
ok "${late[@]}"
rm late.json
ok faulty 'hang any 67 67' "${late[@]}" --time-limit 2
prints '^Saved in' && prints '^Took [0-9]{1,2} s' && lacks err -e incomplete -e 'Not finished'
