# shellcheck shell=bash
# What every benchmark starts with: a folder of its own, and ways to time and record.
set -euo pipefail
export LC_ALL=C
piece=$(basename "$0" .sh)
# scripts/bench sets BENCH_RUNTIME for a runtime other than the system's.
work=$BUILD/bench/${BENCH_RUNTIME:+$BENCH_RUNTIME/}$piece
[ -n "${KEEP_WORK:-}" ] || rm -rf "$work"
mkdir -p "$work"
cd "$work"
export XDG_DATA_HOME=$work/data PATH=$BUILD:$PATH

figure() {
    echo "$(date -u +%F) $piece${BENCH_RUNTIME:+ on $BENCH_RUNTIME}: $*" | tee -a "$BUILD/bench/figures.txt"
    sync "$BUILD/bench/figures.txt"
}

# Prints the wall time of a command, whose output goes to last.out and last.err.
seconds() {
    local start=$EPOCHREALTIME
    "$@" >last.out 2>last.err || {
        cat last.err >&2
        return 1
    }
    calc "$EPOCHREALTIME - $start"
}

peak_mb() {
    command time -f %M -o peak.txt "$@" >last.out 2>last.err
    calc "$(tail -n 1 peak.txt) * 1024 / 1000000"
}

calc() {
    awk "BEGIN { printf \"%.3f\\n\", $1 }"
}

median() {
    sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# The points by which the regret of T exceeds the least, on the sweep in a result file. A T off the
# grid sends the grid's sizes the same way as the next candidate above it.
excess_regret() {
    jq --argjson t "$2" '.results[0].candidates | ((map(select(.value >= $t))[0] // .[-1]).regret - (map(.regret) | min)) * 10000 | round / 100' "$1"
}

# start_player NAME COMMAND...: starts a `caller -i`, to take turns with others.
declare -A player_in player_out
start_player() {
    local in out
    mkfifo "$1.in" "$1.out"
    "${@:2}" <"$1.in" >"$1.out" &
    exec {in}>"$1.in" {out}<"$1.out"
    player_in[$1]=$in player_out[$1]=$out
}

# play SHAPES TURNS NAME...: prints "NAME TURN SHAPE PATH MS" for each shape, turn and player. Each
# turn, another player goes first.
play() {
    local names=("${@:3}") turn shape i name line
    for ((turn = 1; turn <= $2; turn++)); do
        for ((shape = 0; shape < $1; shape++)); do
            for ((i = 0; i < ${#names[@]}; i++)); do
                name=${names[(i + turn) % ${#names[@]}]}
                echo >&"${player_in[$name]}"
                read -r line <&"${player_out[$name]}"
                echo "$name $turn $line"
            done
        done
    done
}

# play_anew SHAPES START NAME...: plays 21 turns, with the players that `START NAME` runs. Where a
# process has its memory changes some times by a third, so the players are started again every 3 turns.
play_anew() {
    local life name
    for ((life = 0; life < ${LIVES:-7}; life++)); do
        (
            rm -f ./*.in ./*.out
            for name in "${@:3}"; do POCL_AFFINITY=1 start_player "$name" "$2" "$name"; done
            play "$1" 3 "${@:3}" | awk -v life=$life '{ $2 += 3 * life; print }'
        )
    done
}

geometric_mean() { awk '{ logs += log($2) } END { printf "%.3f", exp(logs / NR) }'; }

# slowest FILE A B: the shape on which A takes the most time against B, and all above 1.1.
slowest() { ratios "$@" | sort -k 2,2gr | awk 'NR == 1 || $2 > 1.1 { printf " %s %.2f", $1, $2 }'; }

# ratios FILE A B: from what `play` printed, each shape's median over the turns of A's time / B's.
ratios() {
    awk -v a="$2" -v b="$3" '$1 == a { x[$3, $2] = $5 } $1 == b { y[$3, $2] = $5 }
        END { for (key in x) { split(key, part, SUBSEP); print part[1], x[key] / y[key] } }' "$1" |
        sort -k 1,1 -k 2,2g | awk 'function emit() { if (n) print shape, (v[int((n + 1) / 2)] + v[int(n / 2) + 1]) / 2 }
            $1 != shape { emit(); shape = $1; n = 0 } { v[++n] = $2 } END { emit() }'
}

# Prints 150 shapes that no tuning times, by Park and Miller's generator, which every awk computes alike.
unseen_shapes() {
    awk -v seed="${SEED:-2027}" 'BEGIN {
        while (count < 150) {
            volume = 1
            for (i = 0; i < 3; i++) {
                seed = seed * 48271 % 2147483647
                side[i] = int(exp(seed / 2147483647 * log(4096)) + 0.5)
                volume *= side[i]
            }
            if (volume > 2e4 && volume < 3e8 && !seen[shape = side[0] "x" side[1] "x" side[2]]++) {
                print shape
                count++
            }
        }
    }'
}

# seeded_calls COUNT PRECISION ROUTINE...: problems for `turns`, which no tuning times. A side is
# log-uniform up to a million and a batch up to 10,000, as far as stock CLBlast needs a second at most.
seeded_calls() {
    awk -v seed="${SEED:-2027}" -v count="$1" -v precision="$2" -v names="${*:3}" '
        function draw() { return (seed = seed * 48271 % 2147483647) / 2147483647 }
        function upto(most) { return int(exp(draw() * log(most)) + 0.5) }
        function either(a, b) { return draw() < 0.5 ? a : b }
        function tiles(size) { return int((size + 31) / 32) * 32 }
        BEGIN {
            kinds = split(names, routines)
            while (made < count) {
                r = routines[made % kinds + 1]
                m = upto(1e6); n = upto(1e6); k = upto(1e6); batch = r ~ /batched/ ? upto(1e4) : 1
                side = either("left", "right")
                if (r ~ /^(sy|he|tr)[ms]m$/) k = side == "left" ? m : n
                if (r ~ /2?k$/) n = m
                if (r ~ /^(gemv|trsv)$/) n = 1
                if (r == "trsv") k = m
                if (r ~ /^(dot|nrm2|asum)$/) m = k = 1
                if (batch * (m * k + k * n + m * n) > 2e7 || batch * tiles(m) * tiles(n) * k > 1.5e9) continue
                text = "routine=" r ",precision=" precision ",m=" m ",n=" n ",k=" k ",batch=" batch ",side=" side
                text = text ",layout=" either("row", "col") ",transa=" either("N", "T") ",transb=" either("N", "T")
                print text ",uplo=" either("upper", "lower") ",beta=" either(0, 1) (draw() < 0.2 && batch == 1 ? ",offset=7,pad=3" : "")
                made++
            }
        }'
}

# Prints the 150 shapes as such problems. Every second one is column-major.
unseen_calls() {
    unseen_shapes | awk -F x -v precision="$1" '{ print "routine=gemm,precision=" precision ",m=" $1 ",n=" $2 ",k=" $3 ",beta=0" (NR % 2 ? "" : ",layout=col") }'
}

# turns ROUNDS PLAYER...: times the calls of standard input; see bench/turns.c. A player is "stock",
# "host", or the file of a database, which may follow another release's `switchpoint` and a colon.
turns() {
    local player commands=()
    for player in "${@:2}"; do
        case $player in
        stock) commands+=("$BUILD/tools/turns device") ;;
        host) commands+=("$(peer) $BUILD/tools/turns host") ;;
        *:*) commands+=("${player%:*} run --db ${player#*:} -- $BUILD/tools/turns device") ;;
        *) commands+=("switchpoint run --db $player -- $BUILD/tools/turns device") ;;
        esac
    done
    POCL_AFFINITY=1 "$BUILD/tools/turns" "$1" "${commands[@]}" 2>>log
}

# against_stock DATABASE: the same for stock and a database. Where a process has its threads and its
# memory changes a short call's time by half. So a call that looks slower is timed again by seven new
# pairs of players, and the pair with the median ratio counts.
against_stock() {
    turns 3 stock "$1" >first.txt
    awk '$4 <= 1.15 * $3' first.txt
    for _ in 1 2 3 4 5 6 7; do awk '$4 > 1.15 * $3 { print $1 }' first.txt | turns 3 stock "$1"; done |
        awk '{ print $0, $4 / $3 }' | sort -k 1,1 -k 5,5g | awk 'NR % 7 == 4 { print $1, $2, $3, $4 }'
}

# Prints the start of a command that runs on conda-forge's OpenBLAS, with its best kernels.
peer() {
    [ -e "$BUILD/openblas/lib/libopenblas.so.0" ] ||
        micromamba create -q -y -p "$BUILD/openblas" -c conda-forge 'libopenblas=*=*pthreads*' >&2
    echo "env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_THREAD_TIMEOUT=20 LD_PRELOAD=$BUILD/openblas/lib/libopenblas.so.0"
}

# speed FILE A B [CONDITION]: the geometric mean of the time of player number A over that of B, on the
# lines of `turns` that meet an awk condition.
speed() {
    awk -v a=$((2 + $2)) -v b=$((2 + $3)) "${4:-1}"' { logs += log($a / $b); n++ } END { printf "%.2f", n ? exp(logs / n) : 0 }' "$1"
}

# worst FILE A B: the call on which player A takes the most time against B, and how many are above 1.25.
worst() {
    awk -v a=$((2 + $2)) -v b=$((2 + $3)) '$a / $b > 1.25 { n++ } $a / $b > most { most = $a / $b; call = $1 }
        END { printf "%.2f on %s, and %d above 1.25", most, call, n }' "$1"
}

# sized_calls COUNT PRECISION ROUTINE SIDE SIDE WORK WORK: seeded problems in every form, which no tuning
# times. Their sides are log-uniform between the first two numbers, and their multiplications lie between
# the last two.
sized_calls() {
    awk -v seed="${SEED:-2027}" -v count="$1" -v precision="$2" -v r="$3" -v least="$4" -v most="$5" -v low="$6" -v high="$7" '
        function draw() { return (seed = seed * 48271 % 2147483647) / 2147483647 }
        function size() { return int(least * exp(draw() * log(most / least)) + 0.5) }
        function either(a, b) { return draw() < 0.5 ? a : b }
        BEGIN {
            while (made < count) {
                m = size(); n = size(); k = size(); batch = r ~ /batched/ ? int(2 * exp(draw() * log(5000))) : 1
                side = either("left", "right")
                if (r ~ /^(sy|he|tr)[ms]m$/) k = side == "left" ? m : n
                if (r ~ /2?k$/) n = m
                if (r ~ /^(gemv|trsv)$/) n = 1
                if (r == "trsv") k = m
                if (r ~ /^(dot|nrm2|asum)$/) m = k = 1
                work = batch * m * n * k / (r ~ /^(tr[ms][mv]|..rk)$/ ? 2 : 1)
                if (work < low || work > high || batch * (m * k + k * n + m * n) > 6e7) continue
                text = "routine=" r ",precision=" precision ",m=" m ",n=" n ",k=" k ",batch=" batch ",side=" side
                text = text ",layout=" either("row", "col") ",transa=" either("N", "T") ",transb=" either("N", "T")
                print text ",uplo=" either("upper", "lower") ",beta=" either(0, 1)
                made++
            }
        }'
}
