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
