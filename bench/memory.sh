#!/usr/bin/env bash
# The worker's peak memory at the default grid's last size, less that of a tiny sweep, which is the drivers'
# and libraries'. A CPU device holds its copies of the operands in the same process.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

switchpoint tune --no-surface --effort quick >/dev/null 2>&1
base=$(peak_mb switchpoint tune --fresh --effort quick --from 8 --to 24 --step 8)
peak=$(peak_mb switchpoint tune --fresh --effort exhaustive --runs 1 --from 1984 --to 1985 --no-surface)
# A, B and C on the host and on the device, and the copy of C that is checked.
needed=$(calc "7 * 1984 * 1984 * 4 / 1000000")
figure "peak $peak MB, tiny sweep $base MB, operands $needed MB, the rest $(calc "$peak - $base - $needed") MB (with CLBlast's temporary buffer)"
