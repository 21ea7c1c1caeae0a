#!/usr/bin/env bash
# No command replaces newer data, or a file that it did not write. Rows that break CLBlast's rules go nowhere.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
released=$ROOT/test/released/1.2/inputs

# The folder of an older tuning has another T, and neither a date nor a surface.
cp "$released/database.json" db.json
mkdir older
jq '.results[-1].time = 0' "$released/clblast_gemm_routine_32.json" >older/clblast_gemm_routine_32.json
ok switchpoint db add older --db db.json && warns 'gemm_routine .* stays as it was saved on .* has no date'
cmp db.json "$released/database.json"
switch='(.sections[] | select(.kernel_family == "gemm_routine"))'
jq "$switch |= (.switchpoint.saved = \"2001-01-01T00:00:00.000Z\" | .results[-1][1] = 0)" db.json >old.json
ok switchpoint db add old.json --db db.json && warns 'stays as it was saved on .* is older'
cmp db.json "$released/database.json"
# A newer tuning of T alone takes over the surface.
jq "$switch |= (.switchpoint.saved = \"2999-01-01T00:00:00.000Z\" | del(.switchpoint.surface) | .results[-1][1] = 0)" db.json >new.json
ok switchpoint db add new.json --db db.json && warns 'replaces an older one'
same "$(jq -c "$switch | [.switchpoint.surface, .results[-1][1]]" db.json)" "$(jq -c "$switch | [.switchpoint.surface, 0]" "$released/database.json")"

# A replay writes the three kinds of file, and so does every tuning.
mkdir folder
ok switchpoint db header --db db.json --out folder/switchpoint_db.h
cp "$DATA/tuner.json" folder/clblast_gemm_routine_32.json
printf 'size,indirect_ms,direct_ms\n64,1.5,0.5\n' >folder/gemm_32.csv
cp -r folder before
for _ in 1 2; do
    ok switchpoint tune --replay "$DATA/table.csv" --out folder
    warns 'switchpoint_db.h is left as it is.* switchpoint_db.2.h' && prints 'Wrote folder/switchpoint_db.2.h'
    same "$(diff -q before folder | sed 's/.*: //' | xargs)" 'clblast_gemm_routine_32.2.json gemm_32.2.csv switchpoint_db.2.h'
done
for _ in 1 2; do
    ok switchpoint tune --replay "$DATA/table.csv" --out own
    same "$(cd own && echo *)" 'clblast_gemm_routine_32.json gemm_32.csv switchpoint_db.h'
done

# WGD must be a multiple of MDIMCD. The next row counts in its place, by every route.
tuner_file '.kernel_family = "xgemm_direct_1" | .results = [[24, 1], [32, 2] | {kernel: "XgemmDirectTN", time: .[1], parameters:
    {KWID: 2, MDIMAD: 8, MDIMCD: 16, NDIMBD: 8, NDIMCD: 8, PADA: 1, PADB: 1, VWMD: 1, VWND: 1, WGD: .[0]}}]' >broken.json
ok switchpoint db add broken.json --db broken-db.json
ok switchpoint db header --db broken-db.json && warns 'XgemmDirect parameters .* left out: WGD is not a multiple of MDIMCD'
prints 'WGD=32' && lacks out -e 'WGD=24' -e ' 24U'
ok switchpoint db export --db broken-db.json --database-json - && json '.sections[0].results | length == 1 and .[0][1] == 2'

# A lower T comes with the fault that it exposes, and WPT2 with what it really does.
ok switchpoint db export --db db.json --database-json exported.json && warns 'ignores the offset and the stride.* is safe'
ok switchpoint db lookup --db "$DATA/database-v1.json" --type GPU --vendor Acme && warns 'ignores the offset and the stride'
tuner_file '.kernel_family = "xgemv_fast" | .results = [{kernel: "XgemvFast", time: 1, parameters: {VW2: 1, WGS2: 64, WPT2: 2}}]' >gemv.json
ok switchpoint db add gemv.json --db gemv-db.json
ok switchpoint db export --db gemv-db.json --database-json - && warns 'write past y and report success'
