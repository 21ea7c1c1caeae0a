#!/usr/bin/env bash
# Reading a store that the user cannot write to.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
trap 'chmod -R u+rwx "$work"; rm -rf "$work"' EXIT
gzip -dc "$ROOT/test/released/1.0/inputs/samples.sqlite.gz" >whole.sqlite
sqlite3 whole.sqlite 'PRAGMA journal_mode = WAL' >/dev/null

# Leaves in the file NAME what every reader makes of the store.
read_all() {
    local reader
    : >"$1"
    for reader in 'history --json' 'history --export 1' 'report --markdown'; do
        # shellcheck disable=SC2086
        ok unprivileged switchpoint $reader --store "$2"
        cat out >>"$1"
    done
}

# reads_as NAME FOLDER MODE: with the files read-only and the folder in that mode.
reads_as() {
    chmod 444 "$2"/*
    chmod "$3" "$2"
    cksum "$2"/* >before
    read_all found "$2/s"
    cmp "$1" found
    same "$(cksum "$2"/*)" "$(cat before)"
}

read_all closed whole.sqlite
mkdir plain 'odd ?#%41 name' writable log log_and_index
for folder in plain odd* writable; do cp whole.sqlite "$folder/s"; done
reads_as closed plain 555
reads_as closed odd* 555
reads_as closed writable 755
ln -s plain/s link
read_all found link && cmp closed found

# Copies that are taken while the store is open are what a kill leaves behind.
sqlite3 whole.sqlite "INSERT INTO runs VALUES (99, 'late', 'late', '{}', '2030', NULL, NULL)" \
    'UPDATE samples SET ms = 2 * ms' \
    '.shell cp whole.sqlite log/s; cp whole.sqlite-wal log/s-wal; cp log/* log_and_index' \
    '.shell cp whole.sqlite-shm log_and_index/s-shm'
read_all logged whole.sqlite
grep -q '"late"' logged
reads_as logged log 555
reads_as logged log_and_index 555

chmod 000 plain
exits 1 unprivileged switchpoint history --store plain/s && warns 'plain/s: Permission denied'
ok switchpoint history --store absent/s && prints 'No runs yet'
