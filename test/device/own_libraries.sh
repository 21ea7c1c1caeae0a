#!/usr/bin/env bash
# `run` and `record` on programs that bring their own OpenCL loader or their own CLBlast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# T is 100 on both devices, and on the real one 16x16x8192 is far faster direct.
own_database | jq '.sections += [.sections[0] + {clblast_device_name: "Mock", clblast_device_vendor: "Mock", clblast_device_type: "CPU",
    clblast_device_architecture: ""} | del(.switchpoint)]' >db.json
run=(switchpoint run --db db.json --)
host=("${run[@]}" "$TOOLS/host")
says() { same "$(xargs <out)" "$1"; }
without_lanes() { warns 'from call to call, so it keeps its own' && same "$(wc -l <err)" 1; }
paths() { same "$(awk 'NF == 3 { print $2 }' out | xargs)" "$1"; }

# library NAME 'PART...' [OPTION...]: links parts from test/programs into a library of that soname.
library() {
    local part parts=()
    for part in $2; do parts+=("$TOOLS/lib${part}_part.a"); done
    cc -shared -o "$1" -Wl,-soname,"${1##*/}" -Wl,-rpath,"$PWD/$(dirname "$1")" \
        -Wl,--whole-archive "${parts[@]}" -Wl,--no-whole-archive,--no-as-needed "${@:3}" -ldl
}

# As in conda, the loader has the name of the system's, and the run path leads to it.
mkdir conda
library conda/libOpenCL.so.1 mock_loader
library conda/libclblast.so.1 mock_clblast conda/libOpenCL.so.1
library conda/module.so mock_caller conda/libclblast.so.1 conda/libOpenCL.so.1
cc -o program "$TOOLS/libmock_caller_part.a" conda/libclblast.so.1 conda/libOpenCL.so.1 -Wl,-rpath,"$PWD/conda"
ok ./program && says '3 libclblast.so.1:7'
ok "${run[@]}" ./program && says '3 libclblast.so.1:100' && without_lanes
ok "${host[@]}" conda/module.so && says '3 libclblast.so.1:100' && without_lanes

# As in a wheel, both have other names. As in ArrayFire, CLBlast is inside the caller.
loader=./libOpenCL-1a2b.so.1
library $loader mock_loader
library libclblast-3c4d.so.1.6.3 mock_clblast $loader
library wheel.so mock_caller ./libclblast-3c4d.so.1.6.3 $loader
library inside.so 'mock_caller mock_clblast' $loader
library second.so 'mock_caller mock_clblast' $loader
ok "${host[@]}" ./wheel.so && says '3 libclblast-3c4d.so.1.6.3:100' && without_lanes
for name in ./inside.so +./inside.so; do
    ok "${host[@]}" $name && says '3 inside.so:100' && without_lanes
    ok "${host[@]}" $name 50 && says '3 inside.so:50' && without_lanes
done
ok switchpoint record --out shapes.csv -- "$TOOLS/host" ./inside.so , ./second.so
says '3 inside.so:7 3 second.so:7'
same "$(tail -n +2 shapes.csv | cut -d , -f 1-4)" 8,9,10,2

# With several copies, each caller keeps its own, also at the address of one that was closed.
library real.so caller -lclblast -lOpenCL -lpthread
ok "${host[@]}" '?./real.so' , ./inside.so && says '3 inside.so:100' && without_lanes
ok "${host[@]}" ./inside.so , ./second.so 50 && says '3 inside.so:100 3 second.so:50'
ok "${host[@]}" -./wheel.so , ./second.so && says '3 libclblast-3c4d.so.1.6.3:100 3 second.so:7'
ok "${host[@]}" '?./second.so' , +./inside.so , ./second.so && says '3 inside.so:100 3 second.so:7'
ok "${host[@]}" +./inside.so , ./second.so && says '3 inside.so:100 3 inside.so:100' && without_lanes

# A copy that cannot be overridden keeps its calls, if nothing that works on its device can stand in for it.
echo '{ local: CLBlastOverrideParameters; };' >partial.map
echo '{ global: main; local: *; };' >hidden.map
for name in partial hidden; do
    library $name.so 'mock_caller mock_clblast' -Wl,--version-script=$name.map $loader -lclblast
    SWITCHPOINT_CLBLAST_LIBRARY=$PWD/libclblast-3c4d.so.1.6.3 ok "${host[@]}" ./$name.so && says "3 $name.so:7" && same "$(wc -l <err)" 1
done
warns 'hidden.so has CLBlast linked in statically'
exits 1 switchpoint tune -- "$TOOLS/host" ./hidden.so && warns 'hidden.so cannot be seen' && warns '2. switchpoint db header'

# The real CLBlast and loader, out of the global search order. Another copy does not disturb the first.
ok "${host[@]}" ./real.so 16x16x8192 100x100x100 && paths 'direct indirect' && quiet
# The second visit repeats the first shape.
ok "${host[@]}" ./real.so 100x100x100 , ./inside.so , ./real.so 100x100x100
paths 'indirect indirect indirect'
prints '^inside.so:7$' && warns 'inside.so has a second copy of CLBlast, which is left alone'
