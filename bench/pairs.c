/* Prints how many in 100 seeded pairs of runs `compare` calls slower: with nothing changed, and
 * with one path 20% slower. */
#include "support/curves.h"

#include <stdio.h>

enum { FIRST_SEED = 100000, PAIRS = 4000 };

int main(void) {
    int false_alarms = 0, caught = 0;
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + PAIRS; seed++) {
        false_alarms += curve_pair_alarms(seed, 1);
        caught += curve_pair_alarms(seed, 1.2);
    }
    printf("of %d seeded pairs, %.1f%% raise a false alarm and %.1f%% catch the slowdown\n", PAIRS,
           100.0 * false_alarms / PAIRS, 100.0 * caught / PAIRS);
    return 0;
}
