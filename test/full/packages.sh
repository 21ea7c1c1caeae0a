#!/usr/bin/env bash
# The .deb and a fresh clone work with their build folder gone, and other projects can use the library.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
small=(--from 32 --to 128 --step 32 --fresh)

git clone -q "file://$ROOT" clone
ok cmake -S clone -B built -DCMAKE_INSTALL_PREFIX="$work/prefix"
ok cmake --build built --parallel "$(nproc)"
ok cmake --install built
(cd built && ok cpack && ok cpack --config CPackSourceConfig.cmake)
mv built/*.deb package.deb
ok tar -tf built/switchpoint-*.tar.gz && prints /CMakeLists.txt
rm -rf built clone
ok dpkg-deb --field package.deb Depends && prints libclblast1 && prints libsqlite3
dpkg-deb --extract package.deb unpacked

for prefix in prefix unpacked/usr; do
    ok $prefix/bin/switchpoint tune "${small[@]}"
    ok $prefix/bin/switchpoint run --verbose -- "$TOOLS/caller" -q 1 100x100x100
    prints indirect && warns 'applied GemmRoutine'
    for file in share/man/man1/switchpoint.1 share/bash-completion/completions/switchpoint share/switchpoint/plans/quick.json; do test -s $prefix/$file; done
done

# consumer NAME CMAKE_LINES
consumer() {
    mkdir "$1"
    cat >"$1/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.21)
project(consumer C)
$2
add_executable(consumer $ROOT/examples/library.c)
target_link_libraries(consumer PRIVATE switchpoint::switchpoint)
END
    ok cmake -S "$1" -B "$1/build" -DCMAKE_PREFIX_PATH="$work/prefix"
    ok cmake --build "$1/build" --parallel "$(nproc)" --target consumer
    ok "$1/build/consumer" data/switchpoint/database.json && prints applied
}
consumer found 'find_package(switchpoint 1.0 REQUIRED)'
consumer fetched "include(FetchContent)
FetchContent_Declare(switchpoint GIT_REPOSITORY file://$ROOT GIT_TAG $(git -C "$ROOT" rev-parse HEAD))
FetchContent_MakeAvailable(switchpoint)"
# The fetched project builds the command too.
ok cmake --build fetched/build --parallel "$(nproc)"
fetched=fetched/build/_deps/switchpoint-build/switchpoint
ok $fetched tune "${small[@]}"
ok $fetched run -- "$TOOLS/caller" -q 1 100x100x100 && prints indirect
read -ra flags < <(PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig pkg-config --cflags --libs switchpoint)
cc "$ROOT/examples/library.c" "${flags[@]}" -o plain
LD_LIBRARY_PATH=prefix/lib ok ./plain data/switchpoint/database.json && prints applied

# The installed examples of shipping build, with the header and with both kinds of the small library.
cp -r prefix/share/switchpoint/examples/ship .
ok prefix/bin/switchpoint db header --out ship/header/switchpoint_db.h
for route in header library; do
    ok cmake -S ship/$route -B $route -DCMAKE_PREFIX_PATH="$work/prefix"
    ok cmake --build $route
done
pc() { PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig pkg-config --cflags --libs "$@" switchpoint-runtime; }
read -ra flags < <(pc)
cc -DCL_TARGET_OPENCL_VERSION=120 ship/{library/main,product}.c "${flags[@]}" -lclblast -Wl,-rpath,"$work/prefix/lib" -o small
rm prefix/lib/libswitchpoint-runtime.so
read -ra flags < <(pc --static)
cc -DCL_TARGET_OPENCL_VERSION=120 ship/{library/main,product}.c "${flags[@]}" -lclblast -o small-static
for program in header/application library/application{,_static} ./small{,-static}; do
    ok "$program" && prints '^tuned' && prints 'is right'
    ok ldd "$program"
    same "$(grep -E 'openblas|sqlite|csv' out || true)" ''
done
