#!/usr/bin/env bash
# PoCL 7 from conda-forge.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/driver.sh
. "$ROOT/test/support/driver.sh"
prefix=$("$ROOT/scripts/conda-package" pocl-cpu=7 2>err) || {
    status=$?
    echo "SKIPPED full/pocl7: $(tail -n 1 err)"
    exit $status
}
export OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors LD_LIBRARY_PATH=$prefix/cxx
main_job 'PoCL 7'
