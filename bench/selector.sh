#!/usr/bin/env bash
# The selector on GEMMs that were measured on two GPUs; see bench/selector.c. SHAPES names the folder with
# their tables, whose times are Zhang Hua's, from the repository mz24cn/gemm_optimization.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
for gpu in GTX_1080:20 R9_290X:44; do
    figure "${gpu%:*}: $("$BUILD/tools/selector" "${gpu#*:}" <"${SHAPES:?name the folder of the tables}/${gpu%:*}.csv")"
done
