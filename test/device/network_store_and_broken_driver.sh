#!/usr/bin/env bash
# A store on a network file system, and a broken driver beside a working one.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
cc -shared -fPIC -o network.so "$ROOT/test/programs/network.c"
mkdir home
store=home/samples.sqlite
tune=(switchpoint tune --from 32 --to 96 --step 32 --effort exhaustive --runs 1 --no-save --store "$store")
mode() { same "$(sqlite3 $store 'PRAGMA journal_mode')" "$1"; }

# mounted TYPE OPTIONS COMMAND...
mounted() {
    printf '%s\n' 'disk / ext4 rw 0 0' "server:/home $(realpath home) $1 $2 0 0" \
        "server:/other $(realpath home)/samples nfs rw,nolock 0 0" >mounts
    NETWORK_MOUNTS=mounts LD_PRELOAD=$work/network.so "${@:3}"
}

ok "${tune[@]}" && mode wal
cp $store kept
exits 1 mounted nfs rw,nolock "${tune[@]}" && warns 'does not share locks.*local disk with --store'
exits 1 mounted fuse.sshfs rw "${tune[@]}" && warns 'does not share locks'
ok mounted fuse.sshfs rw switchpoint history --store $store --json && json '.runs | length == 1'
cmp $store kept
ok mounted nfs4 rw,local_lock=none "${tune[@]}" --fresh && mode delete
# On the file server the same store is local.
ok "${tune[@]}" && mode delete
ok switchpoint history --store $store --json && json '.runs | length == 2'

cp -rL "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}" vendors
echo libabsent.so >vendors/gpu.icd
export OCL_ICD_VENDORS=$work/vendors
ok switchpoint devices --json && json '.devices | length > 0'
warns 'gpu.icd cannot be loaded \(libabsent.so: cannot open'
refuses 'no platform 9 .*gpu.icd cannot be loaded' switchpoint tune --platform 9
