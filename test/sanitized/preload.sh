#!/usr/bin/env bash
# The preloaded library under ASan and UBSan, in a program with several threads.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/sanitized.sh
. "$ROOT/test/support/sanitized.sh"
# T is 100, and 16x16x8192 is far faster on the direct path.
own_database | with_surface >db.json

ok switchpoint run --db db.json -- "$TOOLS/caller" -t 3 -r 2 16x16x8192 128x128x128 7x7x7 600x1x500 && quiet
same "$(cut -d ' ' -f 2 out | xargs)" 'direct indirect direct gemv'

# So many distinct calls make the recorder's file grow, while two other threads count in it.
# CLBlast 1.5.3 fills its built-in database on first use without a lock, and threads that race there
# use freed memory with or without our library. The override of -o fills it before they start.
ok switchpoint record --out shapes.csv -- "$TOOLS/caller" -o 100 -t 3 -r 20 -d 300 8x9x10
same "$(wc -l <shapes.csv)" 302
grep -q '^8,9,10,40,' shapes.csv
