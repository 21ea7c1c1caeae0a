#!/usr/bin/env bash
# CLBlast's own GEMM test, which sets T itself, gives the same verdicts under `run`.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
own_database >db.json
verdicts() { "$@" 2>&1 | grep -E 'test\(s\)|Pass rate' || true; }

verdicts clblast_test_xgemm -q >plain
verdicts switchpoint run --db db.json -- clblast_test_xgemm -q >steered
grep -q passed plain
cmp plain steered

# The tests of the routines that have paths of ours, most of which set nothing, pass as they do on stock CLBlast.
export LD_PRELOAD=$TOOLS/libno_binaries.so
our_paths 32 64 3232 6464 >ours.json
for routine in ${ROUTINES:-gemmstridedbatched symm hemm trmm trsm trsv syrk syr2k herk her2k gemv dot nrm2 asum}; do
    verdicts "clblast_test_x$routine" -q >plain
    verdicts switchpoint run --db ours.json -- "clblast_test_x$routine" -q >steered
    grep -q passed plain
    diff plain steered || fail "the test of $routine has other verdicts"
done
