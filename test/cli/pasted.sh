#!/usr/bin/env bash
# Files as they come from issues and terminals.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
calls() { ok switchpoint tune --workload "$1" --dry-run --json && jq -r '.calls[] | "\(.batch):\(.transa)\(.transb):\(.m)x\(.n)x\(.k)"' out | xargs; }
expected='12:NN:3x320x96 12:NN:40x320x96'

printf '### Slow\n\n| B | M | N | K | before (us) |\n|---|:--|--:|---|---|\n| 12 | 3 | 320 | 96 | 41.2 |\n| 12 | 40 | 320 | 96 | 77.0 |\n\nThanks!\n' >table.md
printf 'B | M | N | K\r\n--- | --- | --- | ---\r\n12 | 3 | 320 | 96\r\n12 | 40 | 320 | 96\r\n' >bare.md
printf 'Slow products\n   B     M     N     K   time in us\n  ---------------------\n  12     3   320    96   41.2\n  12    40   320    96   77.0\n' >aligned.txt
printf 'B M N K before (us)\n12 3 320 96 41.2\n12 40 320 96 77.0' >typed.txt
for file in table.md bare.md aligned.txt typed.txt; do same "$(calls $file)" "$expected"; done
printf 'B   M   N   K\n    3   320 96\n' >gap.txt
refuses 'line 2: 3 cells under a header of 4' switchpoint tune --workload gap.txt --dry-run

printf '[0]:transA,transB,m,n,k\nT,N,64,32,16\n' >bench.csv
same "$(calls bench.csv)" 1:TN:64x32x16

mkdir attached
tuner_file '.clblast_device_type = "gpu"' >attached/clblast_copy_32.json.txt
echo 'My notes' >attached/notes.txt
ok switchpoint db add attached --json && json '.files == 1'
ok switchpoint db lookup --type GPU --vendor "$(tuner_file -r .clblast_device_vendor)" --name "$(tuner_file -r .clblast_device_name)" \
    --architecture "$(tuner_file -r .clblast_device_architecture)" --kernel Copy --json && json '.level == "device"'

# CLBlast compares a name with the spaces that the driver puts before it.
table=tree/src/database/kernels/copy/copy_32.hpp
mkdir -p "${table%/*}" && cp "$DATA/copy_32.hpp" $table
tuner_file '.device = "    Chip 77" | .clblast_device_name = .device' >spaces.json
ok switchpoint db add spaces.json --db spaces.db
ok switchpoint db export --clblast tree --rows-only --db spaces.db && grep -qF 'Name{"    Chip 77 ' $table
ok switchpoint db export --clblast tree --rows-only --db spaces.db && prints 'nothing to change'
