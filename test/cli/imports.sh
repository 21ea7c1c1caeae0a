#!/usr/bin/env bash
# Files from old tuners, from other tools, for single problems, and in archives.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# Before CLBlast 1.1 a file had only OpenCL's names, and release 1.0 saved those as CLBlast's.
old() { tuner_file "with_entries(select(.key | startswith(\"clblast_\") | not)) + {device_vendor: \"$1\", device_type: \"$2\", device: \"$3\"}"; }
old 'NVIDIA Corporation' GPU 'Example 100' >nvidia.json
old 'Advanced Micro Devices, Inc.' GPU gfx803 >amd.json
old AMD GPU 'Radeon Compute Engine' >apple.json
old GenuineIntel CPU 'pthread-Example CPU' >intel.json
ok switchpoint db add --db names.json nvidia.json amd.json apple.json intel.json
ok switchpoint db list --db names.json --json
json '[.sections[] | [.vendor, .architecture, .name]] == [["AMD", "", "Radeon Compute Engine"], ["AMD", "Fiji", "gfx803"], ["Intel", "", "Example CPU"], ["NVIDIA", "", "Example 100"]]'
jq '.sections[] |= . + {clblast_device_vendor: .device_vendor, clblast_device_name: .device, clblast_device_architecture: ""}' names.json >saved.json
for db in names saved; do
    for vendor in NVIDIA 'NVIDIA Corporation' nvidia; do
        ok switchpoint db lookup --db $db.json --type GPU --vendor "$vendor" --name 'Example 100' --kernel Copy && prints 'level: device'
    done
    ok switchpoint db lookup --db $db.json --type GPU --vendor AMD --architecture gfx803 --name 'RX 480' --kernel Copy && prints 'level: architecture'
    ok switchpoint db export --db $db.json --database-json $db.export
done
cmp names.export saved.export
table=tree/src/database/kernels/copy/copy_32.hpp
mkdir -p "${table%/*}" && cp "$DATA/copy_32.hpp" $table
ok switchpoint db export --db saved.json --clblast tree
grep -q 'kDeviceTypeGPU, "NVIDIA",' $table
ok switchpoint db add --db saved.json nvidia.json --json && json '.results == .results_before'
ok switchpoint db add --db given.json nvidia.json --architecture SM8.6 --precision 64 && warns 'precision had no effect'
ok switchpoint db list --db given.json --json && json '.sections[0] | .architecture == "SM8.6" and .precision == "32"'

# One kernel, tuned for several problems.
for size in 16 1024; do
    tuner_file ".arg_m = \"$size\" | .arg_n = \"$size\" | .arg_k = \"$size\" | .results[1].parameters.COPY_DIMY = $size" >"size$size.json"
done
tuner_file '.arg_m = "64" | .arg_n = "32" | .results[1].parameters.COPY_DIMY = 64' >flat.json
ok switchpoint db add size16.json size1024.json flat.json
rocket=(switchpoint db lookup --type GPU --vendor Acme --architecture R1 --name Rocket --kernel Copy)
ok "${rocket[@]}" --json && json '.parameters.COPY_DIMY == 1024 and .arguments == "k=1024 m=1024 n=1024"'
ok "${rocket[@]}" --shape 16x16x16 && prints DIMY=16
ok "${rocket[@]}" --shape 16 && prints DIMY=16
ok "${rocket[@]}" -m 16 -n 16 -k 16 && prints DIMY=16
ok "${rocket[@]}" --shape 64x32 && prints DIMY=64
refuses 'there are results for.*k=16 m=16 n=16' "${rocket[@]}" --shape 64x32x1
refuses 'not MxNxK' "${rocket[@]}" --shape big
refuses 'cannot be used with' "${rocket[@]}" --shape 16 -m 16
refuses 'one --shape' switchpoint db remove --shape 16 --shape 1024
ok switchpoint db list -m 64 --json && json '[.sections[].arguments] == ["m=64 n=32"]'
refuses 'no section matches' switchpoint db remove --shape 17
ok switchpoint db remove --shape 1024x1024x1024 --json && json '.removed == 1'
ok "${rocket[@]}" && prints DIMY=16

# Kernel Tuner's cache: closed, with sorted keys, left open, and cut inside an entry.
cache=$DATA/kernel-tuner-cache.json
refuses 'give it with --vendor' switchpoint db add --db kt.db "$cache"
cp "$cache" closed.json
sed 's/NaN/0/' "$cache" | jq -S . >sorted.json
sed '$d' "$cache" | sed '$s/}$/,/' >open.json
{ cat open.json && printf '"8,8,32,8,8,8,8,2,1,1,0,0,0,0,32": {"MWG": 8, "time": 0.'; } >cut.json
for form in closed sorted open cut; do
    ok switchpoint db add --db $form.db --vendor nvidia --architecture SM8.6 $form.json --json
    json '.results == 2' && warns 'left out 3 configurations that failed'
    cmp $form.db closed.db
done
warns 'not closed'
ok switchpoint db lookup --db cut.db --type GPU --vendor NVIDIA --architecture SM8.6 --name 'Example GPU 100' --kernel Xgemm --shape 4096x2048 --json
json '.level == "device" and (.parameters | length == 16 and .MWG == 64 and .SB == 1 and .GEMMK == 0 and .KREG == 1)'
kt() { jq "$1" sorted.json >kt.json && rm -f kt.db; }
kt '.cache |= with_entries(select(.value.MWG == 64).key |= sub("32$"; "64"))'
ok switchpoint db add --db kt.db --vendor ARM kt.json && ok switchpoint db list --db kt.db --json
json '[.sections[].precision] == ["32", "64"]'
kt '.tune_params_keys[-2:] = ["block_size_x"]'
ok switchpoint db add --db kt.db --vendor ARM --precision 16 kt.json && warns 'left out the parameters block_size_x' && warns 'lacks SB'
ok switchpoint db list --db kt.db --json && json '.sections[0].precision == "16"'
kt '.cache[].time = "RuntimeFailedConfig"'
refuses 'none of the 5 configurations' switchpoint db add --db kt.db --vendor ARM kt.json
sed '/InvalidConfig/s/},$/,/' "$cache" >kt.json
refuses 'closing } is missing' switchpoint db add --db kt.db --vendor ARM kt.json
sed '/InvalidConfig/s/"time"/"time/' open.json >kt.json
refuses 'line 13.*not valid JSON' switchpoint db add --db kt.db --vendor ARM kt.json

# A single size is a measured shape in the header, and T stays what it was without it.
cat >shape.c <<'END'
#include "switchpoint_db.h"
#include <stdio.h>
int main(void) {
    const switchpoint_row *row = switchpoint_lookup("GPU", "AMD", "gfx000", "Example GPU 200", "GemmRoutine", 32);
    switchpoint_call call = {"gemm", 200, 1500, 24, 1, 101, 111, 111, 141, 121, 131};
    printf("%zu %d %d", switchpoint_threshold("GPU", "AMD", "gfx000", "Example GPU 200", 32), row->level, switchpoint_goes_direct(row, &call));
    call.k++;
    printf(" %d\n", switchpoint_goes_direct(row, &call));
    return 0;
}
END
# header_gives "T LEVEL DIRECT DIRECT_BESIDE_IT" FILE...
header_gives() {
    ok switchpoint db add --db single.db "${@:2}"
    ok switchpoint db prune --db single.db
    ok switchpoint db header --db single.db --out switchpoint_db.h
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror shape.c -o shape
    same "$(./shape)" "$1"
}
sweep() { jq ".kernel_family = \"gemm_routine\" | .clblast_device_name = \"$1\" | .results = [{kernel: \"gemm_kernel_selection\", time: 1, parameters: {XGEMM_MIN_INDIRECT_SIZE: $2}}]" "$DATA/single-size.json" >sweep.json; }
jq '.results[0].time = -1' "$DATA/single-size.json" >failed.json
header_gives '0 3 1 0' failed.json
sweep Other 512 && header_gives '512 1 0 1' sweep.json "$DATA/single-size.json"
sweep 'Example GPU 200' 896 && header_gives '896 0 0 1' sweep.json
ok switchpoint db list --db single.db --family gemm_routine_single_size --json && json '[.sections[].results] == [2]'

# Archives, named alone, in a folder, and in the place of other files.
mkdir posted
cmake -E tar cf posted/results.zip --format=zip flat.json
tar cf results.tar flat.json
gzip -c flat.json >packed.json
cmake -E tar cJf results.txz flat.json
cmake -E tar cjf results.tbz flat.json
touch '[Content_Types].xml' && cmake -E tar cf sheet.xlsx --format=zip '[Content_Types].xml'
refuses 'results.zip: .*an archive.*unpack it' switchpoint db add posted/results.zip
for file in results.tar packed.json results.txz results.tbz; do refuses "$file: .*unpack it" switchpoint db add $file; done
refuses 'unpack it' switchpoint score packed.json
refuses 'a spreadsheet.*save it as .*CSV' switchpoint score sheet.xlsx
refuses 'results.zip: .*unpack it' switchpoint db add posted
cp flat.json posted
ok switchpoint db add posted --json && json '.files == 1 and (.skipped[0].cause | test("unpack"))'
