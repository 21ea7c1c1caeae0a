#!/usr/bin/env bash
# What half precision and Intel's runtime say before any device is opened.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

for routines in gemm-batched gemm-batched,trsm; do
    refuses 'gemm-batched cannot be tuned in precision 16: a known fault of CLBlast .* gemm-strided-batched is not affected' \
        switchpoint tune --routine $routines --precision 16
done

# A copy of the script has no installation beside it.
mkdir scripts bin
cp "$ROOT"/scripts/{with-intel,conda-package} scripts
for tool in bash dirname uname; do ln -s "$(command -v $tool)" bin; done
exits 77 env PATH="$PWD/bin" scripts/with-intel true
warns "intel-opencl-rt cannot be installed: (micromamba is not|it is tested only)"
