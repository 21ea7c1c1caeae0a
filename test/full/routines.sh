#!/usr/bin/env bash
# Every routine in every precision that the device has.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok switchpoint tune --routine all --precision all --from 32 --to 128 --step 32 --runs 2 --json
json 'all(.results[]; .complete and .confirmed and .failures == 0) and ([.results[].routine] | unique | length) == 7'
json '(.joint | length) == ([.results[].precision] | unique | length)'
for precision in $(jq -r '.joint[].precision' out); do
    ok switchpoint validate --routine all,trsv --precision "$precision"
done
