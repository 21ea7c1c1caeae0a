#!/usr/bin/env bash
# The bundle, in a root that has only what every Debian system has, and Intel's runtime as its driver.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
if ! driver=$("$ROOT/scripts/conda-package" intel-opencl-rt 2>err) || ! unshare --map-root-user --mount true 2>err; then
    echo "SKIPPED full/bundle: $(tail -n 1 err)"
    exit 77
fi
ok "$ROOT/scripts/bundle"
archive=$ROOT/$(cat out)

mkdir -p root/{usr/{bin,lib,lib64},etc/OpenCL/vendors,proc,sys,dev,tmp,home,"my tools","$driver"}
ln -s usr/bin usr/lib usr/lib64 root
mapfile -t tools < <(type -P sh grep env timeout cat ls mv mkdir date tail tee dirname readlink)
cp "${tools[@]}" root/usr/bin
{ ldd "${tools[@]}" && ldd "$(type -P apt-get)" | grep -E 'lib(stdc\+\+|gcc_s|m|z)\.so'; } | grep -oP '\s\K/\S+' | sort -u | xargs cp --parents -t root
cp --parents -t root "/lib/$(cc -dumpmachine)"/lib{dl.so.2,pthread.so.0,rt.so.1}
cp "$driver"/etc/OpenCL/vendors/*.icd root/etc/OpenCL/vendors
tar -xf "$archive" -C "root/my tools" --strip-components 1
same "$(tar -tf "$archive" | cut -d / -f 1 | sort -u).tar.xz" "${archive##*/}"
for package in libclblast1 ocl-icd-libopencl1 libopenblas0-pthread libsqlite3-0 libcjson1 libcsv3; do
    [ -s "root/my tools/share/doc/switchpoint/licenses/$package" ] || fail "no licence of $package"
done

inside() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --map-root-user --mount sh -ec 'for folder in /proc /sys /dev "$0"; do mount --rbind "$folder" "root$folder"; done
        exec chroot root env -i -C /home HOME=/home "PATH=/my tools/bin:/usr/bin" "LD_LIBRARY_PATH=$0/cxx" "$@"' "$driver" "$@"
}
ok inside switchpoint validate --max-size 40 --json && json ".passed and .device.clblast == \"$(pkg-config --modversion clblast)\""
ok inside switchpoint tune --to 256 --json && json .saved

# A program keeps the CLBlast and the loader that it came with.
mkdir root/home/own
cp -L "root/my tools/lib/bundled/libOpenCL.so.1" "root/my tools/lib/switchpoint-benchmark" root/home/own
cp -L "root/my tools/lib/bundled/libclblast.so.1" root/home/own/libclblast.so.1.9.9 && ln -s libclblast.so.1.9.9 root/home/own/libclblast.so.1
own=(env "LD_LIBRARY_PATH=/home/own:$driver/cxx")
program=(own/switchpoint-benchmark gemv 2)
ok inside "${own[@]}" switchpoint tune --budget 2 --json -- "${program[@]}" && json '.saved and .device.clblast == "1.9.9"'
ok inside "${own[@]}" LD_DEBUG=libs switchpoint run --verbose -- "${program[@]}"
warns 'using the profile' && warns 'calling init: /home/own/libOpenCL' && lacks err 'init: .*bundled'

# A report that runs out of time goes on where it stopped.
ok inside REPORT_SECONDS=2 switchpoint-device-report && prints '^Not finished: .*kernels'
for _ in $(seq 8); do
    [ -e root/home/device-report/program.txt ] || ok inside REPORT_SECONDS=120 switchpoint-device-report
done
prints '^Time in CLBlast'
same "$(grep -m 1 == out | cut -d ' ' -f 2-4)" 'Stock CLBlast against' && prints '^ +trsm 32 .*x$' && prints '^gemm +512x512x512 +tiled$'
ok inside REPORT_SECONDS=2 switchpoint-device-report && prints '^Not finished: kernels\.' && same "$(cut -d , -f 1 err)" kernels
exits 2 inside switchpoint-device-report own && warns 'holds no device report'
echo another >root/home/device-report/device.txt
exits 2 inside switchpoint-device-report && warns 'another device'
