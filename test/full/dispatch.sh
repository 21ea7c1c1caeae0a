#!/usr/bin/env bash
# GEMV in every precision, under `run` and through the C library.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint devices --json
mapfile -t precisions < <(jq -r '.devices[0].thresholds | to_entries[] | select(.value).key' out)
own_database | with_surface | jq '.sections = [.sections[0] | del(.switchpoint.shapes, .switchpoint.host) + {precision: $ARGS.positional[]}]' \
    --args "${precisions[@]}" >db.json

for precision in "${precisions[@]}"; do
    # GEMV cannot conjugate its vector, and 38 of the calls ask for that.
    as_gemv=$((precision > 64 ? 120 - 38 : 120))
    ok switchpoint run --db db.json -- "$TOOLS/thin_products" "$precision" && prints "120 calls, $as_gemv as GEMV$"
    ok "$TOOLS/thin_products" -d db.json -n "$precision" && prints "120 calls, $as_gemv as GEMV$"
done
ok "$TOOLS/thin_products" -d db.json 32 && prints '^wide calls: direct indirect$'
