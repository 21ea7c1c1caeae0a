#!/usr/bin/env bash
# Help, mistakes on the command line, and working without an OpenCL driver.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
mkdir no-drivers
export OCL_ICD_VENDORS=$work/no-drivers

ok switchpoint --version
prints '^CLBlast [0-9]'
ok switchpoint --help
mapfile -t commands < <(awk '/^  db / { print $1, $2; next } /^  [a-z]/ && $1 != "switchpoint" { print $1 }' out)
same ${#commands[@]} 18
for name in "${commands[@]}"; do
    read -ra words <<<"$name"
    ok switchpoint "${words[@]}" --help
    same "$(grep -c "^  switchpoint $name" out)" 2
    same "$(awk 'length > 100 || /^  -[^ ]+ [A-Z.]+[a-z]{4}/' out)" ''
done
ok switchpoint tune --help && prints '^Common options:' && prints '^Tuning kernels:' && prints '^  --kernel LIST  ' && prints '^Files:'
same "$(grep -cE 'validate|for db|for run' out || true)" 0
ok switchpoint validate --help && prints 'syrk'
refuses "did you mean 'tune'" switchpoint tuen
refuses "did you mean 'db lookup'" switchpoint db lokup
refuses "unknown command 'frobnicate'; see" switchpoint frobnicate
refuses "unknown option '--zebra'; see" switchpoint tune --zebra
refuses "unknown precision 'quad'; use one of" switchpoint tune --precision quad
refuses 'random share.*--budget' switchpoint tune -fraction 10
refuses 'compiles on several threads' switchpoint tune -threads 4
ok switchpoint tune --precision half,Single,fp64,complex-single --shape 8x8x8 --dry-run --json
json '[.calls[].precision] == ["16", "32", "64", "3232"]'
refuses 'did you mean --precision' switchpoint tune --percision 32
refuses 'a command is needed' switchpoint
refuses 'needs a value' switchpoint tune --runs
refuses "unknown precision '33'" switchpoint tune -precision 33
refuses 'is empty' switchpoint tune --from 128 --to 128
refuses 'limit of 10000' switchpoint tune --from 1 --to 1000000 --step 1
refuses 'whole number' switchpoint tune --step -1
refuses 'applies to none' switchpoint tune --side left
refuses 'hemm needs' switchpoint tune --routine hemm
refuses '-k is missing' switchpoint tune -m 1 -n 2
refuses 'not MxNxK' switchpoint tune --shape 4x5
refuses 'cannot be used with' switchpoint tune --shape 4x5x6 --from 3
CLBLAST_ARGUMENTS='-other 1 -precision 7' refuses "unknown precision '7'" switchpoint tune
for name in devices tune validate; do
    exits 1 switchpoint $name
    warns 'no OpenCL platform.*install'
done
ok switchpoint history
refuses 'nothing to report' switchpoint report
[ ! -e data ] || fail "a command that measured nothing left files"

plan() { echo "{\"steps\": [{\"kernel\": \"Pad\", \"sizes\": [8]}, {\"name\": \"second\", $1}]}" >plan.json; }
plan '"kernel": "Xgemm", "sizes": [64], "paramters": {}'
refuses "step 2 \(second\): unknown key 'paramters' \(nearest: 'parameters'\)" switchpoint tune --plan plan.json
plan '"kernel": "Xgemm", "sizes": [64], "parameters": {"MGW": [1]}'
refuses "nearest: 'MWG'" switchpoint tune --plan plan.json
plan '"kernel": "Xgem", "sizes": [64]'
refuses "nearest: 'Xgemm'" switchpoint tune --plan plan.json
values=$(seq -s, 40)
plan "\"kernel\": \"Xgemm\", \"sizes\": [64], \"parameters\": {\"MWG\": [$values], \"NWG\": [$values], \"KWG\": [$values], \"KWI\": [$values]}"
refuses 'limit of a million' switchpoint tune --plan plan.json
refuses "did you mean 'quick'" switchpoint tune --plan quik

# shellcheck source=share/switchpoint.bash
. "$ROOT/share/switchpoint.bash"
COMP_WORDS=(switchpoint db export --dr) COMP_CWORD=3
_switchpoint switchpoint --dr export
same "${COMPREPLY[*]}" --dry-run

# A case that the check has no form for is not passed off as another.
for case in routine=amax,n=20,layout=col,pad=1 routine=amax,n=20,offset=2 routine=amax,precision=3232,n=20; do
    refuses 'not checked: amax with offsets, increments or complex' switchpoint validate --case $case
done
refuses 'not checked: amax with' switchpoint validate --routine amax --precision 3232
refuses 'not checked: this case of im2col has no pad' switchpoint validate --case routine=im2col,m=4,k=2,pad=1
refuses 'not checked: the outputs of the batch' switchpoint validate --case routine=gemm-strided-batched,m=4,n=4,k=4,batch=2,c_stride=4
refuses 'gbmv is not checked' switchpoint validate --routine gbmv
