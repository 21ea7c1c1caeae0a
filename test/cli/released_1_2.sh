#!/usr/bin/env bash
# What release 1.2 printed is still printed, and the files that it wrote are still read whole.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
RELEASE=1.2
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

while IFS='|' read -r name status arguments; do
    released "$status" "$arguments"
    keeps "$name" out
done < <(rows commands.txt)

ok switchpoint db add database.json --db added.json
cmp added.json "$RELEASED/inputs/database.json"
ok switchpoint report --markdown --store samples.sqlite --db database.json && prints '^## Example CPU' && quiet

# Each alternative is still a variant, and the table knows its driver.
for profile in '' products; do
    ok switchpoint db header --db database.json ${profile:+--profile $profile}
    jq -r --arg name "$profile" '(if $name == "" then . else .profiles[] | select(.name == $name) end)
        | .sections[].switchpoint.surface.alternatives[]?.parameters' database.json >alternatives
    while read -r parameters; do prints "$parameters"; done <alternatives
    [ -n "$profile" ] || test -s alternatives
    prints '"3.1\+debian"'
done
# That release saved an Xdot with 8 partial sums.
ok switchpoint db header --db database.json --profile long-dot && warns 'Xdot .* left out: .* long sums inexact' && lacks out 'Xdot: '
