#!/usr/bin/env bash
# What the export of the runtime does to a tree's files. test/full/tree.sh builds a real one.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
tables=src/database/kernels
mkdir -p fresh/{include,$tables/{copy,gemm_routine,xgemv_fast}}
cp "$DATA/copy_32.hpp" fresh/$tables/copy
# table FAMILY NAMES
table() { sed "s/{\"COPY_DIMX\".*\"COPY_WPT\"}/{$2}/" "$DATA/copy_32.hpp" >"fresh/$tables/$1/$1_32.hpp"; }
table gemm_routine '"XGEMM_MIN_INDIRECT_SIZE"'
table xgemv_fast '"VW2", "WGS2", "WPT2"'
touch fresh/src/clblast.cpp
printf 'project("clblast")\r\nadd_library(clblast SHARED src/clblast.cpp)' >fresh/CMakeLists.txt
renew() { rm -rf tree && cp -r fresh tree; }
unchanged() { diff -r "fresh/$1" "tree/$1" >out || fail "$1 has changed"; }

tuner_file '.kernel_family = "xgemv_fast" | .results = [{kernel: "XgemvFast", time: 1, parameters: {VW2: 1, WGS2: 64, WPT2: 2}}]' >gemv.json
ok switchpoint db add "$DATA/tuner.json" gemv.json "$DATA/database-v1.json"

renew
ok switchpoint db export --clblast tree --dry-run
prints '^Would add tree/src/switchpoint/runtime.cpp' && prints '^\+include\(.*switchpoint.cmake\)$'
unchanged .
ok switchpoint db export --clblast tree
same "$(tail -n +2 tree/CMakeLists.txt | grep -c $'\r$')" 2
grep -q '"Rocket"' tree/src/switchpoint/tables.inc
# The rows serve the calls that are left to stock CLBlast, so they stay as they are.
unchanged $tables
cp -r tree once
ok switchpoint db export --clblast tree && prints 'nothing to change'
diff -r once tree

# Another result replaces the tables.
jq '.sections[0].clblast_device_name = "Sled"' "$DATA/database-v1.json" >other.json
ok switchpoint db export --db other.json --clblast tree --json
json '[.files[].file] == ["tree/src/switchpoint/tables.inc"]'
same "$(grep -oE 'Rocket|Sled' tree/src/switchpoint/tables.inc)" Sled

renew
ok switchpoint db export --db "$DATA/database-v1.json" --clblast tree --rows-only
warns 'more calls meet a fault of CLBlast: GEMM strided batched.* without --rows-only is safe'
grep -q 'Rocket.*{ 100,' tree/$tables/gemm_routine/gemm_routine_32.hpp
ok switchpoint db export --clblast tree --rows-only && warns WPT2
grep -q 'Rocket.* 16, 8, 2, 1' tree/$tables/copy/copy_32.hpp
unchanged $tables/xgemv_fast
unchanged CMakeLists.txt
test ! -e tree/src/switchpoint

# A profile's tables are those of its header.
released=$ROOT/test/released/1.1/inputs/database.json
profile=$(jq -r '.profiles[0].name' "$released")
renew
ok switchpoint db export --db "$released" --clblast tree && cp tree/src/switchpoint/tables.inc device.inc
ok switchpoint db export --db "$released" --profile "$profile" --clblast tree
exits 1 cmp device.inc tree/src/switchpoint/tables.inc
ok switchpoint db header --db "$released" --profile "$profile"
same "$(tail -n +2 tree/src/switchpoint/tables.inc | grep -vxFf out)" ''

# A build that we cannot add to is refused before anything changes.
echo 'project(other)' >fresh/CMakeLists.txt
renew
refuses 'does not build the target clblast' switchpoint db export --clblast tree
unchanged .
refuses 'applies to --clblast' switchpoint db export --database-json - --rows-only
