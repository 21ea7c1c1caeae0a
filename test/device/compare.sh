#!/usr/bin/env bash
# Tuning, repeating its cases under a worse driver, comparing and reporting, one after another.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok switchpoint tune --precision single --from 64 --to 320 --no-surface
prints '^XGEMM_MIN_INDIRECT_SIZE = ' && prints 'x as fast as stock CLBlast' && prints '^Took [0-9]+ s' && prints '^Next: switchpoint run'
if grep -q 'indirect ms' out; then fail "the table is shown without --verbose"; fi
value=$(sed -n 's/^XGEMM_MIN_INDIRECT_SIZE = \([0-9]*\).*/\1/p' out)
ok switchpoint devices && prints "precision 32 .*in force under 'run': T = $value\$"
ok switchpoint db list --precision fp32 && prints '\[in force\]$'
cp data/switchpoint/database.json tuned.json

FAULT_DRIVER=9.9 ok faulty 'slow direct 1 1000' switchpoint tune --like 1 --runs 3
prints '^Next: switchpoint compare 1 2$'
cmp tuned.json data/switchpoint/database.json
cases() { switchpoint history --export "$1" --json | jq -c '[.cases[] | [.case, .path, .kernel_parameters]] | sort'; }
same "$(cases 2)" "$(cases 1)"
exits 4 switchpoint compare 1 2 --json
json '(.provenance | any(.fact == "driver" and .new == "9.9")) and (.paths | any(.path == "direct" and .verdict == "slower"))'
ok switchpoint report --markdown
same "$(grep '^## ' out | head -n 3 | xargs)" '## In force ## Gain over stock CLBlast ## Comparison of run 2 with run 1'
if grep -q 'not the one in force' out; then fail "the saved T is in force"; fi
ok switchpoint report --markdown --db none.json && prints 'not the one in force'

exits 3 faulty 'wrong indirect 64 64' switchpoint tune --like 1 --runs 1 --no-save --store data/switchpoint/samples.sqlite
exits 3 switchpoint compare 1 3 && prints 'm=64,n=64,k=64, indirect path: element'

one=(--case 'routine=gemm,precision=32,m=7,n=9,k=3' --store checks.sqlite --db tuned.json)
ok switchpoint validate "${one[@]}" --json --junit good.xml && json '.run == 1' && cp out good.json
exits 3 faulty 'wrong direct 7 7' switchpoint validate "${one[@]}" --json --junit bad.xml && cp out bad.json
bad=$(jq .run bad.json)
grep -q 'failures="0"' good.xml
grep -q 'direct path"><failure message="1 of 1 cases failed' bad.xml
exits 3 switchpoint compare --store checks.sqlite 1 "$bad" && prints '1 new, 0 as before'
exits 3 switchpoint compare good.json bad.json
ok switchpoint compare --store checks.sqlite "$bad" good.json && prints '1 gone'
refuses 'good.json is a validation and run 1 is not' switchpoint compare 1 good.json
refuses 'is a validation' switchpoint tune --like good.json
