#!/usr/bin/env bash
# The variants that tuning starts from on a GPU compile for AMD, NVIDIA and Intel, and keep their sums in
# registers. That shows that they fit, and nothing of their speed.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# Intel's package is only unpacked, since installing it would add a platform.
if ! cuda=$("$ROOT/scripts/conda-package" cuda-nvcc-tools 2>err) || ! apt-get download intel-opencl-icd >out 2>err; then
    echo "SKIPPED full/gpu_compilers: $(tail -n 1 err)"
    exit 77
fi
dpkg-deb --extract intel-opencl-icd_*.deb intel
ocloc() { LD_LIBRARY_PATH=$(dirname "$(find intel -name 'libocloc.so*' | head -n 1)") intel/usr/bin/ocloc "$@"; }
clang() { clang-15 -cl-std=CL1.2 -O3 -S -w -Xclang -mlink-builtin-bitcode -Xclang "/usr/lib/clc/$1.bc" "${@:2}"; }

"$TOOLS/gpu_starts" | sort -u >starts
same "$(cut -d ' ' -f 1 starts | uniq | xargs)" 'halving thin tiled'
while read -r path line; do
    read -ra options <<<"$line"
    echo "$path $line"
    cat "$ROOT"/src/runtime/paths/{vectors,operands,product,runs,"${path/halving/triangle}_gpu"}.cl >kernel.cl

    ok clang amdgcn--amdhsa -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib "${options[@]}" kernel.cl -o -
    prints 'ScratchSize: 0$' && lacks out -E 'ScratchSize: [1-9]'
    echo "  AMD: $(grep -o 'NumVgprs: .*' out)"

    ok clang nvptx64--nvidiacl -target nvptx64-nvidia-nvcl -march=sm_80 "${options[@]}" kernel.cl -o kernel.ptx
    ok "$cuda/bin/ptxas" -arch=sm_90 -v kernel.ptx
    warns ' 0 bytes stack frame, 0 bytes spill stores' && lacks err -E '[1-9][0-9]* bytes (stack|spill)'
    echo "  NVIDIA: $(grep -o 'Used [0-9]* registers' err)"

    # Tiger Lake has no doubles, and Skylake does.
    [[ $line == *PRECISION=64* ]] && device=skl || device=tgllp
    ok ocloc compile -file kernel.cl -device "$device" -options "-cl-std=CL1.2 $line"
    prints 'Build succeeded' && lacks out -i spill
done <starts
