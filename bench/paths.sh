#!/usr/bin/env bash
# Every routine that has a path of ours, after a plain tuning, on calls that no tuning times. Its speed is
# given as a share of OpenBLAS's, and on the smaller calls against stock CLBlast too. In single precision, so is that
# against CLBlast with its best parameters and T. PRECISIONS chooses others than single and double. With KEEP_WORK set, the tunings are kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"

# row NAME PLAYER...: times the calls of standard input under the tuning and on those players.
row() {
    local name=$1 file=$precision-${1//[ ,]/-}.txt text='' number=2 player players=("${@:2}")
    [ "$2:$precision" != stock:32 ] || players+=(best-parameters.json)
    turns "${ROUNDS:-3}" "$precision.json" "${players[@]}" >"$file"
    for player in "${players[@]}"; do
        text+="; $(speed "$file" $number 1) of ${player/host/OpenBLAS}"
        number=$((number + 1))
    done
    figure "$precision $name: $(wc -l <"$file") calls$text"
}

products() {
    unseen_calls "$precision" | row 'gemm, 150 shapes' stock ${host:+"$host"}
    [ -n "$host" ] || return 0
    figure "$precision gemm, those above 1e6: $(speed "$precision-gemm--150-shapes.txt" 3 1 "\$2 > 1e6") of OpenBLAS"
    for size in $1; do echo "routine=gemm,precision=$precision,m=$size,n=$size,k=$size,beta=0"; done | row 'gemm, cubes' host
    for routine in gemm-batched gemm-strided-batched; do
        sized_calls 15 "$precision" $routine 3 256 1e6 1e8 | row $routine stock host
    done
}

level_3() {
    for routine; do
        sized_calls 16 "$precision" "$routine" 16 2048 5e6 1e8 | row "$routine" stock host
        sized_calls 4 "$precision" "$routine" 1000 1600 0 1e11 | row "$routine, large" host
    done
}

vectors() {
    sized_calls 16 "$precision" gemv 30 20000 5e5 1e7 | row gemv stock host
    sized_calls 8 "$precision" trsv 100 700 0 1e9 | row 'trsv, small' stock host
    sized_calls 8 "$precision" trsv 700 4000 0 1e9 | row trsv stock host
    for routine in dot nrm2 asum; do sized_calls 8 "$precision" $routine 5e5 1e7 0 1e9 | row $routine stock host; done
}

for precision in ${PRECISIONS:-32 64}; do
    [ -e "$precision.json" ] || figure "$precision tuning: $(seconds switchpoint tune --precision "$precision" --db "$precision.json") s"
    [ "$precision" != 32 ] || [ -e best-parameters.json ] || figure "32 tuning CLBlast's kernels: $(seconds switchpoint tune \
        --kernel Xgemm,XgemmDirect,Xgemv,XgemvFast,XgemvFastRot,Xdot --no-surface --db best-parameters.json) s"
    host=host
    case $precision in
    16) host='' && products ;;
    32 | 64) products '512 777 1024 1500 2048 4096' && level_3 symm trmm trsm syrk syr2k && vectors ;;
    *) products '512 777 1024' && level_3 hemm trmm trsm herk her2k ;;
    esac
done
