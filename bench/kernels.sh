#!/usr/bin/env bash
# `tune --kernel all` from a cold kernel cache. Then routines under its winners, against those of
# CLBlast's tuners as far as bench/peer_kernels.sh has them, and of release 1.0's quick plan.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
export POCL_CACHE_DIR=$work/cache

figure "--kernel all, cold: $(seconds switchpoint tune --kernel all --json) s"
cp last.out result.json
figure "stock against tuned: $(jq -r '[.comparison[] | "\(.label) \(.speedup * 100 | round / 100)"] | join(", ")' result.json)"

text='def text: to_entries | map("\(.key)=\(.value)") | join(" ");'
ours=$(jq -r "$text"'[.results[] | select(.best) | "\(.kernel): \(.best.parameters | text)"] | join("; ")' result.json)
fallback=$(jq -r "$text"'.results[].fallback // empty | "Xgemm: \(.parameters | text)"' result.json)
against() {
    "$BUILD/tools/routines" "$ours" "$fallback" "$2" "" | while IFS= read -r line; do figure "against $1: $line"; done
}

# best DATABASE: its fastest rows as settings, whether or not they have a known fault.
best() {
    jq -r '{xgemm: "Xgemm", xgemm_direct: "XgemmDirect", copy: "Copy", pad: "Pad", transpose: "Transpose",
            padtranspose: "Padtranspose", xgemv: "Xgemv", xgemv_fast: "XgemvFast", xgemv_fast_rot: "XgemvFastRot",
            xger: "Xger", xaxpy: "Xaxpy", xdot: "Xdot", xconvgemm: "Xconvgemm"} as $names |
        [.sections[] | select($names[.kernel_family] and (.arg_plan == null or .arg_sizes))] | group_by(.kernel_family) |
        map($names[.[0].kernel_family] + ": " + (group_by(.kernel) | map(.[0].parameter_names as $p |
            map(.results[]) | min_by(.[1])[0] | split(",") | [$p, .] | transpose[] | join("=")) | join(" "))) | join("; ")' "$1"
}
against "1.0's quick plan" "$(best "$ROOT/test/released/1.0/inputs/plan-quick.json")"
if compgen -G "../peer_kernels/clblast_*.json" >/dev/null; then
    switchpoint db add --db peer.json ../peer_kernels/clblast_*.json >/dev/null
    against "CLBlast's tuners" "$(best peer.json)"
fi
