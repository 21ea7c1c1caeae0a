#!/usr/bin/env bash
# A CLBlast that was rebuilt from an exported tree dispatches by itself, and differs from the untouched
# tree in nothing else. CLBLAST_TREE names an untouched tree, which is not changed.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
[ -n "${CLBLAST_TREE:-}" ] || { echo "SKIPPED: set CLBLAST_TREE to a source tree of CLBlast" && exit 77; }
cp -r "$CLBLAST_TREE" tree
cp -r "$ROOT/examples/ship" .

# build FOLDER: leaves the shared library there, and the example in built/.
build() {
    ok cmake -S ship/tree -B built -DCLBLAST_TREE="$work/tree" -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=Release
    ok cmake --build built --parallel "$(nproc)" --target "$2"
    mkdir "$1" && cp -P built/clblast/libclblast.so* "$1"
}
build untouched clblast
export LD_LIBRARY_PATH=$work/untouched
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"
{ tuned_database 32 && tuned_database 3232; } | jq -s '.[0].sections += .[1].sections | .[0]' >db.json
ok switchpoint db export --db db.json --clblast tree
build exported application
exported() { LD_LIBRARY_PATH=$work/exported "$@"; }

routines() { nm -D --defined-only "$1/libclblast.so" | awk '$3 ~ /^CLBlast|^_ZN7clblast.*StatusCode/ { print $3 }' | sort; }
same "$(comm -23 <(routines untouched) <(routines exported))" ''

# The example is tuned with the shared library and with the static one, but not on another device.
exported ok built/application && prints '^tuned' && prints 'is right'
find built/clblast -name '*.cpp.o' -exec ar qc libclblast.a {} +
mapfile -t objects < <(find built/CMakeFiles/application.dir -name '*.o')
c++ "${objects[@]}" libclblast.a -lOpenCL -o static
ok ./static && prints '^tuned' && prints 'is right'

# against_untouched PROGRAM PRECISION FIRST_SEED
against_untouched() {
    local command=("$TOOLS/$1" "$(stock_t "$2")" "$3" 200)
    ok "${command[@]}" && mv out stock
    as_stock 'the tree' 20 exported "${command[@]}"
}
against_untouched chance 32 1000
LARGEST_BUFFER=2000000 against_untouched chance 32 1200
against_untouched chance_complex 3232 3000

# It chooses as `run` does, and gives way to `run` with another result.
"$TOOLS/routes" db.json 2000 >calls
ok switchpoint run --db db.json -- "$TOOLS/follower" <calls && mv out expected
exported ok "$TOOLS/follower" <calls && cmp out expected
for program in caller caller_cxx caller_dlopen; do
    exported ok "$TOOLS/$program" 5x5x20000 && prints ' indirect'
done
own_database >other.json
exported ok switchpoint run --db other.json -- "$TOOLS/caller" 5x5x20000 && prints ' direct'
# The tuner finds both of stock CLBlast's paths there.
exported ok switchpoint tune --from 64 --to 128 --runs 1 --no-surface --db again.json

ok switchpoint db export --db "$DATA/database-v1.json" --clblast tree
build foreign application
LD_LIBRARY_PATH=$work/foreign ok built/application && prints '^not tuned' && prints 'is right'
