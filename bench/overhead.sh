#!/usr/bin/env bash
# What the store and the worker add to a `normal` run, and to a sample.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

# The worker pins its threads, so the process that it is compared with must too.
POCL_AFFINITY=1 "$BUILD/tools/overhead" store.sqlite | while IFS= read -r line; do figure "$line"; done
