#!/usr/bin/env bash
# Programs as they are packaged and started: CLBlast inside a library or unpacked at the start, scripts,
# and a CLBlast that the user preloads.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
clblast=$(realpath "$(ldd "$TOOLS/caller" | awk '/libclblast/ { print $3 }')")
paths() { same "$(awk 'NF == 3 { print $2 }' out | xargs)" "$1"; }
# T is 100.
own_database | with_surface | jq '.sections[0].switchpoint.surface.margin = 0' >db.json

# As in ArrayFire, the program's CLBlast has no function that overrides parameters. It is in the global
# search order, and has all of CLBlast's other symbols.
mkdir inside
sed 's/CLBlastOverrideParameters/CLBlastXverrideParameters/g; s/libclblast\.so\.1/libinsides.so.1/g' "$clblast" >inside/libinsides.so.1
sed 's/libclblast\.so\.1/libinsides.so.1/g' "$TOOLS/caller_cxx" >embeds && chmod +x embeds
embeds=(env LD_LIBRARY_PATH=inside ./embeds)
ok "${embeds[@]}" 64x64x64 130x130x130 && paths 'direct direct'
ok switchpoint run --db db.json -- "${embeds[@]}" -t 2 64x64x64 130x130x130 2048x1x1024 && paths 'direct indirect gemv' && quiet
ok switchpoint run --db db.json --verbose -- "${embeds[@]}" 64x64x64 && warns 'libinsides.so.1 has CLBlast inside it'

# One-file and Java programs unpack CLBlast, and delete it when they end.
cat >unpacks <<END
#!/bin/sh
home=\$(mktemp -d)
cp "$clblast" "\$home/libclblast.so.1"
LD_LIBRARY_PATH=\$home "\$@"
rm -r "\$home"
END
chmod +x unpacks
ok switchpoint tune --kernel XgemvFastRot --budget 1 --json -- ./unpacks "$TOOLS/model" gemv 1
json '.saved and .profile.name == "model" and .device.clblast == "unknown"' && lacks err instead
ok switchpoint run -- ./unpacks "$TOOLS/model" gemv 1 && quiet
ok switchpoint run -- "$TOOLS/model" gemv 1 && quiet
sed -i "s|^cp .*|& \&\& echo >>\\\$home/libclblast.so.1|" unpacks
ok switchpoint run -- ./unpacks "$TOOLS/model" gemv 1 && warns "stale.*the hash of CLBlast's file changed"

# The host stands for an interpreter that nobody has heard of. Its last argument is its script.
cc -shared -o module.so -Wl,--whole-archive "$TOOLS/libcaller_part.a" -Wl,--no-whole-archive -lclblast -lOpenCL -lpthread -ldl
deep=a-folder-whose-name-is-longer-than-a-cell-of-a-table-can-otherwise-be
mkdir $deep moved && echo train >$deep/train.x && echo predict >$deep/predict.x
script() { "$@" -- env -u NAME "$TOOLS/host" ./module.so 9x9x9 , '?./module.so' "$file"; }
for name in train predict; do
    file=$deep/$name.x
    ok script switchpoint record --out calls.csv
    ok switchpoint tune --workload calls.csv --kernel GemmRoutine --no-surface && prints "as the profile $name\$"
done
ok script switchpoint run --verbose && warns 'using the profile predict'
mv $deep/train.x moved && file=moved/train.x
ok script switchpoint run --verbose && warns 'using the profile train'
echo other >"$file" && ok script switchpoint run && warns "no profile of this program"
# Release 1.1 knew a script by its path alone.
jq --arg path "$(realpath "$file")" '.profiles[] |= if .name == "train" then del(.fingerprint) + {program: $path} else . end' data/switchpoint/database.json >old.json
ok script switchpoint run --verbose --db old.json && warns 'using the profile train'

LD_PRELOAD=libm.so.6:libclblast.so.1 ok switchpoint record --out preloaded.csv -- "$TOOLS/caller" 9x9x9 && grep -q '^9,9,9,1,gemm' preloaded.csv
# A limit on the size of files is as a full disk.
exits 1 switchpoint record --out lost.csv -- bash -c "trap '' XFSZ; ulimit -f 1; exec $TOOLS/caller -n 1 9x9x9 >/dev/null 2>&1"
warns 'calls were lost' && [ ! -e lost.csv ]
