#!/usr/bin/env bash
# Drivers that are listed and give no platform.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
mkdir vendors
export OCL_ICD_VENDORS=$work/vendors
echo 'int helper(void) { return 0; }' | cc -shared -fPIC -o libhelper.so -x c -
echo 'int helper(void); void *clGetExtensionFunctionAddress(const char *name) { helper(); return 0; }' >driver.c
cc -shared -fPIC -o libdriver.so driver.c -L. -lhelper

# says CONTENTS MESSAGE
says() {
    printf '%b' "$1" >vendors/gpu.icd
    exits 1 switchpoint devices && warns "$2"
    ! grep -q "install your GPU" err || fail "an installed driver is called missing"
}

says 'libabsent.so.1\n' 'vendors/gpu.icd cannot be loaded \(libabsent.so.1: cannot open shared object'
exits 1 switchpoint tune && warns 'gpu.icd cannot be loaded'
OCL_ICD_VENDORS=vendors/gpu.icd exits 1 switchpoint validate && warns 'gpu.icd cannot be loaded'
OCL_ICD_VENDORS='' OPENCL_VENDOR_PATH=vendors exits 1 switchpoint devices && warns 'gpu.icd cannot be loaded'
OCL_ICD_VENDORS=libabsent.so exits 1 switchpoint devices && warns 'OCL_ICD_VENDORS cannot be loaded'
says "$work/libdriver.so\n" 'libhelper.so: cannot open shared object'
says "$work/driver.c" 'invalid ELF header'
says "$work/libhelper.so\n" 'undefined symbol: clGetExtensionFunctionAddress'
says "$work/libdriver.so\r\n" 'carriage return'
says '' 'names no library'
LD_LIBRARY_PATH=$work says 'libdriver.so\n' '\(libdriver.so\) load but offer none'
chmod 000 vendors/gpu.icd
exits 1 unprivileged switchpoint devices && warns 'gpu.icd cannot be loaded \(Permission denied'
