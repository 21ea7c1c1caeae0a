#!/usr/bin/env bash
# The call that loses most against stock CLBlast, of 1,000 seeded ones of every covered routine. It takes
# the tuning of bench/paths.sh, if there is one.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
cp ../paths/32.json . 2>/dev/null || switchpoint tune --precision 32 --db 32.json >>log 2>&1
seeded_calls 1000 32 gemm gemm-batched gemm-strided-batched symm trmm trsm trsv syrk syr2k gemv dot nrm2 asum |
    against_stock 32.json >timings.txt
figure "$(wc -l <timings.txt) calls: $(speed timings.txt 1 2) times stock's speed; the most time against it is $(worst timings.txt 2 1)"
