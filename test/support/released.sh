# shellcheck shell=bash
# What the tests against a release share. That is RELEASE, or else 1.0.
# They start in a copy of its input files.
RELEASED=$ROOT/test/released/${RELEASE:=1.0}
cp "$RELEASED"/inputs/* .
gunzip samples.sqlite.gz

# rows FILE: a list of commands without its comments.
rows() { grep -v '^#' "$RELEASED/$1"; }

# released STATUS ARGUMENTS [MORE...]: runs a command from a list, in which quotes group words.
released() {
    local words
    mapfile -t words < <(xargs printf '%s\n' <<<"$2")
    exits "$1" switchpoint "${words[@]}" "${@:3}" </dev/null
}

# losses OLD NEW [JQ_FILTER]: prints what the document NEW lacks or has changed, once the filter has
# been applied to OLD. Objects may gain members and notes may be added, but other arrays must keep
# their length and order.
losses() {
    jq -nr --slurpfile old "$1" --slurpfile new "$2" '
        def losses($old; $new; $at):
            if ($old | type) != ($new | type) or ($old | type | IN("object", "array") | not) then
                select($old != $new) | "\($at) was \($old | tojson) and is \($new | tojson)"
            elif $at | endswith(".notes") then
                ($old - $new)[] | "\($at) lacks \(tojson)"
            elif ($old | type) == "array" and ($old | length) != ($new | length) then
                "\($at) had \($old | length) items and has \($new | length)"
            else
                ($old | keys[]) as $key | "\($at).\($key)" as $below
                | if $new | has($key) then losses($old[$key]; $new[$key]; $below) else "\($below) is gone" end
            end;
        losses($old | map('"${3:-.}"'); $new; "documents")'
}

# keeps EXPECTED FILE [JQ_FILTER]: JSON is compared as in `losses`, and other files byte by byte.
keeps() {
    local lost
    case $1 in
    *.json) lost=$(losses "$RELEASED/expected/$1" "${@:2}") || fail "$2 cannot be compared with $1" ;;
    *) lost=$(diff "$RELEASED/expected/$1" "$2" 2>&1) || true ;;
    esac
    [ -z "$lost" ] || fail "release $RELEASE's $1 is not kept:"$'\n'"$lost"
}
