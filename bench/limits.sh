#!/usr/bin/env bash
# Growth at ten times the size, and how fast input past a limit is refused under a 1 GB cap.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

table() { awk -v rows="$1" 'BEGIN { print "size,indirect_ms,direct_ms"; for (i = 0; i < rows; i++) print 1 + i % 1000 "," 50 + i % 1000 "," 1 + 2 * (i % 1000) }'; }
for rows in 100000 1000000; do
    table $rows >table.csv
    figure "score, $rows rows: $(seconds switchpoint score table.csv) s, $(peak_mb switchpoint score table.csv) MB"
done

refused() (
    ulimit -v 1048576
    start=$EPOCHREALTIME status=0
    switchpoint "$@" >last.out 2>last.err || status=$?
    figure "exit $status after $(calc "$EPOCHREALTIME - $start") s: $(cut -c 1-110 last.err)"
)
table 2000001 >rows.csv
awk 'BEGIN { print "m,n,k"; for (i = 1; i <= 250001; i++) print i ",1,1" }' >calls.csv
truncate -s 2G huge.json
{ echo '{"results":' && head -c 1000000 /dev/zero | tr '\0' '['; } >deep.json
refused score rows.csv
refused score /dev/zero
refused tune --workload calls.csv
refused db add huge.json
refused db add deep.json
refused tune --from 1 --to 2000000 --step 1
rm rows.csv calls.csv huge.json table.csv
