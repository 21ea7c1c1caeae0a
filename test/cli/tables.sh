#!/usr/bin/env bash
# `score` and `tune --replay`, on tables as people save them.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
table=$DATA/table.csv

ok switchpoint score "$table" --json
json '.format == 1 and (.results[0] | .value == 192 and .verdict == "crossover" and .device_ms == 48.5)'
json '[.results[0].candidates[].score] == [6.255, 0.004, 0.003, 6.252, 25.001]'
json '[.results[0].candidates[].regret] == [0.25, 0.05, 0, 0.1, 0.3]'
cp out clean.json
ok switchpoint score "$table"
prints '192 +2.000 .* 3.000 .*indirect +0.003 .*<- T'
make_german
cp out clean.txt
ok in_german switchpoint score "$table"
cmp out clean.txt

reads_alike() {
    cat >variant.csv
    ok switchpoint score variant.csv --json
    cmp out clean.json
}
sed 's/$/\r/; 1s/^/\xEF\xBB\xBF/' "$table" | reads_alike
tr '\n' '\r' <"$table" | reads_alike
tr ',' '\t' <"$table" | reads_alike
tr ',.' ';,' <"$table" | reads_alike
sed 's/[^,]*/"&"/g; s/\./,/g' "$table" | reads_alike
awk -F, '{ print toupper($3) ", note ," $1 "," $2; print ",,," }' "$table" | reads_alike
{ printf 'My timings, by size\n\nSize,Indirect (ms),Direct (ms)\n' && tail -n +2 "$table" | sort -s -t, -k1,1nr; } | reads_alike
{ echo '```csv' && cat "$table" && echo '```'; } | reads_alike
sed 's/^/> /' "$DATA/printed.txt" >pasted.txt
ok switchpoint score pasted.txt --json
same "$(jq -c '.results[0].candidates' out)" "$(jq -c '.results[0].candidates' clean.json)"

bad() {
    printf 'size,indirect_ms,direct_ms\n64,1,2\n%s\n' "$2" >bad.csv
    refuses "bad.csv: line 3: .*$1" switchpoint score bad.csv
}
bad 'not a number' 128,fast,2
bad 'not a number' 128,nan,2
bad 'above zero' 128,0,2
bad 'decimal commas' 128,0,5,0,25
bad ambiguous 1.024,1,2
bad ambiguous '128,"1,250",2'
bad 'cut off' 128,1
printf 'size;indirect_ms;direct_ms\n64;0,5;2\n128;1.250;2\n' >bad.csv
refuses 'line 3: .*ambiguous' switchpoint score bad.csv
printf 'size,indirect_ms,direct_ms,note\n64,1,2,"open\n128,1,2,\n' >bad.csv
refuses 'line 2: a quote is never closed' switchpoint score bad.csv
echo size,indirect_ms >bad.csv
refuses 'no column direct_ms' switchpoint score bad.csv
iconv -t UTF-16 "$table" >bad.csv
refuses 'save it as UTF-8' switchpoint score bad.csv
cat pasted.txt pasted.txt >bad.csv
refuses 'second table' switchpoint score bad.csv
refuses 'No such file' switchpoint score missing.csv
truncate -s 200M huge.csv
refuses 'limit of 128 MB' switchpoint score huge.csv
{ head -n 1 "$table" && seq -f '%g,1,2' 10001; } >long.csv
refuses 'limit of 10000 sizes' switchpoint score long.csv
printf 'm;n;k\n1;2;0\n' >workload.csv
refuses "line 2: k '0'" switchpoint tune --workload workload.csv

printf 'size,indirect_ms,direct_ms\n64,1,2\n128,,2\n192,1,2\n192,,\n' >failed.csv
ok switchpoint score failed.csv --json
json '.results[0] | .value == 192 and .sizes[1].faster == "direct" and (.sizes[1] | has("indirect_ms") | not)'

# Rows are drawn in order, and round again.
ok switchpoint tune --replay "$table" --effort exhaustive --runs 3 --json
json '.results[0] | .value == 192 and .device_ms == 3 * 37.5 + 5 + 6 + 5'
awk 'BEGIN { print "size,indirect_ms,direct_ms"; for (i = 1; i < 32; i++) print 64 * i "," i ^ 3 / 2 + 2.2 * i ^ 2 "," i ^ 3 }' >curve.csv
ok switchpoint tune --replay curve.csv --json --out results
json '.results[0] | .value == 320 and any(.sizes[]; .measured | not)'
json 'all(.results[0].sizes[] | select(.measured | not); keys == ["faster", "measured", "size"] and .faster == "indirect")'
same "$(jq -r .best_parameters results/clblast_gemm_routine_32.json)" XGEMM_MIN_INDIRECT_SIZE=320
[ ! -e data ] || fail "a replay reached the user's files"
