#!/usr/bin/env bash
# The tests that need no device on other systems, and files that cross between them.
# Usage: systems.sh [windows|musl|aarch64|macos]...
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# The other scripts use what only this system has: its tools, permissions, signals or drivers.
declare -A scripts=([windows]='compare db numbers spaces surface tables workloads json_faults'
    [musl]='compare db numbers spaces surface tables workloads json_faults imports identity latin1 released'
    [aarch64]='compare db numbers spaces surface tables workloads json_faults imports identity latin1 released')
[ $# -gt 0 ] || set -- windows musl aarch64 macos
folder='my fólder 测试'

# A database and a store from here are read there, and the database that it writes is read here.
cross_files() {
    mkdir "$1 $folder"
    cp "$ROOT/test/released/1.0/inputs/database.json" "$1 $folder"
    gunzip -c "$ROOT/test/released/1.0/inputs/samples.sqlite.gz" >"$1 $folder/samples.sqlite"
    local files=(--db "$1 $folder/database.json") store=(--store "$1 $folder/samples.sqlite")
    ok "$2" history "${store[@]}" --json && cp out theirs
    ok switchpoint history "${store[@]}" --json && cmp theirs out
    ok "$2" db add "$DATA/tuner.json" "${files[@]}"
    ok "$2" db header "${files[@]}" --out "$1 $folder/theirs.h"
    ok switchpoint db header "${files[@]}" && cmp "$1 $folder/theirs.h" out
    exits 1 "$2" devices
    # Under qemu, a program cannot start another one, and so has no worker to say this.
    [ "$1" = aarch64 ] || warns 'cannot load CLBlast'
}

# The zip runs with nothing else on the path.
zip_works() {
    (cd "$1/build" && ok cpack -B "$work/zip")
    unzip -q zip/*.zip -d unzipped
    ok env WINEPREFIX="$1/wine" WINEDEBUG=-all wine unzipped/*/bin/switchpoint.exe score "$DATA/table.csv"
    prints XGEMM_MIN_INDIRECT_SIZE
    test -s unzipped/*/bin/libswitchpoint-preload.dll
}

for system; do
    status=0
    "$ROOT/scripts/cross" "$system" 2>err || status=$?
    [ "$status" != 77 ] || { echo "SKIPPED: $(cat err)" && continue; }
    same "$status" 0
    cross=$ROOT/build/cross/$system
    if [ "$system" = macos ]; then
        ok file "$cross/build/switchpoint-main" && prints 'Mach-O 64-bit arm64'
        continue
    fi
    # Wine's server otherwise ends between two commands, and can take the second one with it.
    if [ "$system" = windows ]; then
        mkdir -p "$cross/wine"
        for option in --wait --persistent=60; do ok env WINEPREFIX="$cross/wine" wineserver $option; done
    fi
    ok ctest --test-dir "$cross/build" --output-on-failure --parallel "$(nproc)" --no-tests=error
    for script in ${scripts[$system]}; do
        ok env COMMAND_FOLDER="$cross/bin" bash "$ROOT/test/cli/$script.sh"
    done
    cross_files "$system" "$cross/bin/switchpoint"
    [ "$system" != windows ] || zip_works "$cross"
done
