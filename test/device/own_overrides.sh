#!/usr/bin/env bash
# A program that sets Xgemm before its first GEMM keeps the tuned T, and gets no per-shape dispatch.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# T is 100, and 16x16x8192 is far faster on the direct path.
own_database >db.json
export LD_PRELOAD=$TOOLS/liblean.so

for program in caller caller_cxx caller_dlopen; do
    ok switchpoint run --verbose --db db.json -- "$TOOLS/$program" -x -r 2 16x16x8192
    prints '^16x16x8192 indirect'
    warns "Xgemm, precision 32: the program's own parameters stay"
done
