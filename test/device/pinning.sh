#!/usr/bin/env bash
# The worker pins PoCL's threads, unless the user has chosen otherwise or confined it to some cores.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
unset POCL_AFFINITY
ok switchpoint devices --json
cores=$(nproc)
if ! grep -q 'Portable Computing' out || ((cores < 2 || cores != $(nproc --all))); then
    echo "SKIPPED: pinning needs PoCL, and the use of all of at least two cores" && exit 77
fi

# core_lists WRAPPER...: how many different lists of cores the threads of a hanging worker have.
core_lists() {
    rm -f calls
    FAULT='hang any 33 33' FAULT_LOG=calls LD_PRELOAD=$TOOLS/libfaults.so \
        "$@" switchpoint tune --from 32 --to 34 --step 1 --effort exhaustive --fresh --no-save >out 2>err &
    eventually grep -qsx 33 calls
    cat /proc/"$(pgrep -P $!)"/task/*/status | grep Cpus_allowed_list | sort -u | wc -l
    kill -TERM $!
    exits 130 wait $!
}

(($(core_lists env) > 2)) || fail "the threads are not pinned"
same "$(core_lists env POCL_AFFINITY=0)" 1
same "$(core_lists taskset -c 1)" 1
