#!/usr/bin/env bash
# The calls of an application after plain `tune`, each stage from a cold cache: their total time on stock
# CLBlast over that under `run`. CALLS may name a workload with the columns below. Otherwise they are those of
# least squares, a blocked Cholesky and LU, and a power iteration, in single and double precision. "Other
# sizes" have every long side 0.73 times as long. PARTS chooses among plain, limit and profile.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

own_calls() {
    local p rest
    echo m,n,k,count,routine,precision,layout,transa,transb,batch,side,uplo,diag,beta,has_offsets,padded_ld
    for p in 32 64; do
        echo "48,48,40000,6,gemm,$p,col,T,N,1,left,upper,non-unit,0,no,no"
        echo "48,1,48,6,trsv,$p,col,N,N,1,left,upper,non-unit,1,no,no"
        echo "1400,1,1400,80,gemv,$p,col,N,N,1,left,upper,non-unit,0,no,no"
        echo "1100,6,1100,4,trsm,$p,col,N,N,1,left,lower,unit,1,no,no"
        for ((rest = 96; rest < 1100; rest += 96)); do
            echo "$rest,$rest,96,2,gemm,$p,col,N,N,1,left,upper,non-unit,1,yes,yes"
            echo "96,$rest,$((1152 - rest)),2,gemm,$p,col,T,N,1,left,upper,non-unit,1,yes,yes"
            echo "96,96,$rest,2,syrk,$p,col,T,N,1,left,upper,non-unit,1,yes,yes"
            echo "96,$rest,96,4,trsm,$p,col,T,N,1,left,upper,non-unit,1,yes,yes"
        done
    done
}

# gain NAME SCALE PLAYER...: the speed of each player against stock on all the calls.
gain() {
    awk -F , -v scale="$2" 'function side(s) { return s > 128 ? int(s * scale) : s }
        NR > 1 { print "routine=" $5 ",precision=" $6 ",m=" side($1) ",n=" side($2) ",k=" side($3) ",layout=" $7 ",transa=" $8 \
            ",transb=" $9 ",side=" $11 ",uplo=" $12 ",diag=" $13 ",beta=" $14 ($15 == "yes" ? ",offset=16" : "") \
            ($16 ~ /yes/ ? ",pad=16" : "") }' calls.csv | turns 3 stock "${@:3}" >"${1// /-}.txt"
    figure "$1:$(tail -n +2 calls.csv | cut -d , -f 4 | paste - "${1// /-}.txt" | awk -v names="${*:3}" '
        { for (i = 4; i <= NF; i++) ms[i] += $1 * $i }
        END { for (i = 1; i <= split(names, name); i++) printf " %s %.2f", name[i], ms[4] / ms[4 + i] }')"
}

cold() {
    rm -rf "$1.json" "$1.sqlite" "kernels-$1"
    figure "$1: tuned in $(POCL_CACHE_DIR=$work/kernels-$1 seconds switchpoint tune --db "$1.json" --store "$1.sqlite" "${@:2}") s"
    cp last.out "$1.out"
}

if [ -n "${CALLS:-}" ]; then cp "$CALLS" calls.csv; else own_calls >calls.csv; fi
for part in ${PARTS:-plain limit profile}; do
    case $part in
    plain) cold plain && gain 'plain tune' 1 plain.json host && gain 'plain tune at other sizes' 0.73 plain.json host ;;
    limit) cold limit --time-limit 30 && gain 'in 30 s' 1 limit.json ;;
    profile)
        cold profile --workload calls.csv --kernel all --profile calls
        SWITCHPOINT_PROFILE=calls gain 'a profile' 1 profile.json
        SWITCHPOINT_PROFILE=calls gain 'a profile at other sizes' 0.73 profile.json
        ;;
    esac
done
