#!/usr/bin/env bash
# 2400 random programs by each route. FIRST_SEED chooses others.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"
seed=${FIRST_SEED:-1000}

# rounds PROGRAM COUNT PRECISION: every other round has a small largest allocation.
rounds() {
    for _ in $(seq "$2"); do
        compare_routes "$1" "$(stock_t "$3")" "$seed" 200
        LARGEST_BUFFER=2000000 compare_routes "$1" "$(stock_t "$3")" $((seed + 200)) 200
        seed=$((seed + 400))
    done
}

tuned_database 32 >db.json
build_with_header -O1
rounds "$TOOLS/random_programs" 5 32
tuned_database 3232 >db.json
build_with_header -O1 -DIN_COMPLEX
rounds "$TOOLS/random_programs_complex" 1 3232

our_paths 32 3232 >db.json
build_with_header -O1
rounds "$TOOLS/random_programs" 2 32
build_with_header -O1 -DIN_COMPLEX
rounds "$TOOLS/random_programs_complex" 1 3232
