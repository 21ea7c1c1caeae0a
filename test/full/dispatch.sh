#!/usr/bin/env bash
# GEMV in every precision, under `run` and through the C library.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint devices --json
mapfile -t precisions < <(jq -r '.devices[0].thresholds | to_entries[] | select(.value).key' out)
own_database | with_surface | jq '.sections = [.sections[0] | del(.switchpoint.shapes, .switchpoint.host) + {precision: $ARGS.positional[]}]' \
    --args "${precisions[@]}" >db.json

for precision in "${precisions[@]}"; do
    ok switchpoint run --db db.json -- "$TOOLS/thin_products" "$precision" && prints '120 calls, 120 as GEMV$'
    ok "$TOOLS/thin_products" -d db.json -n "$precision" && prints '120 calls, 120 as GEMV$'
done
ok "$TOOLS/thin_products" -d db.json 32 && prints '^wide calls: direct indirect$'
