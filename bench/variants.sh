#!/usr/bin/env bash
# How far five tunings of GEMM differ, on 150 shapes that no tuning times. BEFORE may name the `switchpoint`
# of another release, which then tunes CLBlast's two GEMM kernels. Its result is timed under that release
# and under this one. With KEEP_WORK set, the tunings are kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
precision=${PRECISION:-32}
mapfile -t tunings < <(seq -f "$precision-%g.json" "${TUNINGS:-5}")
tune() { [ -e "$2" ] || figure "tuning $2: $(seconds "$1" tune --precision "$precision" --db "$2" --store "$2.sqlite" "${@:3}") s"; }
for db in "${tunings[@]}"; do tune switchpoint "$db" --routine gemm; done
before=$precision-before.json
[ -z "${BEFORE:-}" ] || tune "$BEFORE" "$before" --kernel Xgemm,XgemmDirect

unseen_calls "$precision" | turns 3 stock "${tunings[@]}" ${BEFORE:+"$BEFORE:$before" "$before"} >timings.txt
count=${#tunings[@]}
figure "$precision, against stock: $(for i in $(seq "$count"); do speed timings.txt 1 $((1 + i)) && echo; done | sort -g | xargs)"
[ -z "${BEFORE:-}" ] || figure "$precision, against the other release with tuned kernels: $(speed timings.txt $((count + 2)) 2);" \
    "its result has $(speed timings.txt $((count + 2)) $((count + 3))) of its speed under this release"
