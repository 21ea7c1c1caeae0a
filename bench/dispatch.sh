#!/usr/bin/env bash
# What `run` costs a program besides its calls' own time. It takes the tuning of bench/paths.sh, if there is
# one. The two sides take turns, and each figure is a median.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
cp ../paths/32.json . 2>/dev/null || switchpoint tune --precision 32 --db 32.json >>log 2>&1
run=(switchpoint run --db 32.json --)
costs=$BUILD/tools/costs

# compare NAME TURNS COMMAND...: of a command that prints one number.
compare() {
    for _ in $(seq "$2"); do echo "$("${@:3}") $("${run[@]}" "${@:3}")"; done >pairs
    figure "$1: $(cut -d ' ' -f 2 pairs | median) under run, and $(cut -d ' ' -f 1 pairs | median) on stock"
}

compare 'ms until the first product is done, warm cache' 21 "$costs" first
[ -n "${BENCH_RUNTIME:-}" ] || compare 'the same, cold cache' 1 env POCL_KERNEL_CACHE=0 "$costs" first
compare 'ms for a later context' 5 "$costs" contexts
compare 'us to queue a call' 11 "$costs" queue
compare 'MB at the peak of 10,000 queued calls' 1 "$costs" memory
figure "us to choose a call's variant: $("$costs" choose 32.json)"
