#!/usr/bin/env bash
# CUDA's OpenCL loader finds NVIDIA's driver without an .icd file, and the advice to programs works with it.
# The first of this machine's drivers goes by that name here.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
cuda=$("$ROOT/scripts/conda-package" cuda-opencl 2>err) || { echo "SKIPPED full/cuda_loader: $(tail -n 1 err)" && exit 77; }
listed=(/etc/OpenCL/vendors/*.icd)
mkdir vendors lib
cc -shared -o lib/libnvidia-opencl.so.1 -Wl,--no-as-needed "$(cc -print-file-name="$(cat "${listed[0]}")")"
ln -s "$cuda"/targets/*/lib/libOpenCL.so.1 lib
# That loader has no variable for the usual folder, but switchpoint looks there first.
export OPENCL_VENDOR_PATH=$work/vendors LD_LIBRARY_PATH=$work/lib

ok switchpoint devices --json && json '.devices | length == 1'
read -ra advice < <(sed -n "s/.*'export \(.*\)'.*/\1/p" err)
ok switchpoint validate --max-size 3
ok env "${advice[@]}" "$TOOLS/model" gemv 1
# The first variable alone hides every driver from it.
exits 1 env "${advice[0]}" switchpoint devices
