#!/usr/bin/env bash
# Importing, editing and looking up.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
db=data/switchpoint/database.json
lookup() { ok switchpoint db lookup --type GPU --vendor "$1" --architecture "$2" --name "$3" --kernel "${4:-Copy}" --precision "${5:-32}" --json; }

ok switchpoint db add "$DATA/tuner.json" "$DATA/database-v1.json"
cp $db first.json
ok switchpoint db add "$DATA/tuner.json" "$DATA/database-v1.json" first.json
cmp $db first.json
same "$(jq -c . $db)" "$(jq -cS . $db)"
ok switchpoint db add --db v1.json "$DATA/database-v1.json"
cmp v1.json "$DATA/database-v1.json"

lookup Acme R1 'Rocket  '
json '.level == "device" and .parameters.COPY_DIMX == 16'
lookup Acme R1 Other && json '.level == "architecture"'
lookup Acme R2 Rocket && json '.level == "vendor"'
lookup Other R1 Rocket && json '.level == "global"'
lookup Acme R1 Rocket Copy 64 && json '.level == "global" and .precision == "32"'
ok switchpoint db lookup --type gpu --vendor Acme --architecture R1 --name Rocket
prints '^XGEMM_MIN_INDIRECT_SIZE=100$'

# Equal parameters keep the lower time. The largest problem speaks for the device.
tuner_file '.results[0].time = 0 | .results[1].time = 5' | sed 's/$/\r/; 1s/^/\xEF\xBB\xBF/' >faster.json
tuner_file '.arg_m = "64" | .results[2].time = 0.001' >small.json
tuner_file 'del(.arg_m) | .clblast_device_architecture = "R2"' >bare.json
ok switchpoint db add faster.json small.json bare.json
same "$(jq -c '[.sections[] | select(.arg_m == "1024") | .results[][1]]' $db)" '[0,1,1.02]'
lookup Acme R1 Rocket && json '.parameters.COPY_DIMX == 8'
lookup Acme R2 Rocket && json '.level == "device" and .parameters.COPY_DIMX == 16'

switch_run() { tuner_file ".kernel_family = \"gemm_routine\" | .clblast_device_name = \"Sled\" | .results = [$1 | {kernel: \"gemm_kernel_selection\", time: .[1], parameters: {XGEMM_MIN_INDIRECT_SIZE: .[0]}}]" >run.json; }
switch_run '[64, 0.01], [128, 0.5]' && ok switchpoint db add run.json
switch_run '[64, 0.9], [128, 0.2]' && ok switchpoint db add run.json
lookup Acme R1 Sled GemmRoutine && json '.parameters.XGEMM_MIN_INDIRECT_SIZE == 128'

tuner_file '.kernel_family = "xgemm_1" | .results[].parameters |= {MWG: .COPY_DIMX} | .results[2].parameters += {GEMMK: 1, KREG: 4}' >old.json
ok switchpoint db add old.json
lookup Acme R1 Rocket Xgemm && json '.parameters == {GEMMK: 0, KREG: 1, MWG: 16}'

# CLBlast's database, in both its forms.
ok switchpoint db export --database-json theirs.json
jq '.sections[] |= (. as $s | .results[] |= {time: .[1], parameters: ([$s.parameter_names, (.[0] | split(",") | map(tonumber))] | transpose | map({(.[0]): .[1]}) | add)} | del(.parameter_names))' theirs.json >older.json
for form in theirs older; do
    ok switchpoint db add --db $form.db $form.json
    ok switchpoint db export --db $form.db --database-json again.json
    cmp again.json theirs.json
done

cp $db before.json
bad() {
    cat >bad.json
    refuses "bad.json: .*$1" switchpoint db add run.json bad.json
    cmp $db before.json
}
tuner_file '.results = []' | bad '"results" is empty'
tuner_file '.results[1].kernel = "Other"' | bad 'results\[1\]: "kernel"'
tuner_file '.results[2].parameters.PRECISION = 64' | bad 'results\[2\]: "PRECISION"'
tuner_file 'del(.results[1].parameters.COPY_VW)' | bad 'results\[1\]: "parameters"'
tuner_file '.results[0].time = -1' | bad '"time"'
tuner_file 'del(.clblast_device_name)' | bad clblast_device_name
head -c 500 "$DATA/tuner.json" | bad 'cut off'
sed 's/2\.000/0,475/' "$DATA/tuner.json" | bad 'line 13.*475.*decimal comma'
sed 's/Rocket/The "Rocket"/' "$DATA/tuner.json" | bad 'line 11.*Rocket.*quotes'
{ echo '{"a":' && printf '[%.0s' {1..5000}; } | bad 'deeper than the limit'
ok switchpoint db add --keep-going --json bad.json run.json
json '.files == 1 and .skipped[0].file == "bad.json"'

echo '{"format": 2, "sections": [{"new": 1}]}' | tee newer.json >kept.json
refuses 'newer format version 2' switchpoint db add --db newer.json run.json
cmp newer.json kept.json
refuses 'not a switchpoint database' switchpoint db add --db small.json run.json

ok switchpoint db add-parameter --kernel Xgemm --parameter UNROLL --default 3
lookup Acme R1 Rocket xgemm && json '.parameters.UNROLL == 3 and .parameters.MWG == 16'
ok switchpoint db prune
ok switchpoint db list --family xgemm --json && json '[.sections[].results] == [2]'
ok switchpoint db export --kernel-tuner kt.json --kernel Xgemm --top 1
same "$(jq -c '[.version_number, (.data[] | .device_name, .problem_size, .tunable_parameters.MWG, .time)]' kt.json)" '["1.0","Rocket","1024",16,1]'
refuses 'say what to remove' switchpoint db remove
refuses 'no section matches' switchpoint db remove --device Nobody
ok switchpoint db remove --device Rocket --family copy --json && json '.removed == 3'

for i in $(seq 20); do tuner_file ".clblast_device_name = \"D$i\"" >"many$i.json"; done
for i in $(seq 20); do switchpoint db add --db shared.json "many$i.json" >/dev/null & done
wait
same "$(jq '.sections | length' shared.json)" 20

ok switchpoint db header --db "$ROOT/database/database.json"
cmp out "$ROOT/database/switchpoint_db.h" || fail "database/switchpoint_db.h is stale: build the target sp_database_header"
