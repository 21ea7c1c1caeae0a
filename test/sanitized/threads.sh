#!/usr/bin/env bash
# Per-shape dispatch and recording under TSan. It needs only the preloaded library and `caller` built.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/sanitized.sh
. "$ROOT/test/support/sanitized.sh"
# T is 100, and 16x16x8192 is far faster on the direct path, so the threads keep changing path.
own_database | with_surface >db.json
mkdir calls

ok env SWITCHPOINT_DB=db.json SWITCHPOINT_RECORD=calls LD_PRELOAD="$BUILD/libswitchpoint-preload.so" \
    "$TOOLS/caller" -t 4 -r 4 7x7x7 16x16x8192 128x128x128 600x1x500
quiet
same "$(cut -d ' ' -f 2 out | xargs)" 'direct direct indirect gemv'
same "$(find calls -type f | wc -l)" 1
