#!/usr/bin/env bash
# `run` spends overrides on a precision only when a call may use it.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# T is 100 in three precisions.
own_database | jq '.sections += [.sections[0] + {precision: ("64", "3232")} | del(.switchpoint)]' >db.json
caller=(switchpoint run --verbose --db db.json -- "$TOOLS/caller" -q 1)
applied() { same "$(sed -nE 's/.*applied GemmRoutine, precision ([0-9]+).*/\1/p' err | xargs)" "$1"; }

ok "${caller[@]}" 100x100x100 && applied 32
ok "${caller[@]}" -z 100x100x100 && applied '32 64' && prints 'double indirect'
# A routine that does not switch, here DAXPY, has its own precision applied and no other.
ok "${caller[@]}" -Z 100x100x100 && applied '32 64'
