#!/usr/bin/env bash
# The kernel search on measured Xgemm spaces: the share of the best speed that it reaches, as the
# mean over SEEDS seeds. Its argument is the folder of the spaces, as NAME.csv or NAME.csv.gz.
folder=$(realpath "${1:?usage: scripts/bench search FOLDER}")
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

for file in "$folder"/*.csv*; do
    name=$(basename "${file%%.csv*}")
    gzip -dcf "$file" >space.csv
    least=$(awk -F , 'NR > 1 && $NF + 0 > 0 && (!least || $NF + 0 < least) { least = $NF + 0 } END { print least }' space.csv)
    for budget in 25 50 100 200; do
        for seed in $(seq "${SEEDS:-20}"); do
            switchpoint tune --kernel Xgemm --replay space.csv --budget $budget --seed "$seed" --json
        done | jq -s "map($least / .results[0].best.ms) | {name: \"$name\", budget: $budget, share: (add / length)}" >>shares.json
    done
done
jq -rs 'def short: . * 1000 | round / 1000; group_by(.budget)[] |
    "at \(.[0].budget): mean \(map(.share) | add / length | short); " + (map("\(.name) \(.share | short)") | join(", "))' shares.json |
    while IFS= read -r line; do figure "$line"; done
