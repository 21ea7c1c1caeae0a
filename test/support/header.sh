# shellcheck shell=bash
# Compiling ./switchpoint_db.h as a strict application would.

# compiles C_COMPILER CXX_COMPILER [OPTION...]: each compiler may have options of its own.
compiles() {
    local c cxx options=(-O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror -c -I. "${@:3}")
    read -ra c <<<"$1 -std=c99 -Wstrict-prototypes -Wmissing-prototypes -x c"
    read -ra cxx <<<"$2 -std=c++11 -x c++"
    for implementation in -USWITCHPOINT_IMPLEMENTATION -DSWITCHPOINT_IMPLEMENTATION; do
        ok "${c[@]}" "${options[@]}" $implementation -DCL_TARGET_OPENCL_VERSION=300 - -o c.o <<<'#include "switchpoint_db.h"'
        ok "${cxx[@]}" "${options[@]}" $implementation -DCL_TARGET_OPENCL_VERSION=120 -include switchpoint_db.h \
            "$ROOT/test/programs/cxx_calls.cpp" -o cxx.o
    done
}
