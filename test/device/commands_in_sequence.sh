#!/usr/bin/env bash
# Commands one after another on a real device: none forgets or undoes what an earlier one found.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# With this handicap, the paths cross at 128.
crossing='slow indirect 1 96,slow direct 128 999'
sweep=(switchpoint tune --from 96 --step 32 --to 256 --runs 2 --json)
path_of() { ok switchpoint which "$1" --json && jq -r .run.path out; }
start_again() { rm -rf data; }

# A workload starts from the tuned T, and leaves it to other calls.
ok faulty "$crossing" "${sweep[@]}" && json '.results[0].value == 128 and .results[0].verified == ["gemm"]'
ok switchpoint record --out shapes.csv -- "$TOOLS/caller" 64x64x2048
ok faulty "$crossing" switchpoint tune --workload shapes.csv --json
json '.results[0] | .previous == 128 and .value == 204 and .device_value == 128'
json '.results[0].shapes[0].faster == "direct"'
ok switchpoint run -- "$TOOLS/caller" 64x64x2048 192x192x192
same "$(cut -d ' ' -f 2 out | xargs)" "$(path_of 64x64x2048) indirect"
ok switchpoint db lookup && prints '=128$'

# A wrong result in the store binds a later command, until it passes when it is checked again.
start_again
exits 3 faulty "$crossing,wrong indirect 160 160" "${sweep[@]}" --no-save
ok faulty "$crossing" switchpoint tune --shape 128 --json && json '.results[0].value > 160'
same "$(path_of 160)" direct
ok switchpoint db list && prints '^wrong result'
ok faulty "$crossing" "${sweep[@]}" --fresh && warns '160x160x160, indirect path: .* withdrawn'
same "$(path_of 160)" indirect

# One failed allocation does not count, and a lasting one is tried again by the next command.
start_again
touch once
FAULT_ONCE=$work/once ok faulty "$crossing,error indirect 224 224" "${sweep[@]}"
json '.results[0] | .value == 128 and .failures == 0'
[ ! -e once ] || fail "the error never struck"
ok faulty "$crossing,error indirect 224 224" "${sweep[@]}" --fresh && json '.results[0].value == 2642245'
ok faulty "$crossing" "${sweep[@]}" && json '.results[0] | .value == 128 and .reused > 0'

# Another build of the same version has samples of its own.
mkdir rebuilt
library=$(realpath "$(ldd "$TOOLS/caller" | awk '/libclblast/ { print $3 }')")
{ cat "$library" && echo; } >"rebuilt/${library##*/}"
ln -s "${library##*/}" rebuilt/libclblast.so.1
LD_LIBRARY_PATH=$work/rebuilt ok faulty "$crossing" "${sweep[@]}"
warns 'not reused: CLBlast was built' && json '.results[0].reused == 0'
ok switchpoint history --json && json '.runs[-1].provenance.library_parameters | test("Xgemm: GEMMK=")'
