#!/usr/bin/env bash
# The simulated GPU does what test/programs/gpu.c says.
# shellcheck source=test/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
unset "${!GPU_@}"
export GPU_STATE=$work/state
simulated() { rm -f state && env LD_PRELOAD="$TOOLS/libgpu.so" "$@"; }
user=$TOOLS/gpu_user

ok simulated switchpoint validate --max-size 70 --no-save --json
json '.device.type == "GPU" and (.device.name | test("Simulated")) and .failures == [] and (.results | length == 2 and all(.cases > 20))'
ok "$TOOLS/gpu_state"
json '.calls > 40 and .kills == 0'
exits 3 simulated LD_PRELOAD="$TOOLS/libfaults.so $TOOLS/libgpu.so" FAULT='wrong direct 1 70' switchpoint validate --max-size 8 --no-save

# A call takes the true time of the path that T selects. The host can only add to that.
GPU_ALLOCATION_MS=0 ok "$TOOLS/gpu_regret" --times 1024
true_ms=$(cat out)
for choice in '1024 indirect_ms' '1025 direct_ms'; do
    ok simulated GPU_NOISE=0 GPU_FULL_CLOCKS=1 "$user" 1024 "${choice% *}" 199
    json --argjson t "$true_ms" "(.calls | map(.ms) | min) / \$t.${choice#* } | . > 0.999 and . < 1.01"
    json '.last == 200 * 1024'
done
ok "$TOOLS/gpu_state"
json '.calls == 200 and .offset_s > 15'

# Only a temporary buffer of a new size is paid for.
ok simulated GPU_NOISE=0 GPU_FULL_CLOCKS=1 GPU_ALLOCATION_MS=900 "$user" 256 0 2
json '[.calls[].ms > 900] == [true, false, false]'

# Clocks rise under load, and fall in a rest.
for profile in phone laptop datacentre; do
    ok simulated GPU_PROFILE=$profile GPU_NOISE=0 GPU_USER_REST_MS=350 "$user" 1024 0 400
    json '.calls | map(.ms) | .[0] > 1.5 * min and .[-1] > 1.2 * min and (.[-20:-1] | min) < 1.05 * min'
done

# The seed alone decides the noise.
device_time() { simulated GPU_FULL_CLOCKS=1 GPU_SEED="$1" "$user" 256 0 50 >out && "$TOOLS/gpu_state" | jq .device_s; }
same "$(device_time 5)" "$(device_time 5)"
[ "$(device_time 5)" != "$(device_time 6)" ] || fail "two seeds gave the same times"

ok simulated GPU_WATCHDOG_MS=500 "$user" 2048 4096 0
json '.calls[0].status == -5 and .calls[0].ms >= 500 and .last == 0'
ok "$TOOLS/gpu_state"
json '.kills == 1 and (.longest_ms | round) == 500'
ok simulated GPU_WATCHDOG_MS=500 "$user" 512 4096 0
json '.calls[0].status == 0 and .last == 512'
exits 139 simulated GPU_WATCHDOG_MS=500 GPU_WATCHDOG_CRASH=1 "$user" 2048 4096 0

ok simulated GPU_SLEEP=1 "$user" 512 4096 4
json '.calls | all(.ms > 10)'
ok "$TOOLS/gpu_state"
json '.offset_s <= 0 and .device_s > 0.05'

for profile in phone laptop datacentre; do
    for size in 24 300 4000; do
        GPU_PROFILE=$profile GPU_CROSSOVER=$size ok "$TOOLS/gpu_regret" $size
        json ".spread | (.best / $size | . > 0.9 and . < 1.1) and .regret < 0.5"
    done
    GPU_PROFILE=$profile GPU_CROSSOVER=direct ok "$TOOLS/gpu_regret" 2642245
    json '.spread.regret == 0'
    GPU_PROFILE=$profile GPU_CROSSOVER=indirect ok "$TOOLS/gpu_regret" 0
    json '.spread.regret == 0'
done
ok "$TOOLS/gpu_regret" 1984
json '.excess > 50'
GPU_CROSSOVER=5 refuses "GPU_CROSSOVER cannot be '5'" "$TOOLS/gpu_regret" 0
