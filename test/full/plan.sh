#!/usr/bin/env bash
# Whatever the quick plan saves is right on every routine, and so is what release 1.0 saved.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
all_right() {
    ok switchpoint validate --routine all --max-size 300 "$@"
    ok switchpoint run "$@" -- "$TOOLS/known_faults" && same "$(grep -c ':right$' out)" 4
}

ok switchpoint tune --plan quick --to 512 --json
json '.saved and (.results[-1].verified | contains(["gemm-batched", "gemm-strided-batched", "symm", "trmm", "trsm", "syrk", "syr2k"]))'
all_right
jq --argjson own "$(own_database | jq '.sections[0] | with_entries(select(.key | startswith("clblast_device")))')" \
    '.sections[] += $own' "$ROOT/test/released/1.0/inputs/plan-quick.json" >released.json
all_right --db released.json
