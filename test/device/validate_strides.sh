#!/usr/bin/env bash
# With small tiles, CLBlast's indirect path ignores some calls' offsets. No route sends them there, so that
# is no failure of the device.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"
tuned_database 32 >db.json
ok switchpoint validate --db db.json --routine gemm-strided-batched --max-size 64 --layout row --transa N --transb N --json
json '.passed and (.results | .[1].path == "indirect" and .[1].cases > 0 and .[1].cases < .[0].cases)'
