#!/usr/bin/env bash
# What the store and the worker add to a `normal` run, and to a sample.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

"$BUILD/tools/overhead" store.sqlite | while IFS= read -r line; do figure "$line"; done
