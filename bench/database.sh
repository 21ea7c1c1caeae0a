#!/usr/bin/env bash
# Import and regeneration beside database.py, and whether both arrive at the same rows.
# CLBLAST_TREE names a CLBlast source tree, which is copied. DEVICES defaults to 300.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
: "${CLBLAST_TREE:?name a CLBlast source tree}" "${DEVICES:=300}"

copy_tree() {
    mkdir -p "$1/src"
    cp -r "$CLBLAST_TREE"/{include,scripts} "$1"
    cp -r "$CLBLAST_TREE/src/database" "$1/src"
}

# Leaves "seconds megabytes" in $cost.
measure() {
    command time -f '%e %M' -o cost.txt "$@" >last.out 2>last.err
    cost=$(awk '{ printf "%.2f %.0f", $1, $2 * 1024 / 1e6 }' cost.txt)
}

for devices in $((DEVICES / 10)) "$DEVICES"; do
    rm -rf results ours db.json
    mkdir results
    "$BUILD/tools/make_results" results "$devices"
    copy_tree ours
    measure sh -c 'switchpoint db add --db db.json results && switchpoint db export --db db.json --clblast ours'
    figure "$devices devices, ours: $cost (s, MB); $(head -n 1 last.out)"
done
ours=$cost

copy_tree theirs
echo '{"sections": []}' >theirs/scripts/database/database.json
measure python3 theirs/scripts/database/database.py results theirs
figure "$DEVICES devices, database.py: $cost (s, MB), $(calc "${cost% *} / ${ours% *}") times our time"

# One line per row: kernel, precision, vendor, architecture, name, values.
switchpoint db header --db db.json | grep -E '^    \{"(Xgemm|XgemmDirect|Copy|GemmRoutine)"' | cut -c 5- | tr -d '"{}' | awk -F ', *' '
    { row = $1 " " $2 " " $3 " " $4 " " $5 " " $6; for (i = 11; i < 11 + $9; i++) row = row " " ($i + 0); print row }' | sort >ours.rows
for table in theirs/src/database/kernels/{xgemm,xgemm_direct,copy,gemm_routine}/*_[0-9]*.hpp; do
    precision=${table##*_}
    awk -F '"' -v precision="${precision%.hpp}" '
        /Precision::/ { kernel = $2; width = (NF - 3) / 2 }
        /kDeviceType/ { match($0, /kDeviceType[A-Za-z]*/); type = substr($0, RSTART + 11, RLENGTH - 11); sub(/All/, "default", type); vendor = $2 }
        /^ *\{ "/ { architecture = $2 }
        /Params/ { name = NF > 1 ? $2 : "default"; sub(/ +$/, "", name); sub(/.*Params\{ /, ""); split($0, values, /[, ]+/)
                   row = kernel " " precision " " type " " vendor " " architecture " " name
                   for (i = 1; i <= width; i++) row = row " " values[i]; print row }' "$table"
done | sort >theirs.rows
figure "rows: $(wc -l <theirs.rows) theirs, $(wc -l <ours.rows) ours, $(comm -3 ours.rows theirs.rows | wc -l) lines differ"
rm -rf results
