#!/usr/bin/env bash
# `run`, the C library, the header and `which` make the same choice for CALLS random calls.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/differential.sh
. "$ROOT/test/support/differential.sh"

# agree OUTCOMES: on db.json, whose calls must have so many different outcomes.
agree() {
    "$TOOLS/expected_paths" db.json "${CALLS:-4000}" >calls
    cut -d ' ' -f 13- calls >expected
    (($(sort -u expected | wc -l) >= $1)) || fail "the calls do not reach every variant"

    ok switchpoint run --db db.json -- "$TOOLS/follower" <calls && cmp out expected
    ok "$TOOLS/follower" -a db.json <calls && cmp out expected
    grep '^gemm ' calls >plain
    ok "$TOOLS/follower" -d db.json <plain && cut -d ' ' -f 13- plain | cmp out -

    ok switchpoint db header --db db.json --out switchpoint_db.h
    cc -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -DWITH_HEADER -I. -I"$ROOT/include" -include switchpoint_db.h -rdynamic -o shipped \
        "$ROOT"/{test/programs/follower.c,bench/apply.c} -L"$BUILD" -Wl,-rpath,"$BUILD" -lswitchpoint-runtime -lclblast -lOpenCL
    ok ./shipped <calls && cmp out expected
    cc -I. "$ROOT/test/programs/ask_header.c" -o ask
    # The look-up names only the paths that a caller can take by itself.
    awk '$13 ~ /^(direct|indirect|gemv)$/' calls >by_clblast
    ok ./ask <by_clblast && cut -d ' ' -f 13 by_clblast | cmp out -

    # The routes above have the function behind `which`. The command itself starts a worker for each call, so
    # it gets one call of each routine and variant.
    words=([101]=row [102]=col [111]=N [112]=T [113]=C [121]=upper [122]=lower [131]=non-unit [132]=unit [141]=left [142]=right)
    while read -r routine m n k batch layout transa transb side uplo diag traits path _; do
        options=(--routine "$routine" --layout "${words[layout]}" --beta $((1 - traits % 2)))
        [[ $routine != gemm* ]] || options+=(--transa "${words[transa]}" --transb "${words[transb]}")
        [[ $routine != gemm-* ]] || options+=(--batch "$batch")
        [[ $routine = gemm* ]] || options+=(--side "${words[side]}" --uplo "${words[uplo]}")
        [[ $routine != trmm ]] || options+=(--transa "${words[transa]}" --diag "${words[diag]}")
        ((~traits & 2)) || options+=(--has-offsets)
        ((~traits & 4)) || options+=(--padded-ld)
        ok switchpoint which --db db.json --json "${options[@]}" "${m}x${n}x$k" && json ".run.path == \"$path\""
    done < <(awk '!seen[$1, $13, $14]++' calls)
}

# A real tuning records CLBlast's own parameters, which `which` reads from the device.
ok switchpoint tune --from 32 --to 64 --step 32 --runs 1 --db real.json
with_library() {
    jq --slurpfile real real.json '[.sections[] | select(.kernel == "Xgemm")][0] as $xgemm | .sections[0].switchpoint.provenance =
        ($real[0].sections[0].switchpoint.provenance | if $xgemm then .kernel_parameters = ("Xgemm: " +
            ([$xgemm.parameter_names, $xgemm.results[0][0] / ","] | transpose | map(join("=")) | join(" "))) else . end)'
}
tuned_database 32 | with_library >db.json
agree 5
our_paths 32 | with_library >db.json
CALLS=500 agree 3
