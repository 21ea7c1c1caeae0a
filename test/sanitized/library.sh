#!/usr/bin/env bash
# The C API under ASan and UBSan.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/sanitized.sh
. "$ROOT/test/support/sanitized.sh"

ok "$TOOLS/api_user" db.json && quiet
json '.results[0].sizes[0].direct_ms > 0'
own_database | with_surface >surface.json
ok "$TOOLS/thin_products" -d surface.json -n 32 && quiet
