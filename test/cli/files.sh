#!/usr/bin/env bash
# No output replaces the user's data, and the database is found, or not, for the true reason.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=test/support/released.sh
. "$ROOT/test/support/released.sh"

mkdir -p data/switchpoint deep
cp database.json samples.sqlite data/switchpoint
jq -cS . database.json >other.json
ln -s data/switchpoint/database.json soft.json
ln data/switchpoint/database.json hard.json
ln -s data/switchpoint folder
sums() { cksum database.json other.json samples.sqlite crossover.csv data/switchpoint/{database.json,samples.sqlite}; }
before=$(sums)

(cd data/switchpoint && refuses 'would replace the database' switchpoint db export --database-json database.json)
for target in soft.json hard.json folder/database.json deep/../data/switchpoint/database.json.lock; do
    refuses 'would replace the database' switchpoint db header --out $target
done
for target in database.json other.json samples.sqlite folder/samples.sqlite folder/samples.sqlite-wal; do
    refuses 'would replace' switchpoint db header --db database.json --out $target
    refuses 'would replace' switchpoint db export --kernel-tuner $target
    refuses 'would replace' switchpoint db export --kernel-tuner early.json --database-json $target
    refuses 'would replace' switchpoint history --export 1 --out $target
    refuses 'would replace' switchpoint report --out $target
    refuses 'would replace' switchpoint record --out $target -- touch ran
done
[[ ! -e early.json && ! -e ran ]] || fail "a refused command did part of its work"
refuses 'would replace the database' switchpoint db header --db deep/new.json --out ./deep/new.json
refuses 'name the same file' switchpoint db export --kernel-tuner both.json --database-json ./both.json
cp crossover.csv gemm_32.csv
refuses 'would replace the file that was read' switchpoint tune --replay gemm_32.csv --out .
cmp crossover.csv gemm_32.csv
ln -s ../database.json deep/gemm_32.csv
refuses 'would replace a switchpoint database' switchpoint tune --replay crossover.csv --out deep
same "$(sums)" "$before"

# What is not the user's data is replaced: an earlier export, and a listing.
switchpoint db list --json >listing.json
for target in export.json export.json listing.json; do
    ok switchpoint db export --database-json $target
done

# A link is followed even before its target exists.
ln -s ../elsewhere/db.json deep/link.json
ln -s deep/link.json first.json
ok switchpoint db add --db first.json "$DATA/tuner.json"
[[ -L first.json && -L deep/link.json && -e elsewhere/db.json.lock ]] || fail "a link was replaced"
same "$(jq '.sections | length' elsewhere/db.json)" 1
ln -s loop.json loop.json
exits 1 switchpoint db add --db loop.json "$DATA/tuner.json"
warns 'symbolic links'

# A killed writer's file goes with the next write. A live writer's stays, and so do other names.
touch elsewhere/db.json.{41,42,old}.tmp elsewhere/notes.41.tmp
ok flock elsewhere/db.json.42.tmp switchpoint db prune --db first.json
same "$(echo elsewhere/*.tmp)" "elsewhere/db.json.42.tmp elsewhere/db.json.old.tmp elsewhere/notes.41.tmp"

# A folder that may not be entered is not an empty database.
echo kept >header.h
chmod 0 elsewhere
for command in 'db list' 'db header --out header.h' 'db export --database-json header.h' report 'db prune'; do
    # shellcheck disable=SC2086
    exits 1 unprivileged switchpoint $command --db elsewhere/db.json
    warns 'Permission denied'
done
exits 1 unprivileged switchpoint history --store elsewhere/samples.sqlite
warns 'Permission denied'
chmod 700 elsewhere
same "$(cat header.h)" kept

# SWITCHPOINT_DB stands for --db.
SWITCHPOINT_DB=named.json ok switchpoint db add "$DATA/tuner.json"
SWITCHPOINT_DB=named.json ok switchpoint db list --json
json '.sections | length == 1'
SWITCHPOINT_DB=named.json ok switchpoint db list --json --db database.json
json '.sections | length > 1'
SWITCHPOINT_DB='' ok switchpoint db list --json
json '.sections | length > 1'
same "$(sums)" "$before"

refuses 'typo.json does not exist' switchpoint validate --db typo.json
SWITCHPOINT_DB=typo.json refuses 'typo.json does not exist' switchpoint validate
ok switchpoint history --store typo.sqlite
warns 'typo.sqlite does not exist'
ok switchpoint report --db typo.json
warns 'typo.json does not exist'
