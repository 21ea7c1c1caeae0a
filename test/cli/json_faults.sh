#!/usr/bin/env bash
# A slip made by hand in a JSON file is reported with its line and its cause.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

# slip SED_SCRIPT LINE CAUSE, with each kind of line end.
slip() {
    sed "$1" "$DATA/tuner.json" >lf.json
    sed 's/$/\r/' lf.json >crlf.json
    tr '\n' '\r' <lf.json >cr.json
    for file in lf crlf cr; do refuses "$file.json: line $2[,:].*$3" switchpoint db add $file.json; done
}
slip '16s/]/],/' 16 "at '}'.*comma too many"
slip '15s/$/,/' 15 "at ']'.*comma too many"
slip '14s/32}/32, }/' 14 'comma too many'
slip '3s/,$//' 3 'comma is missing'
slip '13s/,$//' 13 'comma is missing'
slip '13s/2.000,/2.000/' 13 'comma is missing'
slip '3s/,$/,,/' 3 'comma too many'
slip '3s|$| // single|' 3 'no comments'
slip '1s|^|# notes\n|' 1 'no comments'
slip "3s/\"/'/g" 3 'not single'
slip '3s/"32"/“32”/' 3 typographic
slip '3s/"precision"/precision/' 3 "at 'precision.*double quotes"
slip '11s/"Rocket"/Rocket/' 11 "at 'Rocket.*double quotes"
slip '11s/Rocket"/Rocket/' 12 'double quotes'
slip '3s/precision"/precision/' 3 'closing double quote'
slip '11s/Rocket/C:\\Rocket/' 11 backslash
slip '3s/:/ =/' 3 colon
slip '3s/"32"//' 3 'value is missing'
slip '3s/"32"/True/' 3 "at 'True.*true, false or null"
slip '14s/1\.000/-nan/' 14 "at '-nan.*plain number"
slip '14s/1\.000/.5/' 14 "at '.5.*plain number"
slip '14s/1\.000/1 ms/' 14 "at 'ms.*plain number"
slip '3s/ /\xC2\xA0/' 3 invisible
slip '5s/^/<<<<<<< HEAD\n/' 5 'merge conflict'
slip '13s/}}/}/' 14 'bracket too many or too few'
slip 16d 16 'bracket too many or too few'
slip 17d 16 'cut off'
slip '17s/}/}}/' 17 'bracket too many'
slip '17s/}/} {}/' 17 "at '\{}'.*comma is missing"
slip '1s/^/<!DOCTYPE html>/' 1 'web page'
slip d 1 empty

sed 's/0\.125/0,125/' "$DATA/database-v1.json" >comma.json
refuses 'decimal point' switchpoint db list --db comma.json
sed '15s/$/,/' "$DATA/database-v1.json" >comma.json
refuses 'line 15.*comma too many' switchpoint db list --db comma.json

# A plan may be a bare list.
printf '[\n{"kernel": "Xgemm"},\n' >plan.json
refuses 'line 2.*cut off' switchpoint tune --plan plan.json --dry-run
