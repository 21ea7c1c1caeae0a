#!/usr/bin/env bash
# CLBlast is loaded at run time: the one that is named, or that of the program which is tuned.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
mkdir 'other one'
cp "$(realpath "$(ldd "$TOOLS/caller" | awk '/libclblast/ { print $3 }')")" 'other one/libclblast.so.1.5.99'
cp 'other one/libclblast.so.1.5.99' 'other one/renamed.so'
ln -s libclblast.so.1.5.99 'other one/libclblast.so.1'

ok switchpoint devices --clblast-library 'other one/libclblast.so.1' --json && json '.devices[0].clblast == "1.5.99"'
ok switchpoint validate --max-size 8 --clblast-library 'other one/renamed.so' --json
json '.passed and .device.clblast == "unknown"'
ok switchpoint tune --kernel XgemvFastRot --budget 1 --json -- env LD_LIBRARY_PATH="$work/other one" "$TOOLS/model" gemv 1
json '.device.clblast == "1.5.99"'

refuses 'cannot load CLBlast from absent.so' switchpoint devices --clblast-library absent.so
refuses 'is not CLBlast' switchpoint tune --clblast-library libm.so.6
export SWITCHPOINT_CLBLAST_LIBRARY=absent.so
ok switchpoint score "$DATA/table.csv"
ok switchpoint --version && prints 'CLBlast not found'
