#!/usr/bin/env bash
# Adreno generations and Mesa's names in the db commands, the header and the exports.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
adreno='QUALCOMM Adreno(TM)' a640='OpenCL C 2.0 Adreno(TM) 640' a730='OpenCL C 3.0 Adreno(TM) 730'
mesa='AMD Radeon RX 6600 (radeonsi, navi23, LLVM 15.0.6, DRM'
table=tree/src/database/kernels/copy/copy_32.hpp

# copy_file VENDOR ARCHITECTURE NAME COPY_DIMX
copy_file() {
    V=$1 A=$2 N=$3 X=$4 tuner_file '.clblast_device_vendor = env.V | .clblast_device_architecture = env.A |
        .clblast_device_name = env.N | .results[1].parameters.COPY_DIMX = (env.X | tonumber)'
}
# new_tree MINOR: a tree of CLBlast 1.MINOR, whose generic Adreno row has 4s and the 640's 5s.
new_tree() {
    mkdir -p "${table%/*}" tree/include
    printf '#define CLBLAST_VERSION_%s\n' 'MAJOR 1' "MINOR $1" 'PATCH 0' >tree/include/clblast.h
    sed -e "s/Acme/QUALCOMM/; s/\"R1\"/\"$a640\"/; s/Sled \{15\}/$adreno/" \
        -e "/Rocket/{s/Rocket \{13\}/$adreno/;h;d}" -e '/7, 7, 7, 7/{x;G}' "$DATA/copy_32.hpp" >$table
    cp $table before.hpp
}
# row ARCHITECTURE: the first value of the Adreno's row in the tree.
row() { grep -F -A1 "{ \"$1\", {" $table | sed -n 's/.*Adreno.*Params{ \([0-9]*\),.*/\1/p'; }
cat >look.c <<'END'
#include "switchpoint_db.h"
#include <stdio.h>
int main(int argc, char **argv) {
    const switchpoint_row *row = switchpoint_lookup("GPU", argv[1], argv[2], argv[3], argc > 4 ? argv[4] : "Copy", 32);
    return printf("%d %zu\n", row->level, row->values[0]) < 0;
}
END
compile_header() { ok switchpoint db header --out switchpoint_db.h && cc look.c -o look; }

copy_file QUALCOMM '' "$adreno" 11 >generic.json
copy_file QUALCOMM "$a640" "$adreno" 64 >640.json
export SWITCHPOINT_DB=adreno.json
ok switchpoint db add generic.json
new_tree 7
ok switchpoint db export --clblast tree --database-json all.json
warns 'left out copy.*generic Adreno row' && warns 'without an architecture'
cmp $table before.hpp
new_tree 5
ok switchpoint db export --clblast tree && warns 'warning: copy.*generic Adreno row'
same "$(row default) $(row "$a640")" '11 5'

ok switchpoint db add 640.json
compile_header
ok ./look QUALCOMM "$a730" "$adreno" && prints '^0 11$'
ok ./look QUALCOMM "$a640" "$adreno" && prints '^0 64$'
new_tree 5
ok switchpoint db export --clblast tree && warns 'warning: copy.*640.*generic Adreno row'
same "$(row default) $(row "$a640")" '64 5'

ok switchpoint db remove --architecture '' && prints ': 1$'
ok switchpoint db add --architecture "$a730" generic.json
new_tree 6
ok switchpoint db export --clblast tree --rows-only && quiet
same "$(row default) $(row "$a640") $(row "$a730")" '4 64 11'
new_tree 5
ok switchpoint db export --clblast tree && warns 'left out copy.*several generations'
cmp $table before.hpp
# A checkout on the way to 1.6 has the number 1.5, and already knows the generations.
mkdir tree/src/utilities && echo 'AdrenoVersion' >tree/src/utilities/utilities.cpp
ok switchpoint db export --clblast tree
same "$(row default) $(row "$a730")" '4 11'

# A wrong result moves T in the header, whichever of the two lacks the generation.
for pair in "|$a730" "$a730|"; do
    export SWITCHPOINT_DB=wrong.json
    N=$adreno S=${pair%|*} W=${pair#*|} jq '.sections |= [.[0] + {clblast_device_vendor: "QUALCOMM",
        clblast_device_name: env.N, clblast_device_architecture: env.S}] | .wrong_results = [.sections[0] |
        with_entries(select(.key | startswith("clblast_device"))) +
        {clblast_device_architecture: env.W, path: "indirect", problem: "m=900,n=900,k=900"}]' "$DATA/database-v1.json" >wrong.json
    compile_header
    ok ./look QUALCOMM "$a730" "$adreno" GemmRoutine && prints '^0 901$'
done

export SWITCHPOINT_DB=mesa.json
copy_file AMD '' "$mesa 3.49, 6.1.0-13-amd64)" 13 >old.json
copy_file AMD '' "$mesa 3.54, 6.5.0-1-amd64)" 65 | jq '.results[1].time = 0.5' >new.json
ok switchpoint db add old.json new.json
latest="$mesa 3.57, 6.9.0-amd64)"
ok switchpoint db lookup --type GPU --vendor AMD --name "$latest" --kernel Copy --json
json '.level == "device" and .parameters.COPY_DIMX == 65'
compile_header
ok ./look AMD '' "$latest" && prints '^0 65$'
ok ./look AMD '' "${latest/15.0.6,/15.0.6;}" && prints '^2 '
ok switchpoint db export --clblast tree --database-json all.json
same "$(grep -c 'RX 6600.*15.0.6,"}, Params{ 65' $table) $(grep -c 'RX 6600' $table)" '1 1'
same "$(jq '[.sections[].clblast_device_name] | unique | length' all.json)" 1
ok switchpoint db remove --name "$latest" && prints ': 2$'

# The cut goes through the two bytes of an é, which share their first with è.
start=$(printf 'x%.0s' {1..49})
copy_file AMD '' "${start}é1" 21 >cut.json
copy_file AMD '' "${start}é2" 22 >twin.json
ok switchpoint db add cut.json twin.json
ok switchpoint db remove --name "${start}é2" && prints ': 1$'
compile_header
ok ./look AMD '' "${start}è" && prints '^0 21$'
ok switchpoint db export --clblast tree --json && json '.files | length == 1'
grep -qF "Name{\"$start\\303\"}" $table
ok switchpoint db export --clblast tree && prints 'nothing to change'
