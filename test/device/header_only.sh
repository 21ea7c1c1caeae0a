#!/usr/bin/env bash
# The header serves a header-only library that comes before or after it, with a shared or a static CLBlast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export LD_PRELOAD=$TOOLS/libno_binaries.so
programs=$ROOT/test/programs
flags=(-D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I. -c)

# T is 100, where CLBlast's own is above 128.
own_database >db.json
ok switchpoint db header --db db.json --out switchpoint_db.h
cc "${flags[@]}" -DCALLER_CXX "$programs/caller.c" -o main.o
c++ "${flags[@]}" -Dcxx_Sgemm=unused_Sgemm "$programs/cxx_calls.cpp" -o others.o
c++ "${flags[@]}" -DWITH_HEADER -x c++ "$ROOT/bench/apply.c" -o apply.o

# takes PATH MODE: the program's call takes that path, and switchpoint_mode gives that number.
takes() { ok ./program 128x128x128 && prints " $1 " && warns "^mode $2$"; }
for options in '-DEARLY -O0' '-DEARLY -O2' -O0 -O2; do
    read -ra options <<<"$options"
    c++ "${flags[@]}" "${options[@]}" "$programs/header_only.cpp" -o library.o
    for clblast in -lclblast -l:libclblast.a; do
        c++ -rdynamic -o program main.o others.o library.o apply.o "$clblast" -lOpenCL
        takes indirect 2
    done
done

# GCC's link-time optimisation undoes what serves the earlier calls. The mode then says so.
c++ "${flags[@]}" -O2 -flto "$programs/header_only.cpp" -o library.o
c++ -rdynamic -O2 -flto -o program main.o others.o library.o apply.o -lclblast -lOpenCL
ok ./program 128x128x128
if grep -q indirect out; then takes indirect 2; else takes direct 0; fi
