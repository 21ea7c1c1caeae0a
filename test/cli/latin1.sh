#!/usr/bin/env bash
# A device name in Latin-1 is UTF-8 in JSON and on the screen, and keeps its bytes in C.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
raw=$'Fus\xE9e\xAE' shown='Fusée®'
utf8() { iconv -f UTF-8 -t UTF-16 "$@" >/dev/null || fail "not UTF-8: $*"; }
lookup() { ok switchpoint db lookup --db "$1" --type GPU --vendor Acme --architecture R1 --name "$2" && prints 'level: device'; }

# Release 1.0 wrote the raw bytes.
jq '.wrong_results = [.sections[0] | with_entries(select(.key | startswith("clblast_device"))) + {path: "indirect", problem: "m=150,n=150,k=150"}]' \
    "$DATA/database-v1.json" | sed "s/Rocket/$raw/" >db.json
sed "s/Rocket/$raw/" "$DATA/tuner.json" >tuner.json
lookup db.json "$raw"
ok switchpoint db add --db db.json tuner.json
ok switchpoint db add --db db.json tuner.json --json && json '.results == 4'
utf8 db.json
same "$(jq -r '.sections[0].clblast_device_name' db.json)" "$shown"
lookup db.json "$raw"
lookup db.json "$shown"
ok switchpoint db list --db db.json && utf8 out && prints "$shown"
ok switchpoint db list --db db.json --name "$shown" --json && utf8 out && json '.sections | length == 2'

jq . db.json >rewritten.json
ok switchpoint db list --db rewritten.json --name "$raw" --json && json '.wrong_results | length == 1'
ok switchpoint db header --db rewritten.json && prints '"Fus\\351e\\256"'
table=tree/src/database/kernels/copy/copy_32.hpp
mkdir -p "${table%/*}" && cp "$DATA/copy_32.hpp" $table
ok switchpoint db export --db db.json --clblast tree --database-json theirs.json --kernel-tuner kt.json --json
utf8 out theirs.json kt.json
grep -qF 'Name{"Fus\351e\256 ' $table
ok switchpoint db add --db again.json theirs.json
ok switchpoint db header --db again.json && prints '"Fus\\351e\\256"'

# To CLBlast, the same letters in UTF-8 are another device. A name that is edited by hand counts.
sed "s/Rocket/$shown/" "$DATA/tuner.json" >twin.json
ok switchpoint db add --db again.json twin.json
ok switchpoint db header --db again.json && prints '"Fus\\351e\\256"' && prints '"Fus\\303\\251e\\302\\256"'
sed "s/$shown/Sled/" db.json >edited.json
lookup edited.json Sled
ok switchpoint db remove --db db.json --name "$shown" --json && json '.removed == 2'
