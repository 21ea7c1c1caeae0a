#!/usr/bin/env bash
# What `run` adds to a program's start with a large database, nearly all for other devices.
# The program alone makes one override too. DEVICES defaults to 115, which gives about 39 MB.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
export XDG_CACHE_HOME=$work/cache
caller=("$BUILD/tools/caller" -q 1 8x8x8)

# own FILE...: the tuner's files as this device's.
own() {
    local file
    for file; do
        jq --argjson d "$device" '. + {clblast_device_name: $d.name, clblast_device_type: $d.type,
            clblast_device_vendor: $d.vendor, clblast_device_architecture: $d.architecture}' "$file" >"own/${file##*/}"
    done
}

least() { sort -g "$1.times" | sed -n 1p; }
added() { calc "1000 * ($(least "$1") - $(least plain))"; }

# measure WHAT: the variants take turns, and each time is the least of 41, which other load moves least.
measure() {
    rm -f small.json large.json ./*.times
    cp others.json large.json
    switchpoint db add --db small.json own >>log 2>&1
    switchpoint db add --db large.json own >>log 2>&1
    local first name
    first=$(seconds switchpoint run --db large.json -- "${caller[@]}")
    for _ in $(seq 41); do
        seconds "${caller[@]}" -o 128 >>plain.times
        for name in small large; do
            seconds switchpoint run --db $name.json -- "${caller[@]}" >>$name.times
        done
    done
    figure "$1: a database of $(calc "$(stat -c %s large.json) / 1e6") MB adds $(added large) ms, after a first start of $first s; one of this device alone adds $(added small) ms"
}

device=$(switchpoint devices --json | jq '.devices[0]')
mkdir -p results own
"$BUILD/tools/make_results" results "${DEVICES:-115}"
switchpoint db add --db others.json results >>log 2>&1
own results/0000_gemm_routine_32.json
measure 'T in one precision'
own results/0000_*_32.json
measure 'four kernels in one precision'
own results/0000_*.json
measure 'four kernels in every precision'
rm -rf results others.json large.json
