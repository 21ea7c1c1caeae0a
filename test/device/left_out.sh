#!/usr/bin/env bash
# A workload with a call that the device cannot hold.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok switchpoint tune --workload "$DATA/cases/one-row-too-large.csv" --effort quick --json
json '.saved and (.results[0] | [.shapes[].m] == [64] and .covered < 0.001 and .complete)'
json '.left_out_share > 0.999 and [.left_out[].label] == ["gemm 32 9000000x128x4096"]'
warns "Left out gemm 32 9000000x128x4096, with over 99.9% .* too large for the device's memory"
warns "Ignored columns: 'Layer'"

grep -v small "$DATA/cases/one-row-too-large.csv" >huge.csv
refuses "too large for the device's memory" switchpoint tune --workload huge.csv

# A plan's workload is read in the same way.
printf 'm,n,k,note\n64,64,64,a\n200000000,1,1,b\n' >calls.csv
echo '{"steps": [{"kernel": "GemmRoutine", "sizes": "calls.csv"}]}' >plan.json
ok switchpoint tune --plan plan.json --dry-run
warns "Ignored columns: 'note'"
warns 'Left out gemm 200000000x1x1 on line 3'
