#!/usr/bin/env bash
# The switch surface and GEMV on a real device: learning them, and programs that follow them.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
paths() { same "$(cut -d ' ' -f 2 out | xargs)" "$1"; }

ok switchpoint tune --to 384 --effort quick --json
json '.results[0].surface | .held_out >= 4 and any(.timed[]; .gemv_ms > 0) and .regret < .regret_of_untuned'
shapes=(2048x1x1024 1x2000x300 300x310x320 16x16x8192 500x500x8 200x200x200 90x1000x70)
ok switchpoint run -- "$TOOLS/caller" "${shapes[@]}" && quiet
paths "$(for shape in "${shapes[@]}"; do switchpoint which --beta 0 "$shape" --json | jq -r .run.path; done | xargs)"
ok switchpoint report
same "$(grep -c 'aria-label="The path at k' report.html)" 3
cp data/switchpoint/database.json saved.json
ok faulty 'crash any 1 9999' switchpoint tune --to 384 --effort quick && prints 'with the switch surface'
cmp data/switchpoint/database.json saved.json
ok switchpoint tune --to 384 --effort quick --no-surface --json && json '.results[0] | has("surface") | not'
ok switchpoint db list --json && json '[.sections[].surface] == [true]'

# With a made-up surface the paths are known. T = 100 would send the last two the other way.
own_database | with_surface >db.json
run=(switchpoint run --db db.json --)
shapes=(600x1x500 2x600x500c 128x128x128 4000x8x100 128x128x60)
for program in caller caller_cxx caller_dlopen; do
    ok "${run[@]}" "$TOOLS/$program" -r 3 "${shapes[@]}" && quiet
    paths 'gemv gemv indirect direct indirect'
done
ok "${run[@]}" "$TOOLS/caller" -t 4 -r 5 "${shapes[@]}" && paths 'gemv gemv indirect direct indirect'
# Both values of T share one source, and GEMV has the other.
ok "${run[@]}" "$TOOLS/caller" -p -r 3 "${shapes[@]}" && prints '^2 programs$'
# A buffer of the size that the program is told serves the call's own path.
ok "${run[@]}" "$TOOLS/caller" -b "${shapes[@]}" && paths 'gemv gemv indirect direct indirect'
ok "${run[@]}" "$TOOLS/caller" -o 100 "${shapes[@]}" && paths 'direct direct indirect indirect direct'

# A library that stands between CLBlast and ours, and makes no tail calls, changes nothing.
cc -O0 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -shared -fPIC -o between.so "$ROOT/test/programs/no_binaries.c" -Wl,--no-as-needed -lOpenCL -ldl
LD_PRELOAD=$work/between.so ok "${run[@]}" "$TOOLS/caller" "${shapes[@]}" && quiet
paths 'gemv gemv indirect direct indirect'

# A program with every layout, transpose and trait, under `run` and through the C library.
ok switchpoint record --out shapes.csv -- "$TOOLS/thin_products" -r
same "$(cut -d , -f 14-16 shapes.csv | sort -u | xargs)" '0,no,no 0,yes,yes 1,no,no 1,no,yes 1,yes,no beta,has_offsets,padded_ld'
ok "${run[@]}" "$TOOLS/thin_products" 32 && prints '^32: 120 calls, 120 as GEMV$'
ok "$TOOLS/thin_products" -d db.json -n 32 && prints '^32: 120 calls, 120 as GEMV$'

ok switchpoint tune --shape 2048x1x1024 --db shape.json --json
json '.results[0] | .shapes[0].gemv_ms > 0 and (([.shapes[0] | .direct_ms, .indirect_ms, .gemv_ms] | min) - .total_ms.with_gemv | fabs) < 0.001'
ok switchpoint validate --case m=3,n=70,k=33,beta=0,offset=5 --json && json '.passed and [.gemv_results[].cases] == [1]'
