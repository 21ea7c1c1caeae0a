#!/usr/bin/env bash
# The samples that release 1.0 stored still answer the same commands, and lead to the same results.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

# The copy of the store is made to look as if this device had just filled it. TRSV runs under its T.
ok switchpoint devices --json
jq -r --arg q "'" 'def sql: $q + gsub($q; $q + $q) + $q;
    .devices[0] | "UPDATE runs SET
        device = \("\(.name) (\(.vendor) \(.type)\(if .architecture == "" then "" else ", " + .architecture end))" | sql),
        provenance = json_patch(provenance, \({driver, platform_version, clblast} | tojson | sql)),
        started = \(now | strftime("%Y-%m-%dT%H:%M:%S.000Z") | sql);
        UPDATE samples SET path = \("T=\(.thresholds["32"])" | sql) WHERE settings LIKE \("Trsv%" | sql);"' out | sqlite3 samples.sqlite
unset CLBLAST_BUILD_OPTIONS

# A wrong result that release 1.0 stored binds this release too. Without it, the results are the same.
cp samples.sqlite bound.sqlite
ok switchpoint tune --shape 64 --store bound.sqlite --no-save --json && json '.results[0].value > 96'
sqlite3 samples.sqlite "DELETE FROM samples WHERE outcome = 'wrong'"

# Guarded calls and long sums verify a result, so they may be measured anew. So may the variants that release 1.0
# did not have, which have parameters of their own.
timing_samples() {
    sqlite3 samples.sqlite "SELECT run, problem, path, settings, count(*) FROM samples
        WHERE run <= 9 AND path != 'gemv' AND settings NOT LIKE path || ':%'
            AND problem NOT LIKE '%guard=yes%' AND problem NOT LIKE '%values=equal%'
        GROUP BY 1, 2, 3, 4"
}
timing_samples >before

# These members depend on the machine, on the database in force or on the time.
portable='del(.device, .files, .saved) | walk(if type == "object" then
    del(.previous, .gain, .skinny, .notes, .measured_at, .run, .reused, .device_ms) else . end)'
while IFS='|' read -r name status replay _ arguments; do
    [ -n "$replay" ] || continue
    released "$status" "$arguments" --store samples.sqlite --no-save --json
    keeps "measured-$name.json" out "$portable"
    timing_samples | diff before - || fail "the replay of '$name' took new samples"
done < <(rows measured.txt)
