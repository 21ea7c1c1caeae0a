#!/usr/bin/env bash
# `run`, `record` and `which`, on programs that know only CLBlast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# T is 100, and 16x16x8192 is far faster on the direct path.
own_database >db.json
run=(switchpoint run --db db.json --)
paths() { same "$(cut -d ' ' -f 2 out | xargs)" "$1"; }

ok "$TOOLS/caller" -q 1 99x99x99 100x100x100 && paths 'direct direct'
for program in caller caller_cxx caller_dlopen; do
    ok "${run[@]}" "$TOOLS/$program" -r 2 99x99x99 16x16x8192 100x100x100 16x16x8191 512x512x8
    paths 'direct direct indirect indirect direct'
    quiet
    ok "${run[@]}" "$TOOLS/$program" -o 50 -q 1 49x49x49 50x50x50 && paths 'direct indirect'
    ok switchpoint record --out shapes.csv -- "$TOOLS/$program" -o 100 -r 3 8x9x10 20x30x40c
    same "$(cut -d , -f 1-7 shapes.csv | xargs)" 'm,n,k,count,routine,precision,layout 20,30,40,3,gemm,32,col 8,9,10,3,gemm,32,row'
done
ok "${run[@]}" "$TOOLS/caller" -o 50 16x16x8192 && paths indirect
ok "${run[@]}" "$TOOLS/caller" -t 8 -r 10 16x16x8192 128x128x128 7x7x7 512x512x8 && quiet
ok env SWITCHPOINT_DB=db.json SWITCHPOINT_VERBOSE=1 LD_PRELOAD="$BUILD/libswitchpoint-preload.so" "$TOOLS/caller" -q 1 100x100x100
paths indirect && warns 'applied GemmRoutine, precision 32: XGEMM_MIN_INDIRECT_SIZE=100'
ok "${run[@]}" sh -c "cd / && $TOOLS/caller -q 1 100x100x100; true" && paths indirect && quiet

# PoCL can offer several devices, of which the database knows those of one kind.
if grep -q 'Portable Computing' <<<"$(switchpoint devices --json | jq '.devices[0].platform_name')"; then
    POCL_DEVICES='basic pthread pthread' ok "${run[@]}" "$TOOLS/caller" -a 100x100x100
    paths 'direct indirect indirect'
fi

# Trouble leaves CLBlast as it was, with one warning.
echo '{"format": 1, "sections": [' >broken.json
for other in broken.json missing.json "$DATA/database-v1.json"; do
    ok switchpoint run --db "$other" -- "$TOOLS/caller" -q 1 100x100x100 && paths direct
    same "$(wc -l <err)" 1
done
jq '.sections[0].switchpoint.provenance.driver = "0.1"' db.json >stale.json
ok switchpoint run --db stale.json -- "$TOOLS/caller" -q 1 100x100x100 && paths indirect && warns "stale.*driver changed from '0.1'"

exits 7 switchpoint run --db db.json --verbose -- sh -c 'cat; printf "%s|" "$@"; echo oops >&2; exit 7' sh 'a b' --json <<<in
same "$(xargs <out)" 'in a b|--json|'
warns oops && warns 'no CLBlast call was seen'
exits 127 "${run[@]}" ./absent
exits 143 "${run[@]}" sh -c 'kill -TERM $$'
exits 9 timeout --foreground --preserve-status 1 "${run[@]}" sh -c 'trap "exit 9" TERM; while :; do sleep 0.1; done'

exits 137 switchpoint record --out shapes.csv -- sh -c "$TOOLS/caller -t 2 8x9x10; exec $TOOLS/caller -f -r 5 8x9x10"
same "$(tail -n +2 shapes.csv | cut -d , -f 1-4)" 8,9,10,7
ok switchpoint record --out shapes.csv -- "$TOOLS/caller" -d 600 && same "$(wc -l <shapes.csv)" 601
ok switchpoint tune --workload shapes.csv --runs 1 --db tuned.json --json
json '.results[0] | (.shapes | length) == 600 and .shapes[0].m == 50 and .total_ms.per_shape <= .total_ms.single and .total_ms.single <= .total_ms.previous'

ok switchpoint which 16x16x8192 --db db.json --json && json '.now.path == "direct" and .run.path == "direct" and (.run.reason | test("10.000 ms there, and at 500.000 ms"))'
ok switchpoint which 512x512x8 --db db.json --json && json '.run.path == "direct"'
ok switchpoint which 100 --db db.json && prints 'under run: +indirect'
