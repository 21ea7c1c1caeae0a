#!/usr/bin/env bash
# The header's implementation compiles without warnings, and adds little to an application.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
with_surface <"$DATA/database-v1.json" >db.json
ok switchpoint db header --db db.json --out switchpoint_db.h
[ "$SANITIZED" = 0 ] || exit 0
# shellcheck source=test/support/header.sh
. "$ROOT/test/support/header.sh"

compiles cc c++

# size OPTION...: that of the stripped example.
size() {
    cc -O2 -s -DCL_TARGET_OPENCL_VERSION=120 -I. "$@" "$ROOT/examples/ship/product.c" -o application -lclblast -lOpenCL
    stat -c %s application
}
echo '#include "product.h"
int main(void) { cl_device_id device; return multiply(open_queue(&device)); }' >plain.c
added=$(($(size "$ROOT/examples/ship/header/main.c" -include switchpoint_db.h) - $(size -I"$ROOT/examples/ship" plain.c)))
echo "The header adds $added bytes."
((added <= 40000)) || fail "the header adds $added bytes"
