#!/usr/bin/env bash
# libswitchpoint inside a program with a German locale, and the manual's example.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok nm -D --defined-only "$BUILD/libswitchpoint.so"
prints ' sp_'
same "$(sed '/ sp_/d' out)" ''
ok nm -D --undefined-only "$BUILD/libswitchpoint.so"
prints ' dlsym(@|$)'
same "$(sed -nE '/ (fork|exit|_exit|abort|printf|puts|stderr|stdout)(@|$)/p' out)" ''
make_german
ok in_german "$TOOLS/api_user" db.json all
quiet
json '.results[0] | .sizes[0].direct_ms > 0 and .candidates[0].score > 0'
value=$(jq '.results[0].value' out)
ok "$TOOLS/example_library" db.json && prints "applied: XGEMM_MIN_INDIRECT_SIZE = $value$"
