/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef SP_BASE_RANDOM_H
#define SP_BASE_RANDOM_H

#include <stdint.h>

/* Passes over as many numbers without computing them. */
static inline void sp_random_skip(uint64_t *state, uint64_t count) {
    *state += count * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t sp_random_next(uint64_t *state) {
    sp_random_skip(state, 1);
    uint64_t bits = *state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint32_t sp_random_below(uint64_t *state, uint32_t limit) {
    return (uint32_t)(sp_random_next(state) % limit);
}

static inline double sp_random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * (double)(int64_t)(sp_random_next(state) >> 11) * 0x1p-53;
}

#endif
