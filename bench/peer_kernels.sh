#!/usr/bin/env bash
# CLBlast's own kernel tuners in precision 32, from a cold kernel cache. That takes about an hour, so
# each tuner's files and time are kept, and a later run does only those that have not finished.
# TUNERS names some of them, and LIMIT is the most seconds for one.
export KEEP_WORK=1
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

for tuner in ${TUNERS:-xgemv xdot xaxpy xger transpose_pad transpose_fast copy_pad copy_fast invert xconvgemm xgemm_direct xgemm}; do
    [ ! -f "$tuner.seconds" ] || continue
    rm -rf cache
    start=$EPOCHREALTIME status=0
    POCL_CACHE_DIR=$work/cache timeout "${LIMIT:-0}" stdbuf -oL "clblast_tuner_$tuner" >"$tuner.log" 2>&1 || status=$?
    took=$(calc "$EPOCHREALTIME - $start")
    [ $status = 124 ] || echo "$took" >"$tuner.seconds"
    figure "$tuner: $took s for $(grep -cE '^\| +[0-9]+ \|' "$tuner.log") configurations, exit status $status"
done
figure "finished: $(find . -name '*.seconds' -exec cat {} + | awk '{ sum += $1 } END { print NR " of 12 tuners, in " sum + 0 " s" }')"
