#!/usr/bin/env bash
# A program's own overrides and reads of parameters behave as on stock CLBlast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# T is 100, where CLBlast's own is above 128.
own_database >db.json
export LD_PRELOAD=$TOOLS/libno_binaries.so

for program in caller caller_cxx caller_dlopen; do
    ok switchpoint run --verbose --db db.json -- "$TOOLS/$program" -x -r 2 128x128x128
    prints '^128x128x128 direct'
    warns "precision 32: the routines whose kernels the program has overridden keep its parameters"
    # CLBlast refuses this override, so the program has not set anything.
    ok switchpoint run --db db.json -- "$TOOLS/$program" -X 128x128x128 && prints '^128x128x128 indirect'
done

c++ -DCL_TARGET_OPENCL_VERSION=120 -o reader "$ROOT/test/programs/reader.cpp" -lclblast -lOpenCL -ldl
ok ./reader && mv out stock
ok switchpoint run --db db.json -- ./reader && diff stock out && warns 'bypasses the dynamic linker, so those calls are not seen'
