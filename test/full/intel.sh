#!/usr/bin/env bash
# A second real implementation, Intel's CPU runtime, which also has half precision.
if [ "${1:-}" != inside ]; then
    launcher=$(dirname "$0")/../../scripts/with-intel
    reason=$("$launcher" true 2>&1) && exec "$launcher" bash "$0" inside
    status=$?
    [ $status = 77 ] && echo "SKIPPED full/intel: $reason" || echo "$reason" >&2
    exit $status
fi
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
for program in half_batched half_caller; do
    cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -rdynamic -o $program "$ROOT/test/programs/$program.c" -lclblast -lOpenCL -ldl
done
small=(--from 32 --to 160 --step 32 --runs 2 --json)

ok switchpoint validate --precision 16,32 --json
json '.passed and .groups == [] and (.device.platform_name | test("Intel")) and [.results[].precision] == ["16", "16", "32", "32"]'

# The scalars that the kernels see are those that test/programs/half_batched.c predicts.
ok ./half_batched
for path in direct indirect; do
    prints "^$path untouched alpha 3 5 \S+ \S+ beta 7 9 \S+ \S+$"
    prints "^$path planted alpha 3 5 11 11 beta 7 9 11 11$"
    prints "^$path planted alpha 11 beta 11$"
    prints "^$path strided alpha 2.125 2.125 beta 2.4375 2.4375$"
done

exits 3 switchpoint validate --routine all --precision 16 --json
json '(.failures | length) > 100 and (.groups | length) <= 6 and ([.groups[].count] | add) == (.failures | length)'
json 'all(.groups[]; .known_fault) and ([.groups[].routine] | unique) == ["axpy-batched", "gemm-batched"]'
json '([.groups[] | select(.routine == "gemm-batched").path] | unique) == ["direct", "indirect"]'
same "$(grep -Evc -e '^ *[0-9]+%' -e 'no such routine' -e '^not checked' -e 'warning.* generated' err)" 1
exits 3 sh -c "$(jq -r '.groups[0].smallest.command' out)"
prints 'A known fault of CLBlast'

# Those wrong results stand in the way of no tuning, the first or the next.
for _ in first next; do
    ok switchpoint tune --routine all --precision 16 "${small[@]}"
    json '.saved and [.results[].routine] == ["gemm", "gemm-strided-batched", "symm", "trmm"] and all(.results[]; .failures == 0)'
    json '[.left_out[].label] == ["gemm-batched 16"]'
    warns 'skipping gemm-batched in precision 16: a known fault of CLBlast'
done
half=$(jq '.joint[0].value' out)
ok switchpoint tune --routine gemm,gemm-batched --precision 32 "${small[@]}"
json '.saved and (.results | length) == 2 and .left_out == null'
single=$(jq '.joint[0].value' out)

printf 'routine,m,n,k,batch\ngemm-batched,64,64,64,4\ngemm,96,96,96,1\n' >calls.csv
ok switchpoint tune --db calls.json --workload calls.csv --precision 16 --effort quick --json
json '.saved and [.results[0].shapes[].m] == [96] and [.left_out[].label] == ["gemm-batched 16 batch=4 64x64x64"]'

ok switchpoint tune --db kernels.json --kernel Xaxpy --precision 16 --budget 2 --json && json .saved

# A long sum in half precision stops growing, and the operands of a long norm must not overflow.
ok switchpoint validate --case routine=gemv,precision=16,m=128,k=16384,transa=T && prints 'known fault of CLBlast: it sums in half'
ok switchpoint validate --case routine=nrm2,precision=16,n=300000
ok switchpoint validate --case routine=asum,precision=16,n=3000000

# Programs switch at the saved values and compute rightly, and keep a library that the user preloads.
under=(switchpoint run --)
ok "${under[@]}" ./half_caller $((half - 1)) && prints '^direct'
ok "${under[@]}" ./half_caller "$half" && prints '^indirect'
below=$((single - 1))
ok "${under[@]}" "$TOOLS/caller" "${below}x${below}x$below" "${single}x${single}x$single"
same "$(cut -d ' ' -f 2 out | xargs)" 'direct indirect'
ok env LD_PRELOAD=libm.so.6 "${under[@]}" printenv LD_PRELOAD && prints '^libm.so.6:.*switchpoint'

# GEMV in half precision too, under `run` and in the C library's own instances of CLBlast.
bash "$ROOT/test/full/dispatch.sh"

bash "$ROOT/test/full/our_kernels.sh"
our_paths 16 >ours.json
ok switchpoint run --db ours.json -- "$TOOLS/launches" far-in-half && prints ':tiled$'
