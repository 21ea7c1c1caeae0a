#!/usr/bin/env bash
# Numbers that could be misread, in timing tables and workloads.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
cases=$DATA/cases

timings() { printf '%b\n' "$@" >t.csv; }
# ambiguous LINE ROW...
ambiguous() {
    timings "${@:2}"
    refuses "line $1: .*ambiguous" switchpoint score t.csv
}
# direct_ms EXPECTED ROW...
direct_ms() {
    timings "${@:2}"
    ok switchpoint score t.csv --json
    json "[.results[0].sizes[].direct_ms] == $1"
}
commas=size,indirect_ms,direct_ms tabs=${commas//,/\\t} semicolons=${commas//,/;}

refuses "line 3: direct_ms '1,250' is ambiguous" switchpoint score "$cases/thousands.tsv"
ambiguous 3 "$commas" 512,990,900 1024,950,1.250
ambiguous 2 "$semicolons" '1024;950;1,250' '512;990;900'
ambiguous 2 "$tabs" '1024\t1,100\t1,250' '2048\t5,100\t8,000'
ambiguous 2 "$tabs" '1024\t950.5\t1,250'
ambiguous 2 "$semicolons" '1024;1.250;2' '64;0,5;1'
for time in '1,250,000' '1,250.5' '1.250,5' '1 250' '1\xC2\xA0250' "1'250"; do
    ambiguous 2 "$tabs" "1024\t950\t$time"
done
direct_ms '[900, 1.25]' "$commas" 512,0.5,900 1024,950,1.250
direct_ms '[1.25, 900]' "$tabs" '512\t2\t1,250' '1024\t0,125\t900'
direct_ms '[1.25, 8]' "$commas" 512,1.100,1.250 1024,5.100,8.000
direct_ms '[1.25, 8]' "$semicolons" '512;1,100;1,250' '1024;5,100;8,000'
direct_ms '[2, 1000]' "$commas" 64.0,1,2 1.024e3,1,1e3

# An unquoted separator shifts the cells, with or without room for them.
ambiguous 2 "$commas" 1,024,950,900
ambiguous 2 "$commas,note" 1,024,950,900
ambiguous 3 "$commas,note" 512,9,8, 1,280,950,900,
ambiguous 2 "$commas,note" 1024,1,250.5,900.5 512,9,8
direct_ms '[900, 8]' "$commas,runs" 128,950,900,5 512,9,8,5
direct_ms '[900, 8]' "$commas" 128,950,900, 512,9,8

# shifted LINE ROW...
shifted() {
    printf '%s\n' "${@:2}" >w.csv
    refuses "line $1: .*ambiguous" switchpoint tune --workload w.csv --dry-run
}
# shapes EXPECTED ROW...
shapes() {
    printf '%b\n' "${@:2}" >w.csv
    ok switchpoint tune --workload w.csv --dry-run --json
    json "[.calls[] | [.m, .n, .k, .count]] == $1"
}
shifted 2 m,n,k,count 1,024,64,32
shifted 2 m,n,k,count 64,64,64,1,000
shifted 3 Layer,M,N,K, a,64,32,48, b,1,280,64,32,
shifted 3 Layer,M,N,K, a,64,32,48, b,1,280,64,32
shifted 2 Layer,M,N,K, b,1,280,64,32
shifted 2 m,n,k,note 1,280,64,32,
shifted 2 'm;n;k' '1.024;64;32'
shifted 2 'm;n;k' '4k;64;32'
shifted 2 'm;n;k;count' '64;64;32;2K'
shapes '[[64, 128, 256, 500], [8, 8, 8, 1]]' m,n,k,count 64,128,256,500 8,8,8
shapes '[[64, 128, 256, 1], [8, 8, 8, 1]]' m,n,k,time 64,128,256,500 8,8,8,
shapes '[[64, 128, 256, 5]]' m,n,k,count 64,128,256,5,
shapes '[[32, 1000, 1024, 2000]]' m,n,k,count 32.0,1e3,1.024E+03,2e3
shapes '[[64, 128, 32, 1]]' 'm;n;k' '64;\033[01;31m\033[K128\033[m\033[K;32'

# CLBlast rounds its times to 0.01 ms, and the GFLOPS have the digits.
ok switchpoint score "$cases/rounded-ms.txt" --json
json '.results[0].value == 320'
json '.results[0].sizes[0] | .indirect_gflops == 43.7 and .direct_gflops == 65.5'
cp out clean.json
printf '| 64 || 0.00 | 131.1 || 0.00 | 262.1 || 0.002 |\n| 128 || 9.00 | 3.0 || 10.00 | 0.0 || 0.001 |\n' >t.txt
ok switchpoint score t.txt --json
json '.results[0].sizes | [.[].faster] == ["direct", "indirect"] and .[1].indirect_ms == 9'

for word in 320 '0\.0' '|' GFLOPS; do
    grep --color=always -e "$word" -e '$' "$cases/rounded-ms.txt" >coloured.txt
    ok switchpoint score coloured.txt --json
    cmp out clean.json
done
grep --color=always -e 128 -e ms -e '$' "$DATA/table.csv" >coloured.csv
same "$(switchpoint score coloured.csv --json)" "$(switchpoint score "$DATA/table.csv" --json)"
sed 's/ 320 / **320** /' "$cases/rounded-ms.txt" >damaged.txt
refuses 'line 8: the row has 5 of the 6 numbers' switchpoint score damaged.txt

timings "$commas,GPU" 64,1,2,a '' name,watts,volts a,1,2
ok switchpoint score t.csv
warns "Ignored columns: 'GPU'"
warns 'The table ends at line 2'
