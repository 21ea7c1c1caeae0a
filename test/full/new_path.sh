#!/usr/bin/env bash
# A new path is one file and one row. With those alone it is tuned, verified, stored, explained and shipped.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
mkdir project
git -C "$ROOT" ls-files -z | tar -C "$ROOT" --null -T - -c | tar -C project -x
cp "$ROOT/test/programs/plain_path.c" project/src/runtime/paths/plain.c
sed -i 's/X(stock)/& X(plain)/' project/src/runtime/paths/list.h
ok cmake -S project -B built -DCMAKE_BUILD_TYPE=MinSizeRel
ok cmake --build built --parallel "$(nproc)"
export PATH=$work/built:$PATH LD_LIBRARY_PATH=$work/built

# On a device that calls itself a GPU, the forms for CPUs leave the field to it.
export LD_PRELOAD=$TOOLS/libfaults.so FAULT_GPU=1
ok switchpoint tune --routine gemm --precision 32 --to 384 --effort quick --db db.json && prints 'fastest: .*plain'
(($(sqlite3 data/switchpoint/samples.sqlite "SELECT count(*) FROM samples WHERE path = 'plain' AND problem LIKE '%guard=yes%'") > 0)) ||
    fail "it was not verified"
ok switchpoint which --db db.json --beta 0 4x5x6 && prints 'under run: +plain'

echo 'gemm 4 5 6 1 101 111 111 141 121 131 1' >calls
ok switchpoint run --db db.json -- "$TOOLS/caller" 4x5x6 && prints ' plain '
compile() { cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I. -I"$ROOT/include" -rdynamic "$@" -Lbuilt -lswitchpoint-runtime -lclblast -lOpenCL; }
compile -o applying "$ROOT/test/programs/follower.c"
ok ./applying -a db.json <calls && prints '^plain '
ok switchpoint db header --db db.json --out switchpoint_db.h
compile -DWITH_HEADER -include switchpoint_db.h -o shipped "$ROOT"/{test/programs/caller.c,bench/apply.c}
ok ./shipped 4x5x6 && prints ' plain '

# The fourth route needs a source tree of CLBlast, which is not changed.
[ -n "${CLBLAST_TREE:-}" ] || { echo "SKIPPED in full/new_path: the tree, since CLBLAST_TREE is not set" && exit; }
cp -r "$CLBLAST_TREE" tree
ok switchpoint db export --db db.json --clblast tree
grep -rq switchpoint_rt_plain_path tree
