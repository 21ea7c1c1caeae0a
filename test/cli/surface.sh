#!/usr/bin/env bash
# A database's switch surface in the generated header, in exports, and when it is damaged.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
with_surface <"$DATA/database-v1.json" | jq '.sections[0].switchpoint.shapes += [
    {problem: "m=900,n=1,k=900,beta=0", faster: "direct", direct_ms: 2, indirect_ms: 5, gemv_ms: 3},
    {problem: "m=900,n=1,k=900,pad=16", faster: "indirect", direct_ms: 5, indirect_ms: 2, gemv_ms: -1},
    {problem: "m=900,n=9,k=900", faster: "direct", direct_ms: 2, indirect_ms: 5, gemv_ms: 1},
    {problem: "m=800,n=2,k=900", faster: "direct", direct_ms: 2, indirect_ms: 5}]' >db.json

cp "$ROOT/test/programs/ask_header.c" ask.c
# agrees DATABASE PATHS: the header gives seeded calls the paths of the policy, which are those.
agrees() {
    ok switchpoint db header --db "$1" --out switchpoint_db.h
    cc -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror ask.c -o ask
    "$TOOLS/expected_paths" "$1" 3000 >calls
    ./ask <calls >answers
    cut -d ' ' -f 13 calls | diff - answers >out || fail "the header and the policy differ"
    same "$(cut -d ' ' -f 13 calls | sort -u | xargs)" "$2"
}
agrees db.json 'direct gemv indirect'
c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -x c++ -fsyntax-only ask.c
same "$(grep '^gemm 900 1 900' calls | head -n 8 | cut -d ' ' -f 13 | xargs)" 'direct direct direct direct indirect indirect indirect indirect'
jq '.wrong_results = [.sections[0] | with_entries(select(.key | startswith("clblast_device")))
    | . + {path: "gemv", problem: "m=2,n=50,k=50"}, . + {path: "indirect", problem: "m=150,n=150,k=150"}]' db.json >wrong.json
agrees wrong.json 'direct indirect'

ok switchpoint db list --db db.json && prints 'with a switch surface'
table=tree/src/database/kernels/gemm_routine/gemm_routine_32.hpp
mkdir -p "${table%/*}"
sed -E 's/"Copy"/"GemmRoutine"/; s/\{"COPY_DIMX".*"COPY_WPT"\}/{"XGEMM_MIN_INDIRECT_SIZE"}/' "$DATA/copy_32.hpp" >$table
ok switchpoint db export --db db.json --clblast tree
warns "T = 100 for 'Rocket' .* predicted to lose [0-9.]+%.* T = 896" && warns 'best-for shapes takes T = '
best=$(sed -nE 's/.*shapes takes T = ([0-9]+).*/\1/p' err)
((best > 100)) || fail "T = $best is no better for skinny shapes"
grep -q 'Rocket.*{ 100,' $table
ok switchpoint db export --db db.json --clblast tree --best-for shapes
grep -q "Rocket.*{ $best," $table
ok switchpoint db export --db "$DATA/database-v1.json" --clblast tree --best-for shapes && warns 'keeps the T for cubes'
grep -q 'Rocket.*{ 100,' $table
refuses 'applies to --clblast' switchpoint db export --db db.json --database-json theirs.json --best-for shapes
refuses 'cubes' switchpoint db export --db db.json --clblast tree --best-for squares

for damage in '.m_tile = 0' 'del(.margin)' '.weights.gemv[3] = -1' '.weights.direct |= .[1:]'; do
    jq ".sections[0].switchpoint.surface |= ($damage)" db.json >damaged.json
    refuses 'the surface' switchpoint db list --db damaged.json
done

printf 'm,n,k,Beta,has offsets,padded_ld\n1,2,3,0.00+0.00i,Yes,0\n1,2,4,-0.5,no,TRUE\n' >traits.csv
ok switchpoint tune --workload traits.csv --dry-run --json
json '[.calls[] | [.beta, .has_offsets, .padded_ld]] == [[0, true, null], [null, null, true]]'
echo 1,2,5,1,maybe,no >>traits.csv
refuses "has_offsets is 'maybe'" switchpoint tune --workload traits.csv --dry-run
