#!/usr/bin/env bash
# What release 1.0 printed is still printed, and the files that it wrote are still read.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

# The comparison itself allows a new member and nothing else.
echo '{"a": [1, {"b": 2}], "c": null}' >old.json
same "$(losses old.json <(jq '.d = 1 | .a[1].e = 2' old.json))" ''
for change in 'del(.c)' '.a[1].b = 3' '.a[0] = "1"' '.a += [3]' '.a |= reverse' empty '., .'; do
    [ -n "$(losses old.json <(jq "$change" old.json))" ] || fail "the comparison misses $change"
done

while IFS='|' read -r name status arguments; do
    released "$status" "$arguments"
    keeps "$name" out
done < <(rows commands.txt)

for folder in crossover failed; do
    keeps $folder/clblast_gemm_routine_32.json $folder/clblast_gemm_routine_32.json
    keeps $folder/gemm_32.csv $folder/gemm_32.csv
    while read -r row; do
        grep -qF -- "$row" $folder/switchpoint_db.h || fail "$folder/switchpoint_db.h lacks $row"
    done <"$RELEASED/expected/$folder/header-rows.txt"
done

for db in database.json plan-quick.json; do
    ok switchpoint db list --db $db && prints '^gemm_routine +32 ' && quiet
    ok switchpoint db add $db --db added-$db
    cmp added-$db "$RELEASED/inputs/$db"
done

ok switchpoint history --store samples.sqlite && quiet
while read -r request; do
    grep -qF -- "$request" out || fail "the history lacks $request"
done < <(jq -r '.runs[].request' "$RELEASED/expected/history.json")

report=(switchpoint report --markdown --store samples.sqlite --db database.json)
ok "${report[@]}" && prints '^## Example CPU' && prints '^## In the database' && quiet
run=0
while IFS='|' read -r name _; do
    ok "${report[@]}" --run $((++run)) && quiet
    for value in $(jq '.results[].value // empty' "$RELEASED/expected/measured-$name.json"); do
        prints "^### .* = $value(,|$)"
    done
    case $name in
    wrong) prints '^\| 96 \| .*element \(1, 2\)' ;;
    failure) prints '^\| 64 \| failed' ;;
    esac
done < <(rows measured.txt)
same $run 9
