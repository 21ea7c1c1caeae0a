#!/usr/bin/env bash
# NVIDIA's containers have its driver without an .icd file, and some lack its compiler. The first of this
# machine's drivers goes by that name here.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
listed=(/etc/OpenCL/vendors/*.icd)
driver=$(cc -print-file-name="$(cat "${listed[0]}")")
[ -e "$driver" ] && [ -z "${OCL_ICD_VENDORS:-}" ] && ! grep -qi nvidia "${listed[@]}" || exit 77
mkdir vendors lib
export OPENCL_VENDOR_PATH=$work/vendors LD_LIBRARY_PATH=$work/lib
exits 1 switchpoint devices && warns "install your GPU's OpenCL driver"

# The loader finds the real driver's functions among this library's dependencies.
cc -shared -o lib/libnvidia-opencl.so.1 -Wl,--no-as-needed "$driver"
remedy=('OCL_ICD_VENDORS=libnvidia-opencl.so.1' 'OCL_ICD_FILENAMES=libnvidia-opencl.so.1')
ok switchpoint devices --json && json '.devices | length > 0' && warns "${remedy[*]}"
ok switchpoint validate --max-size 3
exits 1 switchpoint tune -- "$TOOLS/model" gemv 1 && warns "${remedy[*]}"
ok env "${remedy[@]}" switchpoint devices && quiet
ok env "${remedy[@]}" "$TOOLS/model" gemv 1

# Beside a listed driver it is only named, since the loader would then drop that one.
cp "${listed[0]}" vendors
ok switchpoint devices && warns "${remedy[*]}"

echo 'int clBuildProgram(void) { return -11; }' | cc -shared -fPIC -o libunbuilt.so -x c -
unbuilt() { LD_PRELOAD="$work/libunbuilt.so $TOOLS/libfaults.so" "$@"; }
FAULT_VENDOR='NVIDIA Corporation' exits 1 unbuilt switchpoint validate && warns 'libnvidia-nvvm.so.4'
exits 1 unbuilt switchpoint validate && warns 'build log is empty' && lacks err nvvm
