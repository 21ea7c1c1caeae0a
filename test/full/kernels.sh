#!/usr/bin/env bash
# What a short search of every kernel saves is right on every routine, and gives every file.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok switchpoint tune --kernel all --budget 4 --effort quick --json
json '.saved and [.results[].kind] == [range(14) | "kernel"] + ["sweep", "trsv"] and (.comparison | length) == 28'
same "$(find . -name 'clblast_*_32.json' | wc -l)" 17
ok switchpoint validate --routine all --max-size 300
