#!/usr/bin/env bash
# `tune -- PROGRAM`, and the commands that use its profile afterwards.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
mkdir one two
cp "$TOOLS/model" one/main && cp "$TOOLS/model" two/main && echo another >>two/main

# Every routine is recorded, with its share of the time.
ok switchpoint record --out calls.csv -- one/main mixed 20 128
warns '% +21 +[0-9.]+ +gemv 32 512x1x128' && warns '21 .* axpy 32' && warns 'Nothing can tune the calls of gbmv'
same "$(cut -d , -f 1-5 calls.csv | xargs)" 'm,n,k,count,routine 512,1,128,21,gemv 17,1,33,21,gemv 1,512,1,21,axpy'
refuses 'add --kernel all' switchpoint tune --workload calls.csv
ok switchpoint record --out server.csv --record-for 2 -- one/main mixed 0 128 && grep -q ',axpy,' server.csv

ok switchpoint tune --budget 2 --kernel Xger,XgemvFastRot --rerun --json -- one/main mixed 20
json '.saved and .profile.name == "main" and .results[-1].verified_as_made == 3'
json '[.routines[].routine] | sort == ["axpy", "gbmv", "gemv"]'
json '([.routines[].stock_ms] | add) - .profile.clblast.stock_ms | fabs < 0.01'
json '.profile | has("measured") and has("host_ms")'
json '.results[0].kernel == "XgemvFastRot" and (.results[-1].verified | index("gemv") and (index("trsv") | not))'
jq -e '.profiles[0].sections[0].switchpoint | .only_for == ["gemv", "axpy"] and .speedups.gemv > 0' data/switchpoint/database.json >out
same "$(sqlite3 data/switchpoint/samples.sqlite "SELECT outcome FROM samples WHERE problem LIKE '%a_offset=5,b_offset=7,c_offset=9,a_pad=7,b_pad=2,c_pad=1'")" ok
same "$(echo ./*)" './calls.csv ./data ./err ./one ./out ./server.csv ./two'

# The profile is that program's alone.
ok switchpoint db list --json && json '.sections == [] and .profiles[0].command == "switchpoint tune -- one/main mixed 20"'
ok switchpoint run --verbose -- one/main mixed 1 && warns 'using the profile main' && warns 'applied XgemvFastRot'
ok switchpoint run -- env A=1 "$work/one/main" mixed 1 && quiet
ok switchpoint run -- sh -c 'one/main mixed 1' && quiet
cp one/main copied && ok switchpoint run --verbose -- ./copied mixed 1 && warns 'using the profile main'
ok switchpoint run --verbose -- sh -c 'two/main mixed 1; two/main mixed 1'
same "$(wc -l <err)" 2 && warns "no results.*To tune for this program: switchpoint tune -- sh -c 'two/main"
ok switchpoint run --verbose --profile main -- two/main mixed 1 && warns 'applied XgemvFastRot'
ok switchpoint run --profile other -- two/main mixed 1 && warns "no profile 'other'; it has main"
refuses 'only profiles; choose one with --profile: main' switchpoint db header --out empty.h && [ ! -e empty.h ]
FAULT_NAME=Renamed ok faulty '' switchpoint run -- one/main gemv 1 && warns 'and not on Renamed.*switchpoint tune -- one/main gemv 1$'
ok switchpoint db header --profile main && prints '"XgemvFastRot"'
refuses "no profile 'other'" switchpoint which 100 --profile other

jq '.profiles[0].sections[].switchpoint.provenance.driver = "0.1"' data/switchpoint/database.json >stale.json
ok switchpoint run --db stale.json -- one/main mixed 1
warns 'profile main are stale.*switchpoint tune --db stale.json -- one/main mixed 1$'
jq '.profiles[0].sections[].precision = "64"' data/switchpoint/database.json >double.json
ok switchpoint run --db double.json -- one/main mixed 1 && warns 'precision 32 is untuned'

# A recording names its program, and another program of the same name gets a profile of its own.
ok switchpoint record --out calls.csv -- two/main gemv 1
ok switchpoint tune --workload calls.csv --kernel XgemvFastRot --budget 2 && prints 'as the profile main-2'
prints '^Time in CLBlast: .* on stock CLBlast, ' && same "$(grep -v BLAS.would out | grep -c 'as fast')" 1
ok switchpoint run --verbose -- two/main gemv 1 && warns 'using the profile main-2'
ok switchpoint db add data/switchpoint/database.json --db copy.json
ok switchpoint db remove --profile main
ok switchpoint db list --json && json '[.profiles[].name] == ["main-2"]'
ok switchpoint db list --db copy.json --json && json '[.profiles[].name] == ["main", "main-2"]'

# A workload's paths are kept for its own calls, and its T for no others.
handicap='slow direct 1 999'
ok faulty "$handicap" switchpoint tune --shape 96x96x96 --db paths.json --json && json '.results[0].value <= 96'
ok switchpoint run --db paths.json -- "$TOOLS/caller" -r 1 96x96x96 130x130x130
prints '^96x96x96 (indirect|tiled) ' && prints '^130x130x130 direct '
ok faulty "$handicap" switchpoint tune --shape 96x96x96 --profile cubes && prints 'run --profile cubes'
ok switchpoint which 130 --profile cubes --json && json '.run.path == "indirect"'
ok switchpoint which 130 --json && json '.run.path == "direct"'

exits 1 switchpoint tune -- true && warns 'true made no CLBlast call'
exits 1 switchpoint tune -- ./absent && warns 'cannot run ./absent'
exits 1 switchpoint tune --profile broken -- sh -c 'one/main gemv 1; exit 5' && warns 'status 5.*--workload .*broken.calls.csv'
grep -q ',gemv,' data/switchpoint/recordings/broken.calls.csv
exits 130 switchpoint tune --out kept -- sh -c 'one/main gemv 1; kill -TERM $$' && warns 'was interrupted'
grep -q ',gemv,' kept/main.calls.csv
refuses 'put -- before a program' switchpoint tune one/main
refuses 'cannot be used with a program' switchpoint tune --precision 64 -- one/main

# The run that --rerun calls untuned is on stock CLBlast, also where the device has results. With their T = 100, this call is indirect.
own_database >data/switchpoint/database.json
ok switchpoint tune --kernel GemmRoutine --rerun -- "$TOOLS/caller" 128x128x128
same "$(grep '^128x128x128 ' out | cut -d ' ' -f 2 | head -n 2 | xargs)" 'direct direct' && prints 'Whole program, measured'
