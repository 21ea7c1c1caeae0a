#!/usr/bin/env bash
# The header under the other compilers. test/cli/header.sh has the system's own.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/header.sh
. "$ROOT/test/support/header.sh"
with_surface <"$DATA/database-v1.json" | jq --slurpfile variants "$DATA/variants.json" '.sections[0].switchpoint.variants = $variants[0]' >db.json
ok switchpoint db header --db db.json --out switchpoint_db.h
mkdir include
cp -r /usr/include/{CL,clblast*.h} include
compiles clang 'clang++ -stdlib=libc++'
compiles x86_64-w64-mingw32-{gcc,g++}-posix -isystem include
