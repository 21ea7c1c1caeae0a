#!/usr/bin/env bash
# The cache that spares `run` a large database. bench/startup.sh times it.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export XDG_CACHE_HOME=$work/cache
folder=$XDG_CACHE_HOME/switchpoint
# T is 100 on this device, and the rest is for others.
own_database >small.json
jq '.sections += [range(200) as $i | .sections[0] + {clblast_device_name: "Other \($i)"}]' small.json >db.json

# applies T whole|cached [DATABASE]: starts a program, which must get that T from that source.
applies() {
    ok switchpoint run --verbose --db "${3:-db.json}" -- "$TOOLS/caller" -q 1 "$1x$1x$1" "$1x$1x$(($1 - 1))"
    same "$(cut -d ' ' -f 2 out | xargs)" 'indirect direct'
    same "$(if grep -q "read this device's part" err; then echo cached; else echo whole; fi)" "$2"
}
# A file that has only just changed is not cached.
settle() { sleep "$(if [[ $(stat -c %z db.json) = *.000000000* ]]; then echo 2.1; else echo 0.03; fi)"; }

applies 100 whole small.json
[ ! -e "$folder" ] || fail 'a small database was cached'
settle
applies 100 whole && mv err first
applies 100 cached
same "$(tail -n +2 err)" "$(cat first)"
warns 'shapes with a path of their own: 2'
cache=$(echo "$folder"/*)

# An edit in place that keeps the size and the time of modification.
cp -p db.json before.json
sed 's/"100"/"200"/' before.json >db.json
touch -r before.json db.json
settle
applies 200 whole
applies 200 cached

# Damage that leaves valid JSON, a cut, an empty file, and a link to a file that must stay.
sed -i 's/"200"/"300"/' "$cache"
applies 200 whole
for size in 300 0; do
    truncate -s $size "$cache"
    applies 200 whole
done
ln -sf "$PWD/small.json" "$cache"
applies 200 whole
applies 200 cached
same "$(jq .format small.json)" 1

# A folder that cannot be made.
XDG_CACHE_HOME=$work/small.json/cache POCL_CACHE_DIR=$work/pocl applies 200 whole
warns 'without that cache'
XDG_CACHE_HOME=$work/small.json/cache POCL_CACHE_DIR=$work/pocl ok switchpoint run --db db.json -- "$TOOLS/caller" -q 1 8x8x8
quiet

# A database that has been damaged or removed is not replaced by its cache.
for spoil in 'truncate -s -9' rm; do
    $spoil db.json
    ok switchpoint run --db db.json -- "$TOOLS/caller" -q 1 200x200x200 && prints ' direct'
    warns 'keeps its own parameters'
done

# The guards hold through the cache: faulty Xgemm parameters keep their fallback.
jq '.sections += [.sections[0] + {kernel: "Xgemm", kernel_family: "xgemm", switchpoint: {},
    results: [["0,1,16,1,8,8,32,8,8,32,0,0,0,0,1,1", 3], ["0,1,16,1,8,8,16,8,8,16,0,0,0,0,1,1", 2], ["1,4,1,1,4,4,16,4,4,16,0,0,0,0,4,4", 1]],
    parameter_names: ["GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB", "STRM", "STRN", "VWM", "VWN"]}]' before.json >db.json
settle
for source in whole cached; do
    applies 100 $source
    warns 'applied Xgemm, precision 32: GEMMK=1 ' && warns 'gets wrong: GEMMK=0 .*MWG=16 '
done
