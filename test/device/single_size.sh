#!/usr/bin/env bash
# `which` and `run` follow an imported single size, on a device that has no T in the database.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
own_database | jq '.sections[0] | with_entries(select(.key | startswith("clblast_device")))' >device.json
jq -s '.[0] + .[1] + {arg_m: "20", arg_n: "30", arg_k: "10"} | .results[1].time = 500' "$DATA/single-size.json" device.json >single.json
ok switchpoint db add single.json
ok switchpoint which 20x30x10 --json && json '.now.path == "direct" and .run.path == "indirect" and .run.threshold == .now.threshold'
ok switchpoint which 20x30x10 --layout col --json && json '.run.path == "direct"'
ok switchpoint run -- "$TOOLS/caller" 20x30x10 20x30x11
same "$(cut -d ' ' -f 2 out | xargs)" 'indirect direct'
