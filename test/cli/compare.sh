#!/usr/bin/env bash
# `compare` on a store of release 1.0, on exported runs and on timing tables, with no device.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
gunzip -c "$ROOT/test/released/1.0/inputs/samples.sqlite.gz" >samples.sqlite
store=(--store samples.sqlite)

ok switchpoint history "${store[@]}" && prints '\([0-9]+ s; CLBlast 1\.5\.3; driver .+\)'
ok switchpoint history "${store[@]}" --export 1 --json --out old.json
ok switchpoint history "${store[@]}" --export 1 --out old.csv
for old in 1 old.json old.csv; do
    ok switchpoint compare "${store[@]}" $old 1 --json
    json '.passed and .provenance == [] and (.cases | length > 3 and all(.ratio == 1)) and .old.value > 0'
done

# changed NAME FILTER: the exported run, changed.
changed() { jq "$2" old.json >"$1.json"; }
changed slow '(.cases[] | select(.path == "direct").ms[]) *= 1.5 | .run.provenance.driver = "<new> & \"odd\"" | .run.value = 7'
exits 4 switchpoint compare old.json slow.json --junit slow.xml
prints "driver changed from '.+' to '<new> & \"odd\"'" && prints 'cases +1\.50 .* slower +direct' && prints 'T changes from [0-9]+ to 7'
grep -q 'failures="1"' slow.xml
grep -q 'name="gemm 32, direct path"><failure message="It takes 1.50 times' slow.xml
ok switchpoint compare old.json slow.json --tolerance 60%
ok switchpoint compare slow.json old.json --json && json '[.paths[].verdict] | sort == ["faster", "same"]'
ok switchpoint report "${store[@]}" --compare old.json,slow.json --out report.html
grep -q 'Comparison of slow.json with old.json' report.html
grep -q '&#60;new&#62;' report.html

# A new wrong result comes before a slowdown, and an old one is no news.
changed wrong '.cases[].ms[] *= 3 | .cases[0] += {outcome: "wrong", cause: "a < b"}'
changed crashed '.cases[0] += {outcome: "failed", cause: "a crash"}'
exits 3 switchpoint compare old.json wrong.json --json --junit wrong.xml
json '.slower and (.new_failures | length == 1 and .[0].in_both_runs)'
grep -q 'message="wrong: a &#60; b"' wrong.xml
exits 3 switchpoint compare crashed.json wrong.json
ok switchpoint compare wrong.json wrong.json && prints '0 new, 1 as before, 0 gone'
ok switchpoint compare wrong.json old.json && prints '0 new, 0 as before, 1 gone'

# A table as a spreadsheet saves it, and a table beside a run of another precision.
{ printf '\xef\xbb\xbfMy timings\r\n\r\n' && sed 's/,/;/g; s/$/\r/' old.csv; } >saved.csv
ok switchpoint compare old.csv saved.csv --json && json '.cases | all(.ratio == 1)'
changed double '.cases[].case |= sub("precision=32"; "precision=64")'
ok switchpoint compare old.csv double.json --json && json '.paths[0].label == "gemm 64"'

refuses 'no case in common' switchpoint compare old.json double.json
refuses 'no run 99' switchpoint compare "${store[@]}" 1 99
refuses 'use a percentage' switchpoint compare old.json old.json --tolerance -1
refuses "holds no run's samples" switchpoint compare old.json "$DATA/tuner.json"
changed bad '.cases[0].ms = [0]' && refuses 'bad.json.*not a number above zero' switchpoint compare old.json bad.json
changed later '.format = 2' && refuses 'later release' switchpoint compare old.json later.json
refuses 'samples.sqlite' switchpoint compare "${store[@]}" 1 1 --junit samples.sqlite
refuses '--from cannot be used with --like' switchpoint tune --like old.json --from 64
