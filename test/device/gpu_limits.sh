#!/usr/bin/env bash
# On a simulated GPU, checks keep to the call limit, and the search keeps to what the driver can run.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export GPU_STATE=$work/state GPU_PROFILE=phone GPU_SLOWDOWN=16 GPU_WATCHDOG_MS=500
gpu() { LD_PRELOAD=$TOOLS/libgpu.so "$@"; }
kills() { "$TOOLS/gpu_state" | jq .kills; }
long=(switchpoint validate --case 'routine=gemm,precision=32,m=1536,n=1536,k=1536')

# A case that would outlast the watchdog is neither made, nor called right or wrong. That holds for a GPU that is also the default device.
ok gpu "${long[@]}" && prints 'direct +0 .*not checked; 1 left out'
GPU_IS_DEFAULT=1 ok gpu "${long[@]}" --json && json '.device.type == "default" and [.results[] | .cases, .too_long] == [0, 1, 0, 1]'
same "$(kills)" 0
# Past a limit that the user has raised, the kill is held against no path.
ok gpu "${long[@]}" --call-limit 60 --json && json '.failures == [] and .results[0].too_long == 1'
(($(kills) > 0)) || fail 'the watchdog was not met'

# A winner's check on a large cube keeps within the limit too.
rm state
echo '{"steps": [{"kernel": "XgemmDirect", "sizes": [256], "parameters": {"KWID": [1, 2]}}]}' >plan.json
ok gpu switchpoint tune --plan plan.json --json && json '.results[0] | .failed == 0 and (.winners | length) > 0'
same "$(kills)" 0

# These values of Xgemm assume subgroups of 8 on Intel's GPUs.
echo '{"steps": [{"kernel": "Xgemm", "sizes": [256], "parameters": {"NWG": [32, 64], "MWG": "NWG"}, "start": {"GEMMK": 1,
    "KREG": 1, "KWG": 1, "KWI": 1, "MDIMA": 8, "MDIMC": 8, "NDIMB": 8, "NDIMC": 8, "SA": 0, "SB": 0, "STRM": 0, "STRN": 0, "VWM": 1, "VWN": 1}}]}' >plan.json
ok gpu switchpoint tune --plan plan.json --dry-run --json && json '.results[0].rejected == 0'
GPU_VENDOR='Intel(R) Corporation' ok gpu switchpoint tune --plan plan.json --dry-run --json && json '.results[0].rejected == 1' && prints 'subgroups of 8'
