#!/usr/bin/env bash
# The search alone, on seeded synthetic curves.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

"$BUILD/tools/replays" | while IFS= read -r line; do figure "$line"; done
