#!/usr/bin/env bash
# `tune --kernel` on a real device, with kernels that compile quickly.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
tune() { switchpoint tune --kernel xdot,XGER --budget 3 --json "$@"; }
samples() { sqlite3 data/switchpoint/samples.sqlite 'SELECT count(*) FROM samples'; }

ok switchpoint tune --kernel all --dry-run --json
json '(.results | length) == 14 and all(.results[]; .kind == "kernel" and .evaluations > 1) and .estimated_s > ([.results[].estimated_s] | add)'
echo '{"steps":[{"kernel":"Xgemv","sizes":[256],"parameters":{"WGS1":[32,64],"WPT1":[1,2]}}]}' >gemv.json
ok switchpoint tune --plan gemv.json --dry-run --json && json '.results[0].valid == 4'
[ ! -e data ] || fail "a dry run left files"

echo precious >clblast_xger_32.json
ok tune
json '[.results[] | [.kind, .kernel, .evaluations]] == [["kernel", "Xger", 3], ["kernel", "Xdot", 3]] and .saved'
json '.results[0].verified == ["ger", "syr", "syr2", "dot", "nrm2", "asum"] and all(.results[]; .best.ms > 0)'
json '[.comparison[] | select(.stock_ms > 0 and .tuned_ms > 0).label[:3]] == ["ger", "syr", "syr", "dot", "nrm", "asu"]'
best=$(jq -c '[.results[].best.parameters]' out)
same "$(cat clblast_xger_32.json.old)" precious
same "$(jq -c '[.kernel_family, .arg_m, .arg_n, .arg_alpha, .arg_plan]' clblast_xger_32.json)" '["xger","1024","1024","2.00",null]'
same "$(jq -r .best_parameters clblast_xdot_[12]_32.json | xargs)" "$(jq -r '.[1] | "WGS1=\(.WGS1) WGS2=\(.WGS2)"' <<<"$best")"

# The posted files, the export and the database all give the winners.
ok switchpoint db export --database-json theirs.json
same "$(jq -c '[.sections[] | [.kernel, (keys[] | select(startswith("arg_")))]]' theirs.json)" \
    '[["Xdot","arg_n"],["XdotEpilogue","arg_n"],["Xger","arg_alpha","arg_m","arg_n"]]'
ok switchpoint db add --db posted.json clblast_*_32.json
ok switchpoint db add --db exported.json theirs.json
for db in data/switchpoint/database.json posted.json exported.json; do
    same "$(for kernel in Xger Xdot; do switchpoint db lookup --db $db --kernel $kernel --json; done | jq -cs 'map(.parameters)')" "$best"
done
ok switchpoint validate --routine ger,dot --max-size 70

before=$(samples)
ok tune && json "[.results[].best.parameters] == $best" && same "$(samples)" "$before"
[ ! -e clblast_xger_32.json.old2 ] || fail "our own file was set aside"

# Work-groups of two are fast on PoCL and right on DOT, but lose accuracy on a long sum of squares.
echo '[{"kernel": "Xdot", "search": 2, "parameters": {"WGS1": [2], "WGS2": [2]}}]' >narrow.json
refuses 'no candidate is valid' switchpoint tune --plan narrow.json --db narrow.db
