#!/usr/bin/env bash
# Validation on a second OpenCL implementation, which also reports every access out of bounds.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

ok oclgrind --log accesses.log switchpoint validate --routine gemm,symm,trmm --max-size 33 --json
json '.passed and .device.platform_name == "Oclgrind"'
same "$(cat accesses.log)" ''
