#!/usr/bin/env bash
# An application with the generated header is dispatched, however it calls and links CLBlast.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export LD_PRELOAD=$TOOLS/libno_binaries.so
programs=$ROOT/test/programs
flags=(-D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I. -fPIC)
shared=(-lclblast -lOpenCL) static=(-l:libclblast.a -lOpenCL)

# T is 100, where CLBlast's own is above 128, and 512x512x8 was measured to be faster on the direct path.
own_database >db.json
ok switchpoint db header --db db.json --out switchpoint_db.h
paths() { ok "$@" 128x128x128 512x512x8 30x30x30 && cut -d ' ' -f 2 out | xargs; }
tuned='indirect direct direct' stock='direct direct direct'

cc "${flags[@]}" -c -DWITH_HEADER "$ROOT/bench/apply.c" -o apply.o
cc "${flags[@]}" -c -include switchpoint_db.h "$programs/caller.c" -o c.o
cc "${flags[@]}" -c -DCALLER_CXX "$programs/caller.c" -o main.o
c++ "${flags[@]}" -c -O2 -include switchpoint_db.h "$programs/cxx_calls.cpp" -o cxx.o
c++ "${flags[@]}" -c -O0 -include switchpoint_db.h "$programs/cxx_calls.cpp" -o cxx-debug.o
cc "${flags[@]}" -c -fno-PIC -DWITH_HEADER "$ROOT/bench/apply.c" -o apply-fixed.o
cc -rdynamic -o c-shared c.o apply.o "${shared[@]}"
c++ -o c-static c.o apply.o "${static[@]}"
c++ -o c-fixed -no-pie c.o apply-fixed.o "${shared[@]}"
c++ -o c-fixed-static -no-pie c.o apply-fixed.o "${static[@]}"
c++ -o c-bound -Wl,-z,now,-z,relro c.o apply.o "${static[@]}"
c++ -o cxx-shared main.o cxx.o apply.o "${shared[@]}"
c++ -o cxx-static main.o cxx-debug.o apply.o "${static[@]}"
for program in c-shared c-static c-fixed c-fixed-static c-bound cxx-shared cxx-static; do
    same "$program $(paths ./$program -t 2)" "$program $tuned"
done

# The program's own override holds, and so does the size of its temporary buffer.
for program in c-static cxx-shared; do
    same "$(paths ./$program -o 500)" "$stock"
    same "$(paths ./$program -b)" "$tuned"
done

# A plugin that is closed again, and a library whose application has the implementation.
cc -shared -o plugin.so c.o apply.o "${shared[@]}"
ok "$TOOLS/host" -./plugin.so 30x30x30 , ./plugin.so -q 1 128x128x128 && prints indirect
cc -shared -o libpart.so c.o "${shared[@]}"
cc -o whole apply.o ./libpart.so "${shared[@]}"
same "$(paths ./whole)" "$tuned"

# Without the implementation the program still links, and runs as on stock CLBlast.
cc -rdynamic -o without c.o "${shared[@]}"
same "$(paths ./without)" "$stock"

# `run` and `record` take the calls of such an application, once each.
jq '.sections[0].results[0][0] = "20"' db.json >lower.json
same "$(paths switchpoint run --db lower.json -- ./c-shared)" 'indirect direct indirect'
ok switchpoint record --out calls.csv -- ./c-shared -r 3 128x128x128
prints '^128x128x128 direct'
ok switchpoint record --out plain.csv -- "$TOOLS/caller" -r 3 128x128x128
same "$(wc -l <calls.csv)" "$(wc -l <plain.csv)"

# An application learns whether its device is known. After compiling, a call compiles nothing.
ship=$ROOT/examples/ship
example() { cc "${flags[@]}" -o example "$ship/header/main.c" -include switchpoint_db.h "$ship/product.c" "${shared[@]}"; }
example
ok ./example && prints '^tuned' && prints 'is right' && prints 'not verified on this driver'
jq --arg driver "$(switchpoint devices --json | jq -r '.devices[0].driver')" '.sections[0].switchpoint.provenance.driver = $driver' db.json >here.json
ok switchpoint db header --db here.json --out switchpoint_db.h
example
ok ./example && prints '^tuned' && lacks out driver
FAULT_DRIVER=next ok faulty '' ./example && prints '^tuned' && prints 'not verified on this driver'
cc "${flags[@]}" -I"$ROOT/include" -o with-library "$ship/library/main.c" "$ship/product.c" -L"$BUILD" -lswitchpoint-runtime -Wl,-rpath,"$BUILD" "${shared[@]}"
ok ./with-library here.json && prints '^tuned' && lacks out driver
ok ./with-library db.json && prints 'not verified on this driver'

# Other devices' defaults go through lanes too, so CLBlast's own parameters stay as they are.
ok switchpoint db add --db others.json "$DATA/tuner.json"
ok switchpoint db header --db others.json --out switchpoint_db.h
sed 's/SWITCHPOINT_DEVICE/SWITCHPOINT_GLOBAL/' "$ship/header/main.c" >defaults.c
cc "${flags[@]}" -I"$ship/header" -o example defaults.c -include switchpoint_db.h "$ship/product.c" "${shared[@]}"
ok ./example && prints '^tuned' && prints 'is right'
ok switchpoint db header --db "$DATA/database-v1.json" --out switchpoint_db.h
example
ok ./example && prints '^not tuned' && prints 'is right'
