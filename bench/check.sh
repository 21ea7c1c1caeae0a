#!/usr/bin/env bash
# The host's time for a checked sample, with the full reference and with that of the pattern.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

for kind in routine=gemm,precision={32,64,16} routine={symm,trsm,syrk},precision=32; do
    "$BUILD/tools/check" "$kind" 256 1024 1984 4000 | while IFS= read -r line; do figure "$line"; done
done
