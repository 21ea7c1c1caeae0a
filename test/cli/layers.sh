#!/usr/bin/env bash
# scripts/layers, on small made-up trees.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
layers=("$ROOT/scripts/layers" 'a tree')

# put FILE LINE...: adds lines to a file of the tree. A line that is only a header's name includes it.
put() {
    mkdir -p "a tree/${1%/*}"
    printf '%s\n' "${@:2}" | sed -E 's/^[^ <]*\.h$/#include "&"/; s/^<.*>$/#include &/' >>"a tree/$1"
}

# judged STATUS [MESSAGE]: checks the tree, and removes it.
judged() {
    exits "$1" "${layers[@]}"
    if [ "$1" = 0 ]; then quiet; else warns "$2"; fi
    rm -r 'a tree'
}

# Every folder includes a header of every folder, and exactly those of its own and lower layers pass.
order=(base base/formats blas clblast workload measure numeric database database/files clblast/files verify search input
    report pipeline api preload cli)
for from in "${!order[@]}"; do
    put "src/${order[from]}/a.c" "${order[@]/%//x.h}"
    for to in "${order[@]:from+1}"; do echo "${order[from]} may not include $to/x.h"; done >>forbidden
done
judged 1 '^src/base/a.c:[0-9]+: base may not include blas/x.h$'
cut -d ' ' -f 2- err | sort | diff - <(sort forbidden)
put src/search/kernels/a.c measure/device/x.h && judged 1 'search may not include'

put src/cli/main.c preload/environment.h '<csv.h>' '<cjson/cJSON.h>' '<signal.h>'
put src/base/formats/csv.c base/formats/csv.h '<csv.h>' 'cJSON *item;'
put src/report/a.c 'cJSON *item;' && put src/api/a.c 'cJSON *item;' switchpoint/switchpoint.h
put src/search/plans/a.c '<switchpoint/status.h>' 'int not_cJSON;' && put src/database/a.c database/a.h database/workload_csv.h
judged 0

put src/api/a.c preload/environment.h && judged 1 'api may not include'
put src/base/a.c '  #  include "blas/a.h" /* a comment */' && judged 1 'base may not include blas/a.h$'
put src/base/a.c '<blas/a.h>' && put src/blas/a.h '' && judged 1 'base may not include'
put src/base/a.c ../blas/a.h && judged 1 'relative path'
put src/blas/a.c runtime/a.h && put src/runtime/a.c runtime/b.h && judged 0
for header in base/a.h os/a.h; do put src/runtime/a.c $header && judged 1 'runtime may not include'; done
put src/cli/a.c '<unistd.h>' && judged 1 'what differs by system belongs in os'
put src/cli/a.c os/linux/a.h && judged 1 'is for one system'
put src/other/a.c '' && judged 1 'src/other/a.c: unknown folder'
put src/a.c '' && judged 1 'src/a.c: unknown folder'
put src/cli/a.c other/a.h && judged 1 'other/a.h is in an unknown folder'
for line in '<cjson/cJSON.h>' 'struct cJSON *item;' 'cJSON_Delete(item);'; do
    put src/pipeline/a.h '' "$line" && judged 1 'a.h:2: cJSON belongs only in'
done
put src/cli/tune.c '<csv.h>' && judged 1 'csv.h belongs only in'
put src/report/a.c base/formats/csv.h && judged 1 'csv.h belongs only in'

# Two ways to one header are no cycle, but a source file counts with its header.
put src/database/a.c database/a.h database/b.h database/c.h && put src/database/b.h database/d.h && put src/database/c.h database/d.h && judged 0
put src/database/a.c database/b.h && put src/database/b.c database/a.h && judged 1 'cycle: src/database/a -> src/database/b -> src/database/a$'
put src/database/a.c database/b.h && put src/database/b.h c.h && put src/database/c.h database/d.h && put src/database/d.c database/b.h
judged 1 'cycle: src/database/b -> src/database/c -> src/database/d -> src/database/b$'

# Files that share a header must not call each other in a ring.
put src/database/a.c 'int a_one(void) {' '    return b_one();' && put src/database/b.c 'int b_one(void) {' '    return a_one();'
judged 1 'call cycle: src/database/a.c -> src/database/b.c -> src/database/a.c$'
put src/database/a.c 'int a_one(void) {' '    return b_one();' && put src/database/b.c 'static int a_one(void) {' 'int b_one(void) {' '    return a_one();'
judged 0

refuses usage "${layers[@]}"
