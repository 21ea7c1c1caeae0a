#!/usr/bin/env bash
# Under `run` and `record`, a program meets signals and processes as it does alone.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
ulimit -c 0
cc -D_GNU_SOURCE -o signals "$ROOT/test/programs/signals.c"
mkdir tmp
export TMPDIR=$work/tmp
job=
trap '[ -z "$job" ] || kill -KILL -- "-$job"; rm -rf "$work"' EXIT

has_lines() { (($(wc -l <got) >= $1)); }
is_stopped() { [[ $(ps -o stat= -p "$1") == T* ]]; }
is_running() { ! is_stopped "$1"; }
is_clean() { [ -z "$(ls tmp)" ]; }

# start COMMAND...: as a job with its own process group.
start() {
    : >got
    set -m
    "$@" >got 2>err &
    job=$!
    set +m
    eventually has_lines 1
    program=$(head -n 1 got)
}

# Sends every signal that can be caught to the group and to the process, and expects each once.
count_signals() {
    local lines=1 number target
    start "$@" ./signals
    : >expected
    for number in {1..8} {10..18} {20..31} 34 35 50 15 15 15 15; do
        for target in "-$job" "$job"; do
            kill -n "$number" -- "$target"
            echo "$number" >>expected
            eventually has_lines $((++lines))
            # Two of a kind that are on their way at once may merge, so another goes in between.
            kill -n 60 "$job"
            echo 60 >>expected
            eventually has_lines $((++lines))
        done
    done
    env kill -q 42 -s 40 "$job"
    echo 40=42 >>expected
    kill -s RTMAX "$job"
    wait -f "$job"
    job=
    same "$(tail -n +2 got | xargs)" "$(xargs <expected)"
}

for command in run record; do
    count_signals switchpoint $command --
    is_clean

    # Ctrl-Z stops the program and the job, and `fg` continues them.
    start switchpoint $command -- sh -c 'echo $$; exec sleep 100'
    for target in "-$job" "$job"; do
        kill -TSTP -- "$target"
        eventually is_stopped "$program"
        eventually is_stopped "$job"
        kill -CONT -- "$target"
        eventually is_running "$program"
    done
    kill -s XCPU "$job"
    exits 152 wait -f "$job"
    job=
    eventually is_clean

    # What the caller ignores stays ignored, and no file is open that was not.
    probe='grep -E "^Sig(Ign|Blk)" /proc/self/status; ls /proc/self/fd'
    ok env --ignore-signal=HUP,CHLD --block-signal=USR1 bash -c "$probe" && mv out alone
    ok env --ignore-signal=HUP,CHLD --block-signal=USR1 switchpoint $command -- bash -c "$probe"
    same "$(cat out)" "$(cat alone)"

    # The warning is there by the time that the command has ended.
    [ $command = run ] && staying=(run --verbose) || staying=(record)
    for ending in 'exec true' 'exit 0'; do
        ok switchpoint "${staying[@]}" -- sh -c "$ending" && warns 'no CLBlast call was seen'
        same "$(grep -vc shapes.csv err)" 1
        is_clean
    done
    exits 127 switchpoint $command -- ./absent && same "$(grep -vc shapes.csv err)" 1
    exits 126 switchpoint $command -- ./got && same "$(grep -vc shapes.csv err)" 1
    eventually is_clean
done

# The program is the process that `run` was, so SIGSTOP reaches it, and it has no unknown child.
start switchpoint run -- ./signals
same "$program" "$job"
same "$(pgrep -P "$job" || true)" ''
kill -KILL -- "-$job"
job=
eventually is_clean

# A child that `record` had from the start is not the program's.
ok bash -c 'sleep 3 & exec switchpoint record -- true' && warns 'no CLBlast call was seen'

# A signal ends the wait for a daemon.
start switchpoint record -- sh -c 'sleep 100 & echo $$'
eventually test ! -e "/proc/$program"
kill -TERM "$job"
wait -f "$job"
warns 'left process [0-9]+ running in the background, whose later calls are not recorded'
