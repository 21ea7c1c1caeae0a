#!/usr/bin/env bash
# The generated header and the export into a source tree, with names that could break them.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
odd='a "q" \n */ ??/ é1  %s'
table=tree/src/database/kernels/copy/copy_32.hpp
mkdir -p "${table%/*}"
cp "$DATA/copy_32.hpp" $table

ok switchpoint db export --clblast tree
cmp $table "$DATA/copy_32.hpp"
refuses 'root of a CLBlast source tree' switchpoint db export --clblast .

ODD=$odd tuner_file '.clblast_device_name = env.ODD | .clblast_device_vendor = "Zed \\" | .results[0].time = 0.5' >odd.json
ok switchpoint db add "$DATA/tuner.json" "$DATA/database-v1.json" odd.json
ok switchpoint db header --out switchpoint_db.h
cat >look.c <<'END'
#include "switchpoint_db.h"
#include <stdio.h>
int main(int argc, char **argv) {
    const switchpoint_row *row = switchpoint_lookup("GPU", argv[1], argv[2], argv[3], "Copy", argc > 4 ? 64 : 32);
    const switchpoint_row *t = switchpoint_lookup("GPU", "Acme", "R1", "Rocket", "GemmRoutine", 32);
    switchpoint_call skinny = {"gemm", 16, 16, 8192, 1, 101, 111, 111, 141, 121, 131}, other = skinny;
    const char *levels[] = {"device", "architecture", "vendor", "global"};
    other.k++;
    printf("%s %zu\n%s\n", levels[row->level], row->values[0], row->name);
    return !(switchpoint_goes_direct(t, &skinny) && !switchpoint_goes_direct(t, &other) && switchpoint_host_for(t, &other)->device_from == 512);
}
END
strict=(-Wall -Wextra -Wpedantic -Werror -trigraphs)
cc -std=c99 "${strict[@]}" look.c -o look
c++ -std=c++11 "${strict[@]}" -x c++ look.c -o look-cxx
for vendor in Acme "Zed \\" Nobody; do
    for architecture in R1 ''; do
        for name in Rocket "$odd"; do
            ok switchpoint db lookup --type GPU --vendor "$vendor" --architecture "$architecture" --name "$name" --kernel Copy --json
            expected=$(jq -r '"\(.level) \(.parameters.COPY_DIMX)"' out)
            ok ./look "$vendor" "$architecture" "$name"
            same "$(head -n 1 out)" "$expected"
        done
    done
done
ok ./look-cxx "Zed \\" R1 "$odd" && same "$(tail -n 1 out)" "$odd"
ok ./look Acme R1 Rocket 64 && prints '^global'

ok switchpoint db export --clblast tree --dry-run
prints '^-.*Rocket.* 4, 4, 4, 4'
prints '^\+.*Rocket.* 16, 8, 2, 1'
cmp $table "$DATA/copy_32.hpp"
ok switchpoint db export --clblast tree
same "$(diff "$DATA/copy_32.hpp" $table | grep -c '^<')" 1
cat >table.cpp <<END
#include <array>
#include <cstdio>
#include <string>
#include <vector>
using Name = std::array<char, 51>;
using Params = std::array<size_t, 16>;
enum class Precision { kSingle };
const Name kDeviceNameDefault{"default"};
const std::string kDeviceTypeGPU = "GPU", kDeviceTypeAll = "all";
struct Row { Name name; Params values; };
struct Architecture { std::string name; std::vector<Row> rows; };
struct Vendor { std::string type, name; std::vector<Architecture> architectures; };
struct DatabaseEntry { std::string kernel; Precision precision; std::vector<std::string> names; std::vector<Vendor> vendors; };
#include "$table"
int main() {
    for (auto &v : CopySingle.vendors) for (auto &a : v.architectures) for (auto &r : a.rows)
        std::printf("%s|%s|%zu|%s\n", v.name.c_str(), a.name.c_str(), r.values[0], r.name.data());
}
END
c++ -std=c++11 -trigraphs -Wall -Werror table.cpp -o table
same "$(./table | sed 's/ *$//')" "Acme|R1|16|Rocket
Acme|R1|5|Sled
Acme|R1|6|default
Acme|default|7|default
Zed \\|R1|8|$odd
Zed \\|R1|8|default
Zed \\|default|8|default
default|default|9|default"
cp $table exported.hpp
ok switchpoint db export --clblast tree
prints 'nothing to change'
warns "T of 'Rocket'.*other kernel parameters.*Copy"

long=$(printf 'x%.0s' {1..50})
tuner_file ".clblast_device_name = \"${long}1\"" >long1.json
tuner_file ".clblast_device_name = \"${long}2\" | .results[0].time = 0.1" >long2.json
ok switchpoint db add long1.json long2.json
refuses "${long}1.*${long}2.*first 50 bytes" switchpoint db export --clblast tree
cmp $table exported.hpp
ok switchpoint db header --out switchpoint_db.h
cc look.c -o look
ok ./look Acme R1 "${long}2" && prints '^device 8'

# Neither a tree nor a header takes Xgemm parameters that CLBlast miscomputes, nor a T that exposes them.
mkdir -p tree/src/database/kernels/{xgemm,gemm_routine}
xgemm=tree/src/database/kernels/xgemm/xgemm_32.hpp
switch=tree/src/database/kernels/gemm_routine/gemm_routine_32.hpp
sed 's/{"COPY_DIMX".*"COPY_WPT"}/{"GEMMK", "KWG", "MWG", "NWG"}/; /Rocket/s/{ 4, 4, 4, 4/{ 1, 4, 4, 4/' "$DATA/copy_32.hpp" >$xgemm
sed 's/{"COPY_DIMX".*"COPY_WPT"}/{"XGEMM_MIN_INDIRECT_SIZE"}/; /Rocket/s/{ 4, 4, 4, 4/{ 896, 0, 0, 0/' "$DATA/copy_32.hpp" >$switch
rows() { tuner_file ".kernel_family = \"xgemm_1\" | .results = [$1 | {kernel: \"Xgemm\", time: .[2], parameters: {GEMMK: .[0], KWG: 4, MWG: .[1], NWG: .[1]}}]" >rows.json; }
rows '[1, 64, 1]'
ok switchpoint db add --db guarded.json "$DATA/database-v1.json" rows.json
ok switchpoint db export --db guarded.json --clblast tree
warns "Xgemm parameters of 'Rocket' .* are left out" && warns "left out the lower T of 'Rocket'"
grep -q 'Rocket.*{ 1, 4, 4, 4' $xgemm
grep -q 'Rocket.*{ 896,' $switch
rows '[1, 64, 1], [0, 16, 3], [0, 32, 2]'
ok switchpoint db add --db guarded.json rows.json
ok switchpoint db prune --db guarded.json
ok switchpoint db export --db guarded.json --clblast tree --database-json sound.json && warns 'give way to the best that are right'
grep -q 'Rocket.*{ 0, 4, 32, 32' $xgemm
grep -q 'Rocket.*{ 100,' $switch
same "$(jq -c '.sections[] | select(.kernel == "Xgemm") | .results' sound.json)" '[["0,1,4,32,32",2]]'

# A wrong result on record moves T in the header, whatever other parameters its row has.
jq '.wrong_results = [.sections[0] | with_entries(select(.key | startswith("clblast_device"))) + {path: "indirect", problem: "m=150,n=150,k=150"}]' \
    guarded.json >wrong.json
ok switchpoint db add-parameter --db wrong.json --kernel GemmRoutine --parameter EXTRA --default 1
ok switchpoint db header --db wrong.json --out switchpoint_db.h && warns 'T in precision 32 is 151 in place of 100'
printf '#include "switchpoint_db.h"\nint main(void) { return (int)switchpoint_threshold("GPU", "Acme", "R1", "Rocket", 32); }\n' >threshold.c
cc threshold.c -o threshold
exits 151 ./threshold

# Where CLBlast's own Xgemm has a known fault, a lower T would send more calls to it. So no form of the rows has that T.
cat >example.c <<'END'
#include "switchpoint_db.h"
#include <stdio.h>
int main(int argc, char **argv) {
    const switchpoint_row *row = switchpoint_lookup("CPU", argv[argc - 1], "", "Example CPU", "GemmRoutine", 32);
    switchpoint_call cube = {"gemm", 800, 800, 800, 1, 101, 111, 111, 141, 121, 131};
    printf("%zu %d\n", switchpoint_row_threshold(row), switchpoint_goes_direct(row, &cube));
}
END
for rotated in 0 1; do
    jq "del(.profiles, .wrong_results) | .sections[0].switchpoint.provenance.library_parameters |= sub(\"GEMMK=0\"; \"GEMMK=$rotated\")" \
        "$DATA/../released/1.1/inputs/database.json" >stock$rotated.json
    ok switchpoint db header --db stock$rotated.json --out switchpoint_db.h
    cc example.c -o example
    ./example "$(jq -r '.sections[0].clblast_device_vendor' stock$rotated.json)" >stock$rotated.txt
    ok switchpoint db export --db stock$rotated.json --database-json exported$rotated.json
done
warns "T in precision 32 stays at CLBlast's 896 .* fault of CLBlast's own Xgemm"
tuned=$(jq -r '.sections[0].results | min_by(.[1])[0]' stock0.json)
same "$(cat stock0.txt stock1.txt)" "$tuned 0
896 0"
same "$(jq '.sections | length' exported0.json exported1.json | xargs)" '1 0'
