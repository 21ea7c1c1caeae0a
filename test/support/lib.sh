# shellcheck shell=bash
# What every test script starts with: an empty folder, its own user files, and assertions.
set -euo pipefail
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export ROOT DATA=$ROOT/test/data TOOLS=$BUILD/tools PATH=${COMMAND_FOLDER:-$BUILD}:$PATH LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'fail "a command failed"' ERR
cd "$work"
export XDG_DATA_HOME=$work/data
unset CLBLAST_ARGUMENTS SWITCHPOINT_DB

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]} of $0: $*" >&2
    tail -n 25 "$work/out" "$work/err" >&2 || true
    exit 1
}

# test/support/sanitized.sh replaces this.
after_command() { :; }

# exits STATUS COMMAND...: leaves the command's streams in the files out and err.
exits() {
    local expected=$1 status=0
    shift
    "$@" >"$work/out" 2>"$work/err" || status=$?
    after_command
    [ "$status" = "$expected" ] || fail "exit status $status, not $expected: $*"
}

ok() { exits 0 "$@"; }
prints() { grep -qE -- "$1" "$work/out" || fail "standard output lacks: $1"; }
warns() { grep -qE -- "$1" "$work/err" || fail "standard error lacks: $1"; }
quiet() { [ ! -s "$work/err" ] || fail "standard error is not empty"; }
# lacks FILE GREP_ARGUMENT...
lacks() { ! grep -q "${@:2}" "$1" || fail "$1 has: ${*:2}"; }
json() { [ "$(jq "$@" "$work/out")" = true ] || fail "not true: $*"; }
same() { [ "$1" = "$2" ] || fail "'$1' is not '$2'"; }

# refuses MESSAGE COMMAND...
refuses() {
    exits 2 "${@:2}"
    warns "$1"
}

# faulty FAULTS COMMAND...: see test/programs/faults.c.
faulty() { FAULT=$1 LD_PRELOAD=$TOOLS/libfaults.so "${@:2}"; }

# Makes de_DE.UTF-8 for commands that get LOCPATH and LC_ALL through in_german.
make_german() { localedef -i de_DE -f UTF-8 "$work/de_DE.UTF-8"; }
in_german() { env LOCPATH="$work" LC_ALL=de_DE.UTF-8 "$@"; }

# tuner_file JQ_FILTER: the sample tuner file, changed.
tuner_file() { jq "$@" "$DATA/tuner.json"; }

# The sample database as this machine's first device would have it.
own_database() {
    jq --argjson d "$(switchpoint devices --json | jq '.devices[0]')" '.sections[0] += {clblast_device_name: $d.name,
        clblast_device_type: $d.type, clblast_device_vendor: $d.vendor, clblast_device_architecture: $d.architecture}' "$DATA/database-v1.json"
}

# Adds the sample surface to the first section of the database on standard input.
with_surface() { jq --slurpfile surface "$DATA/surface.json" '.sections[0].switchpoint.surface = $surface[0]'; }

# our_paths PRECISION...: a made-up result for this machine's first device, under which the paths with our own
# kernels take every call that they can. Their blocks are small, so that small calls have several.
our_paths() {
    own_database | with_surface | jq --slurpfile variants "$DATA/variants.json" '.sections = [.sections[0]
        | del(.switchpoint.shapes, .switchpoint.host) + {precision: $ARGS.positional[]} | .switchpoint.variants = $variants[0]]' --args "$@"
}

# unprivileged COMMAND...: file permissions bind the command, also where the tests run as root.
unprivileged() {
    if [ "$(id -u)" = 0 ]; then setpriv --bounding-set=-dac_override,-dac_read_search "$@"; else "$@"; fi
}

# eventually COMMAND...: waits up to 20 s for it to succeed.
eventually() {
    local tries=0
    until "$@"; do
        ((++tries < 2000)) || fail "never came true: $*"
        sleep 0.01
    done
}
