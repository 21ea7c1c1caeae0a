#!/usr/bin/env bash
# An SQLite that is too old for the store is refused before anything is built.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# configure STATUS VERSION
configure() {
    mkdir "$2"
    echo "#define SQLITE_VERSION \"$2\"" >"$2/sqlite3.h"
    exits "$1" cmake -S "$ROOT" -B "$2/build" -DSQLite3_INCLUDE_DIR="$PWD/$2"
}
configure 1 3.34.1 && warns '3\.34\.1' && warns '3\.35'
configure 0 3.35.0
