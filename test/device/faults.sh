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
# The store answers all but the case that failed, so only the hang can meet the time-out.
ok faulty 'error direct 96 96' "${tune[@]}" --fresh --no-save
ok faulty 'hang direct 96 96' "${tune[@]}" --no-save --timeout 1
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

# hanging OPTION...: starts a run in the background, and returns once it is in a call that never ends.
hanging() {
    rm -f calls
    env --default-signal=INT FAULT='hang any 128 128' FAULT_LOG=calls LD_PRELOAD="$TOOLS/libfaults.so" \
        "${tune[@]}" --fresh "$@" >hung.out 2>hung.err &
    hung=$!
    eventually grep -qsx 128 calls
}
interrupt() { kill -INT "$hung" && exits 130 wait "$hung"; }

# Stopping in the middle of such a call.
ok faulty 'hang any 128 128' "${tune[@]}" --fresh --time-limit 1
json '.results[0].complete != true and (.results[0].sizes[3].measured | not)' && warns 'time limit was reached'
[ ! -e $db ] || fail "an incomplete result was saved"
hanging --save-incomplete --db "$work/partial.json" && interrupt
jq -e '.results[0] | .complete == false and .sizes[2].measured and (.sizes[3].measured | not)' hung.out >out
same "$(jq '.sections[0].switchpoint.incomplete' partial.json)" true
same "$(for worker in $(pgrep -f -- --as-worker); do readlink "/proc/$worker/cwd" || true; done | grep -cx "$work" || true)" 0

# A second run waits for the first.
hanging
"${tune[@]}" >second.out 2>second.err &
second=$!
eventually grep -q 'being measured by another run; waiting' second.err
interrupt
ok wait "$second" && jq -e '.results[0].complete' second.out >out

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
