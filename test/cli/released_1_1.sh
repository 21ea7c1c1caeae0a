#!/usr/bin/env bash
# What release 1.1 printed is still printed, and the files that it wrote are still read whole.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
RELEASE=1.1
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

while IFS='|' read -r name status arguments; do
    released "$status" "$arguments"
    keeps "$name" out
done < <(rows commands.txt)

ok switchpoint db add database.json --db added.json
cmp added.json "$RELEASED/inputs/database.json"
ok switchpoint db header --db database.json --profile example && prints 'XgemvFastRot: ' && prints '\{700, 9, 9, 1\}'
ok switchpoint report --markdown --store samples.sqlite --db database.json && prints '^## Example CPU' && quiet
