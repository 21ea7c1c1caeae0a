#!/usr/bin/env bash
# Suggested commands can be pasted into a shell, and every command uses the database of SWITCHPOINT_DB.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

odd="it's \$HOME; \`id\` *"
mkdir "$odd"
SWITCHPOINT_DB=$odd/db.json ok switchpoint tune --from 8 --step 8 --to 32 --effort quick
next=$(sed -n 's/^Next: \(.*\) YOUR_PROGRAM.*/\1/p' out)
ok bash -c "$next printenv SWITCHPOINT_DB"
same "$(cat out)" "$(realpath "$odd/db.json")"
SWITCHPOINT_DB=$odd/db.json ok switchpoint which 8x8x8 --json
json '.run.reason | test("the tuned T")'
ok switchpoint which 8x8x8 --db typo.json
warns 'typo.json does not exist'

ok switchpoint record --out "$odd/calls.csv" -- "$TOOLS/caller" 8x9x10
ok bash -c "$(sed -n 's/.*Next: //p' err) --dry-run --json"
json '.calls[0].k == 10'

exits 3 faulty 'wrong direct 0 9' switchpoint validate --db "$odd/db.json" --no-save --case m=8,n=8,k=8 --json
exits 3 faulty 'wrong direct 0 9' bash -c "$(jq -r '.failures[0].command' out) --no-save"

# Padding and offsets count towards the memory that a case needs.
for case in m=50,n=50,k=50,pad=100000000 m=1,n=1,k=1,pad=100000000,batch=100,routine=gemm-batched \
    m=1,n=1,k=100,layout=col,pad=100000000; do
    refuses 'too large for the device' switchpoint validate --case $case
done
