#!/usr/bin/env bash
# Each route against `run`, on the four programs of bench/programs.sh and on 150 shapes. The routes take turns,
# with pinned threads. SWITCHPOINT_DB may name the result of a plain `tune`, which is otherwise made here.
# TUNED_CLBLAST may name the prefix of a CLBlast that was rebuilt with that result, which then takes part.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
routes=(run library header ${TUNED_CLBLAST:+tree})
export SWITCHPOINT_DB=${SWITCHPOINT_DB:-$work/tuned.json}
[ -e "$SWITCHPOINT_DB" ] || switchpoint tune --precision 32 >>log 2>&1
switchpoint db header --out switchpoint_db.h 2>>log

# build PROGRAM FOLDER: the program by each route that is linked in.
build() {
    local flags=(-O2 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I"$ROOT/include" "$ROOT/$2/$1.c")
    cc "${flags[@]}" "$ROOT/bench/apply.c" -o "$1-library" -L"$BUILD" -Wl,-rpath,"$BUILD" -lswitchpoint-runtime -lclblast -lOpenCL -lm
    cc "${flags[@]}" -I. -include switchpoint_db.h -c -o program.o
    cc -O2 -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER -I. program.o "$ROOT/bench/apply.c" -o "$1-header" -lclblast -lOpenCL -lm
}

# by ROUTE PROGRAM ARGUMENT...
by() {
    case $1 in
    tree) LD_LIBRARY_PATH=$TUNED_CLBLAST/lib "$BUILD/tools/$2" "${@:3}" ;;
    run) switchpoint run -- "$BUILD/tools/$2" "${@:3}" ;;
    *) "./$2-$1" "${@:3}" ;;
    esac
}

build model bench
declare -A passes=([prompt]=8 [token]=12 [batched]=40 [gemv]=60)
for mode in prompt token batched gemv; do
    rm -f ./*.ms
    for ((turn = 0; turn <= 41; turn++)); do
        for ((i = 0; i < ${#routes[@]}; i++)); do
            name=${routes[(i + turn) % ${#routes[@]}]}
            line=$(POCL_AFFINITY=1 by "$name" model $mode "${passes[$mode]}")
            ((turn == 0)) || echo "$line" >>"$name.ms"
        done
    done
    figure "$mode, speed against run: $(for name in "${routes[@]:1}"; do
        echo "$name $(paste run.ms "$name.ms" | awk '{ print $1 / $2 }' | median | xargs printf %.2f)"
    done | xargs)"
done

build caller test/programs
mapfile -t shapes < <(unseen_shapes)
on_shapes() { by "$1" caller -i -w 1 -r 2 "${shapes[@]}"; }
play_anew 150 on_shapes "${routes[@]}" >timings
figure "150 shapes, speed against run: $(for name in "${routes[@]:1}"; do echo "$name $(ratios timings run "$name" | geometric_mean)"; done | xargs)"
