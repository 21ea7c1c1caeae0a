#!/usr/bin/env bash
# Programs that are built with ASan or go on in the background, and a worker that cannot be killed.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
own_database >db.json
recorded() { same "$(tail -n +2 shapes.csv | cut -d , -f 1-4 | sort | xargs)" "$1"; }

# Each of the two ways of telling ASan to start is needed where the other is overridden.
read -ra libraries <<<"$(pkg-config --cflags --libs clblast) -lOpenCL -pthread -ldl"
cc -fsanitize=address -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -o checked "$ROOT/test/programs/caller.c" "${libraries[@]}"
ok switchpoint run --db db.json -- env ASAN_OPTIONS=detect_leaks=0 ./checked -q 1 100x100x100
prints ' indirect ' && quiet
echo 'const char *__asan_default_options(void) { return "exitcode=9"; } int main(void) { return 0; }' |
    cc -fsanitize=address -o own_options -x c -
ok switchpoint run -- ./own_options

ASAN_OPTIONS=detect_leaks=0 exits 7 switchpoint record -- sh -c "$TOOLS/caller 8x9x10; (sleep 0.2; ./checked 9x9x9) & exit 7"
recorded '8,9,10,1 9,9,9,1'
same "$(grep -vc "^ \|^$\|the program ran" err)" 1
ok env SWITCHPOINT_DB=db.json SWITCHPOINT_RECORD="$work/gone" LD_PRELOAD="$BUILD/libswitchpoint-preload.so" "$TOOLS/caller" 8x9x10
warns "not recorded, because 'record' has ended"

# Only a worker that starts after the lock was taken could inherit it, hence the error first.
tune=(switchpoint tune --from 32 --to 96 --step 32 --effort exhaustive --runs 1 --no-save --fresh)
touch once
FAULT='error any 32 32,stuck any 64 64' FAULT_STUCK=stuck FAULT_ONCE=once LD_PRELOAD=$TOOLS/libfaults.so \
    "${tune[@]}" >first.out 2>first.err &
eventually test -e stuck
kill -TERM $!
exits 130 wait $!
ok timeout 20 "${tune[@]}"
! grep -q 'another run' err || fail "the stuck worker kept the lock"
