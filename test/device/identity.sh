#!/usr/bin/env bash
# The real device under an Adreno's and Mesa's names, with a database as release 1.0 wrote it.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
export LD_PRELOAD=$TOOLS/libfaults.so SWITCHPOINT_DB=db.json
mesa='AMD Radeon RX 6600 (radeonsi, navi23, LLVM 15.0.6, DRM'

FAULT_NAME="$mesa 3.49, 6.1.0-13-amd64)" own_database >db.json
threshold=$(jq '.sections[0].results | min_by(.[1])[0] | tonumber' db.json)
FAULT_NAME="$mesa 3.54, 6.5.0-1-amd64)" ok switchpoint db lookup --json
json ".level == \"device\" and .parameters.XGEMM_MIN_INDIRECT_SIZE == $threshold"

export FAULT_GPU=1 FAULT_VENDOR=QUALCOMM FAULT_NAME='QUALCOMM Adreno(TM)' FAULT_C_VERSION='OpenCL C 3.0 Adreno(TM) 730'
ok switchpoint devices --json && json '.devices[0].architecture == env.FAULT_C_VERSION'
own_database | jq '.sections[0].clblast_device_architecture = ""' >db.json
ok switchpoint db lookup --json
json ".level == \"device\" and .parameters.XGEMM_MIN_INDIRECT_SIZE == $threshold"
# CLBlast's own T for an Adreno is 64, under which this call is indirect.
ok switchpoint which 80x80x80 --json && json '.run.path == "direct"'
own_database | jq '.sections[0].clblast_device_architecture = "OpenCL C 2.0 Adreno(TM) 640"' >db.json
ok switchpoint which 80x80x80 --json && json '.run.path != "direct"'
