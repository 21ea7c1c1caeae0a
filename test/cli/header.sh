#!/usr/bin/env bash
# The header's implementation compiles without warnings, and holds only the paths that its tables use.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
with_surface <"$DATA/database-v1.json" >db.json
ok switchpoint db header --db db.json --out switchpoint_db.h
[ "$SANITIZED" = 0 ] || exit 0
# shellcheck source=test/support/header.sh
. "$ROOT/test/support/header.sh"

compiles cc c++
grep -q switchpoint_rt_gemv_path switchpoint_db.h || fail 'the header lacks the path that its surface takes'

jq --slurpfile variants "$DATA/variants.json" '.sections[0].switchpoint.variants = $variants[0]' db.json >ours.json
ok switchpoint db header --db ours.json --out switchpoint_db.h
grep -q switchpoint_rt_halving_path switchpoint_db.h || fail 'the header lacks our paths'
compiles cc c++

ok switchpoint db header --db "$DATA/database-v1.json" --out switchpoint_db.h
lacks switchpoint_db.h switchpoint_rt_gemv_path
ok cc -O2 -DCL_TARGET_OPENCL_VERSION=120 -I. "$ROOT/examples/ship/header/main.c" -include switchpoint_db.h \
    "$ROOT/examples/ship/product.c" -o application -lclblast -lOpenCL
ok nm -D application
lacks out -E 'clEnqueueFillBuffer|clEnqueueNDRangeKernel|CLBlastSgemv|CLBlastDgemm'
