#!/usr/bin/env bash
# A CLBlast that was rebuilt from an exported tree dispatches by itself, and differs from stock in nothing else.
# `tree.sh --database` prints the made-up result to export. TUNED_CLBLAST then names the prefix under which that
# tree's shared library is installed. STOCK_CLBLAST names that of the same version as it came, if it is not the system's.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
stock=${STOCK_CLBLAST:+$STOCK_CLBLAST/lib}
export LD_LIBRARY_PATH=${stock:=$(pkg-config --variable libdir clblast)}
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"
{ tuned_database 32 && tuned_database 3232; } | jq -s '.[0].sections += .[1].sections | .[0]' >db.json
[ "${1:-}" != --database ] || { cat db.json && exit; }
[ -n "${TUNED_CLBLAST:-}" ] || { echo "SKIPPED: set TUNED_CLBLAST; see docs/architecture.md" && exit 77; }
exported() { LD_LIBRARY_PATH=$TUNED_CLBLAST/lib "$@"; }

routines() { nm -D --defined-only "$1/libclblast.so.1" | awk '$3 ~ /^CLBlast|^_ZN7clblast.*StatusCode/ { print $3 }' | sort; }
same "$(comm -23 <(routines "$stock") <(routines "$TUNED_CLBLAST/lib"))" ''

# The example is tuned, but not on another device.
ok cmake -S "$ROOT/examples/ship/tree" -B built -DCMAKE_PREFIX_PATH="$TUNED_CLBLAST"
ok cmake --build built
exported ok built/application && prints '^tuned' && prints 'is right'
FAULT_NAME=another exported ok faulty '' built/application && prints '^not tuned' && prints 'is right'

# against_stock PROGRAM PRECISION FIRST_SEED
against_stock() {
    local command=("$TOOLS/$1" "$(stock_t "$2")" "$3" 200)
    on_stock "${command[@]}"
    as_stock 'the tree' 20 exported "${command[@]}"
}
against_stock random_programs 32 1000
LARGEST_BUFFER=2000000 against_stock random_programs 32 1200
against_stock random_programs_complex 3232 3000

# It chooses as `run` does, and gives way to `run` with another result.
"$TOOLS/expected_paths" db.json 2000 >calls
ok switchpoint run --db db.json -- "$TOOLS/follower" <calls && mv out expected
exported ok "$TOOLS/follower" <calls && cmp out expected
for program in caller caller_cxx caller_dlopen; do
    exported ok "$TOOLS/$program" 5x5x20000 && prints ' indirect'
done
own_database >other.json
exported ok switchpoint run --db other.json -- "$TOOLS/caller" 5x5x20000 && prints ' direct'
# The tuner finds both of stock CLBlast's paths there.
exported ok switchpoint tune --from 64 --to 128 --runs 1 --no-surface --db again.json
