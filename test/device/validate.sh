#!/usr/bin/env bash
# `validate` passes on a sound library, and fails on each kind of damage.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
own_database >db.json

ok switchpoint validate --db db.json --json
json '.passed and [.results[].path] == ["direct", "indirect"] and all(.results[]; .cases > 100 and .worst_ratio > 0 and .worst_ratio < .bound)'

exits 3 faulty 'wrong direct 7 7' switchpoint validate --db db.json --layout row --transa N --transb N --json
json 'all(.failures[]; .path == "direct" and (.case | test("m=7,"))) and .results[1].failures == 0'
json '(.groups | length) == 1 and (.groups[0] | .shared.m == 7 and .symptom == "wrong value" and .count == .alike) and .groups[0].count == (.failures | length)'
repeat=$(jq -r '.groups[0].smallest.command' out)
exits 3 faulty 'wrong direct 7 7' sh -c "$repeat"
prints 'gemm +32 +direct +1 .* 1 FAILED'
ok sh -c "$repeat"

for fault in 'nan:NaN or infinity:is nan' 'padding:stray write:padding of C' 'guard:stray write:guard zone of C' \
    'input:stray write:input A' 'crash:failed call:signal 11'; do
    IFS=: read -r damage symptom cause <<<"$fault"
    exits 3 faulty "$damage indirect 9 9" switchpoint validate --case m=9,n=5,k=3,pad=3,guard=yes
    prints "^gemm 32: $symptom in one case"
    prints "^indirect path: .*$cause"
done
ok switchpoint validate --case precision=64,m=9,n=5,k=3
exits 3 faulty 'float any 9 9' switchpoint validate --case precision=64,m=9,n=5,k=3

# The other routines, through the preloaded library too: it must pass every argument on as it came.
for call in gemm-batched,batch=3 gemm-strided-batched,batch=3 symm,side=right hemm,precision=3232 \
    gemm,precision=6464,transa=C trmm,uplo=lower,diag=unit trsm,layout=col; do
    ok switchpoint record --out shapes.csv -- \
        switchpoint validate --case "routine=$call,m=17,n=9,k=5,alpha=other,beta=other,offset=5,pad=3,guard=yes"
    grep -qE "^17,9,[0-9]+,2,${call%%,*},(.*,)?${call##*=}(,|$)" shapes.csv
done

# CLBlast's GEMV reads y although beta is 0, which random values do not show.
ok switchpoint validate --case routine=gemv,m=100,k=9,beta=0
prints 'gemv +32 .* known fault$' && prints 'gemv 32 has a known fault of CLBlast: with beta = 0 .* NaN'
ok switchpoint validate --case routine=gemv,m=100,k=9 && prints ' ok$'
exits 3 switchpoint validate --case routine=gemv,m=100,k=9,beta=0,values=nan && prints 'A known fault of CLBlast: with beta = 0'
