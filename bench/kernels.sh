#!/usr/bin/env bash
# `tune --kernel all` from a cold kernel cache. Then routines under its result, against stock CLBlast, and
# against the winners of CLBlast's tuners as far as bench/peer_kernels.sh has them. With KEEP_WORK set, the
# tuning is kept.
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
export POCL_CACHE_DIR=$work/cache

if [ ! -e ours.json ]; then
    took=$(seconds switchpoint tune --kernel all --db ours.json --json)
    figure "--kernel all, cold: $took s; left to stock: $(jq -r '[.comparison[] | select(.left_to_stock).label | split(" ")[0]] | unique | join(" ")' last.out)"
fi
against() { figure "against $1: $(POCL_AFFINITY=1 "$BUILD/tools/routines" ours.json "${@:2}" | paste -sd ';')"; }
against stock
if compgen -G "../peer_kernels/clblast_*.json" >/dev/null; then
    rm -f peer.json
    switchpoint db add --db peer.json ../peer_kernels/clblast_*.json >/dev/null
    against "CLBlast's tuners" peer.json
fi
