#!/usr/bin/env bash
# Each route against `run`, on the four programs of bench/programs.sh and on the 150 shapes of
# bench/variants.sh. The routes take turns, with pinned threads, and a second stock CLBlast shows the
# noise. CLBLAST_TREE may name an untouched source tree, of which an exported copy takes part, and
# BEFORE the `switchpoint` of another build, whose `run` does. With KEEP_WORK set, the tunings are kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
routes=(run library header ${CLBLAST_TREE:+tree} ${BEFORE:+before})

# build PROGRAM FOLDER: the program by each route that is linked in.
build() {
    local flags=(-O2 -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -I"$ROOT/include" "$ROOT/$2/$1.c")
    local profile=(${SWITCHPOINT_PROFILE:+--profile "$SWITCHPOINT_PROFILE"})
    cc "${flags[@]}" "$ROOT/bench/apply.c" -o "$1-library" -L"$BUILD" -Wl,-rpath,"$BUILD" -lswitchpoint-runtime -lclblast -lOpenCL -lm
    switchpoint db header --out switchpoint_db.h "${profile[@]}" 2>>log
    cc "${flags[@]}" -I. -include switchpoint_db.h -c -o program.o
    cc -O2 -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER -I. program.o "$ROOT/bench/apply.c" -o "$1-header" -lclblast -lOpenCL -lm
    [ -z "${CLBLAST_TREE:-}" ] || build_tree >>log 2>&1
}

# The rows of the last export are taken back first. Only what has changed is compiled again.
build_tree() {
    local file
    [ -d tree ] || cp -r "$CLBLAST_TREE" tree
    for file in tree/src/database/kernels/*/*.hpp; do
        cmp -s "$file" "$CLBLAST_TREE/${file#tree/}" || cp "$CLBLAST_TREE/${file#tree/}" "$file"
    done
    switchpoint db export --clblast tree "${profile[@]}"
    cmake -S tree -B tree-build -DCMAKE_BUILD_TYPE=Release -DTUNERS=OFF
    cmake --build tree-build --parallel "$(nproc)"
}

# by ROUTE PROGRAM ARGUMENT...: SWITCHPOINT_DB and SWITCHPOINT_PROFILE say what applies.
by() {
    case $1 in
    tree) LD_LIBRARY_PATH=$work/tree-build "$BUILD/tools/$2" "${@:3}" ;;
    stock | control) "$BUILD/tools/$2" "${@:3}" ;;
    run) switchpoint run -- "$BUILD/tools/$2" "${@:3}" ;;
    before) "$BEFORE" run -- "$BUILD/tools/$2" "${@:3}" ;;
    *) "./$2-$1" "${@:3}" ;;
    esac
}

programs() {
    local -A passes=([prompt]=8 [token]=12 [batched]=40 [gemv]=60)
    local mode turn i names=("${routes[@]}") name line
    for mode in prompt token batched gemv; do
        export SWITCHPOINT_DB=$work/$mode.json SWITCHPOINT_PROFILE=$mode
        [ -e "$mode.json" ] || switchpoint tune --profile $mode -- "$BUILD/tools/model" $mode $((3 * passes[$mode])) >>log 2>&1
        build model bench
        rm -f ./*.ms
        for ((turn = 0; turn <= 61; turn++)); do
            for ((i = 0; i < ${#names[@]}; i++)); do
                name=${names[(i + turn) % ${#names[@]}]}
                line=$(POCL_AFFINITY=1 by "$name" model $mode "${passes[$mode]}")
                ((turn == 0)) || echo "$line" >>"$name.ms"
            done
        done
        figure "$mode, speed against run: $(for name in "${names[@]}"; do
            [ "$name" = run ] || echo "$name $(paste run.ms "$name.ms" | awk '{ print $1 / $2 }' | median | xargs printf %.2f)"
        done | xargs)"
    done
    unset SWITCHPOINT_PROFILE
}

on_shapes() { by "$1" caller -i -w 1 -r 2 "${shapes[@]}"; }

# shapes NAME TUNE_OPTION...
shapes() {
    local shapes name
    export SWITCHPOINT_DB=$work/$1.json
    [ -e "$1.json" ] || switchpoint tune "${@:2}" >>log 2>&1
    build caller test/programs
    mapfile -t shapes < <(unseen_shapes)
    play_anew 150 on_shapes stock control "${routes[@]}" >"$1.timings"
    for name in control "${routes[@]}"; do
        figure "150 shapes after $1, $name: $(ratios "$1.timings" run "$name" | geometric_mean) of run's speed," \
            "$(ratios "$1.timings" stock "$name" | geometric_mean) of stock's; the most time against stock:$(slowest "$1.timings" "$name" stock)"
    done
}

[[ ${PARTS:-programs} != *programs* ]] || programs
[[ ${PARTS:-tune} != *tune* ]] || shapes tune
[[ ${PARTS:-kernels} != *kernels* ]] || shapes kernels --kernel Xgemm,XgemmDirect
