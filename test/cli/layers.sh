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

# Every folder includes a header of every folder, and exactly the allowed includes pass.
lower='base model tune db job plan device routines measure store formats report'
declare -A may=([base]='' [model]=base [tune]='base model' [db]='base model' [job]='base model tune db'
    [plan]='base model tune db job' [device]='base model' [routines]='base model' [store]='base model'
    [measure]='base model device routines' [formats]='base model db' [report]='base model db formats'
    [pipeline]=$lower [api]="$lower pipeline" [preload]="$lower pipeline" [cli]="$lower pipeline")
for from in "${!may[@]}"; do
    headers=()
    for to in "${!may[@]}"; do
        [ "$to" = routines ] && headers+=(routine.h) || headers+=("$to/x.h")
        [[ " $from ${may[$from]} " == *" $to "* ]] || echo "$from may not include ${headers[-1]}" >>forbidden
    done
    if [ "$from" = routines ]; then put routines/a.c "${headers[@]}"; else put "src/$from/a.c" "${headers[@]}"; fi
done
judged 1 '^src/base/a.c:[0-9]+: base may not include model/x.h$'
cut -d ' ' -f 2- err | sort | diff - <(sort forbidden)

put src/cli/main.c preload/environment.h '<csv.h>' '<cjson/cJSON.h>' '<signal.h>'
put src/formats/csv.c formats/csv.h '<csv.h>' 'cJSON *item;'
put src/report/a.c 'cJSON *item;' && put src/api/a.c 'cJSON *item;' switchpoint/switchpoint.h
put src/plan/a.c '<switchpoint/status.h>' 'int not_cJSON;' && put src/db/a.c db/a.h db/workload_csv.h
judged 0

put src/api/a.c preload/environment.h && judged 1 'api may not include'
put src/base/a.c '  #  include "model/a.h" /* a comment */' && judged 1 'base may not include model/a.h$'
put src/base/a.c '<model/a.h>' && put src/model/a.h '' && judged 1 'base may not include'
put src/base/a.c ../model/a.h && judged 1 'relative path'
put src/model/a.c runtime/a.h && put src/runtime/a.c runtime/b.h && judged 0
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
put src/report/a.c formats/csv.h && judged 1 'csv.h belongs only in'

# Two ways to one header are no cycle, but a source file counts with its header.
put src/db/a.c db/a.h db/b.h db/c.h && put src/db/b.h db/d.h && put src/db/c.h db/d.h && judged 0
put src/db/a.c db/b.h && put src/db/b.c db/a.h && judged 1 'cycle: src/db/a -> src/db/b -> src/db/a$'
put src/db/a.c db/b.h && put src/db/b.h c.h && put src/db/c.h db/d.h && put src/db/d.c db/b.h
judged 1 'cycle: src/db/b -> src/db/c -> src/db/d -> src/db/b$'

refuses usage "${layers[@]}"
