#!/usr/bin/env bash
# Parameters that make a long sum far less exact than on stock CLBlast are wrong, and are not saved.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ok switchpoint validate --case routine=dot,n=9 --no-save --json
stock=$(jq -r '.parameters["32"].library_parameters | capture("Xdot: WGS1=(?<a>[0-9]+) WGS2=(?<b>[0-9]+)") | "\(.a),\(.b)"' out)
if ((${stock/,/*} < 8192)); then
    echo "SKIPPED device/long_sums: CLBlast's own Xdot has nearly the fewest partial sums that are allowed"
    exit 77
fi
with_xdot() {
    own_database | jq --arg values "$1" '.sections[0] |= del(.switchpoint) + {kernel: "Xdot", kernel_family: "xdot",
        parameter_names: ["WGS1", "WGS2"], results: [[$values, 1]]}' >db.json
}

with_xdot "${stock#*,},${stock%,*}"
ok switchpoint validate --db db.json --case routine=dot,n=8388608
with_xdot 32,32
exits 3 switchpoint validate --db db.json --case routine=dot,n=8388608 && prints 'a long sum of equal terms is off by'
ok switchpoint db list --db db.json --json && json '.wrong_results[0].problem | endswith("values=equal")'

# The candidate is right on random values, and may well be the fastest.
printf 'routine,n\ndot,8388608\n' >calls.csv
echo '{"steps": [{"kernel": "Xdot", "sizes": {"workload": "calls.csv"}, "top": 1000, "parameters": {"WGS1": [2, 32], "WGS2": [2, 32]}}]}' >plan.json
ok switchpoint tune --plan plan.json --db tuned.json --json
json '.results[0] | .rejected == 3 and .best.parameters.Xdot != {WGS1: 32, WGS2: 32}'
