#!/usr/bin/env bash
# Faults injected around the real worker.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
tune=(switchpoint tune --from 32 --to 192 --step 32 --effort exhaustive --runs 2 --json)
store=data/switchpoint/samples.sqlite
db=data/switchpoint/database.json
ok "${tune[@]}" --no-save

ok faulty 'crash indirect 96 96' "${tune[@]}" --fresh --no-save
json '.results[0] | (.sizes[2].indirect_failed | test("signal 11")) and .sizes[2].faster == "direct" and .sizes[3].indirect_ms > 0 and .value > 96'
ok faulty 'hang direct 96 96' "${tune[@]}" --fresh --no-save --timeout 4
json '.results[0] | (.sizes[2].direct_failed | test("timed out")) and .value <= 96 and .complete'
ok faulty 'error indirect 128 159,error indirect 160 160' "${tune[@]}" --fresh --no-save
json '.results[0] | (.sizes[4].indirect_failed | test("error -4")) and .value == 2642245'
exits 3 faulty 'wrong indirect 96 96' "${tune[@]}" --fresh --no-save
warns '96x96x96, indirect path: WRONG RESULT: element \(1, 2\)'
json '.results[0] | .sizes[2].faster == "direct" and .value > 96'
exits 3 faulty 'nan direct 64 64' "${tune[@]}" --fresh --no-save
exits 1 faulty 'error direct 64 64,error indirect 128 128' "${tune[@]}" --fresh
json '.results[0].value == null'
[ ! -e $db ] || fail "a T was saved that meets a failure"

# The machine goes down at one case, twice.
exits 137 faulty 'reboot indirect 128 128' "${tune[@]}" --fresh
FAULT_LOG=calls exits 137 faulty 'reboot indirect 128 128' "${tune[@]}"
warns 'resuming run .* reusing 12 stored samples'
same "$(sort -u calls)" 128
ok faulty 'reboot indirect 128 128' "${tune[@]}" --no-save
warns '128x128x128, indirect path: failed: skipped: .* went down twice'

# Stopping in the middle of a call that never returns.
ok faulty 'hang any 128 128' timeout 20 "${tune[@]}" --fresh --time-limit 3
json '.results[0] | .complete == false and .sizes[2].measured and (.sizes[3].measured | not)'
[ ! -e $db ] || fail "an incomplete result was saved"
exits 130 faulty 'hang any 128 128' timeout --preserve-status -k 10 -s INT 2 "${tune[@]}" --save-incomplete --db "$work/partial.json"
json '.results[0].complete == false'
same "$(jq '.sections[0].switchpoint.incomplete' partial.json)" true
same "$(for worker in $(pgrep -f -- --as-worker); do readlink "/proc/$worker/cwd" || true; done | grep -cx "$work" || true)" 0

# A second run waits for the first.
faulty 'hang any 128 128' "${tune[@]}" --fresh --time-limit 4 >first.out 2>first.err &
until grep -q tuning first.err; do sleep 0.1; done
ok "${tune[@]}"
warns 'being measured by another run; waiting'
wait
json '.results[0].complete'

cp $db kept.json
full_disk() (trap '' XFSZ && ulimit -f "$1" && "${@:2}")
exits 1 full_disk 1 switchpoint db add "$DATA/tuner.json"
warns 'cannot write .*free some space'
cmp $db kept.json
same "$(find data -name '*.tmp' | wc -l)" 0
samples=$(sqlite3 $store 'SELECT count(*) FROM samples')
exits 1 full_disk 33 "${tune[@]}" --fresh
warns 'sample store .*disk has space'
same "$(sqlite3 $store "PRAGMA integrity_check; SELECT count(*) >= $samples FROM samples" | xargs)" 'ok 1'
exits 1 "${tune[@]}" --store /proc/samples.sqlite && warns 'cannot write /proc'
head -c 5000 $store | tee cut.sqlite >cut.kept
seq 1000 | tee text.sqlite >text.kept
for broken in cut text; do
    exits 1 "${tune[@]}" --store $broken.sqlite && warns 'corrupt'
    cmp $broken.sqlite $broken.kept
done
sqlite3 $store 'PRAGMA user_version = 2'
refuses 'newer version 2' "${tune[@]}"
