#!/usr/bin/env bash
# Every CLBlast symbol that the preloaded library defines is one of the real library's. A hook under
# a misspelt name would never be called, and nothing else would show it.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# clblast_symbols LIBRARY FILE: writes the sorted names of the C and C++ interfaces that it defines.
clblast_symbols() {
    ok nm -D --defined-only "$1"
    awk '$3 ~ /^(CLBlast|_ZN7clblast)/ { sub(/@.*/, "", $3); print $3 }' out | sort -u >"$2"
    grep -q '^CLBlast' "$2" || fail "$1 defines nothing of CLBlast's C interface"
    grep -q '^_ZN7clblast' "$2" || fail "$1 defines nothing of CLBlast's C++ interface"
}

ok ldd "$TOOLS/caller"
prints 'libclblast.* => /'
clblast_symbols "$(sed -nE 's/.*libclblast.* => (.*) \(0x.*/\1/p' out)" real
clblast_symbols "$BUILD/libswitchpoint-preload.so" hooked
same "$(comm -23 hooked real)" ''

# The other way round: each routine that CLBlast implements is hooked, in every precision.
grep -E '^CLBlasti?[HSDCZ]|^_ZN7clblast[0-9]+[A-Z][A-Za-z0-9]*I.*StatusCode.*PP9_cl_event' real |
    grep -viE 'rot|t[bp]sv|Htrs[mv]|Trs[mv]It|Cache' >routines
same "$(comm -23 routines hooked)" ''

# It neither brings in an OpenCL loader or a CLBlast, nor needs one to be global.
ok readelf -d "$BUILD/libswitchpoint-preload.so"
same "$(sed -nE '/NEEDED.*(OpenCL|clblast)/p' out)" ''
ok readelf -d "$BUILD/switchpoint-main" "$BUILD/libswitchpoint.so"
same "$(sed -nE '/NEEDED.*(OpenCL|clblast)/p' out)" ''
ok nm -D "$BUILD/libswitchpoint-preload.so"
same "$(grep -oE '. cl[A-Z][A-Za-z]*' out | xargs)" \
    'T clBuildProgram T clCreateProgramWithBinary T clCreateProgramWithSource T clGetDeviceInfo T clGetProgramInfo'

# No library that enters a user's process reads parameters through CLBlast's C++ interface.
same "$(grep -l RetrieveParameters "$BUILD"/libswitchpoint*.so || true)" ''
# Only the preloaded one ever loads a second CLBlast.
same "$(grep -l dlmopen "$BUILD"/libswitchpoint*.so)" "$BUILD/libswitchpoint-preload.so"

# The small library has all that does not measure, and needs nothing that measuring does.
exported() { nm -D --defined-only "$BUILD/$1" | awk '$3 ~ /^sp_/ { print $3 }' | sort; }
same "$(comm -3 <(exported libswitchpoint.so) <(exported libswitchpoint-runtime.so) | xargs)" \
    'sp_tune sp_tune_result_free sp_validate sp_validate_result_free'
ok nm -D --undefined-only "$BUILD/libswitchpoint-runtime.so"
same "$(grep -E ' (sp_|cblas_|sqlite3_|csv_)' out || true)" ''
