#include "blas/precision.h"

#include <float.h>
#include <math.h>
#include <string.h>

const sp_precision sp_precisions[SP_PRECISIONS] = {
    {16, "half", 2, 1, 0x1p-10, 0x1p-14, 8},          {32, "float", 4, 1, 0x1p-23, 0x1p-126, 16},
    {64, "double", 8, 1, DBL_EPSILON, DBL_MIN, 16},   {3232, "float", 4, 2, 0x1p-23, 0x1p-126, 16},
    {6464, "double", 8, 2, DBL_EPSILON, DBL_MIN, 16},
};

const char *const sp_precision_names[SP_PRECISIONS + 1] = {"16", "32", "64", "3232", "6464", NULL};

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The conversions choose by masks, because a compiler does not vectorize a loop with branches. */
static uint32_t choose(bool first, uint32_t one, uint32_t other) {
    uint32_t mask = -(uint32_t)first;
    return (one & mask) | (other & ~mask);
}

/* Rounds to nearest, ties to even. CLBlast's own helper truncates. */
static inline uint16_t narrow(float value) {
    uint32_t bits = bits_of(value), sign = bits >> 16 & 0x8000;
    int32_t magnitude = (int32_t)(bits & 0x7fffffff);
    /* A significand that rounds up carries into the exponent field. */
    uint32_t normal = ((uint32_t)magnitude - (112U << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    /* The last bit of 0.5 is worth as much as that of a subnormal half. */
    uint32_t subnormal = bits_of(fabsf(value) + 0.5F) - bits_of(0.5F);
    uint32_t half = choose(magnitude < 113 << 23, subnormal, normal);
    half = choose(magnitude >= 143 << 23, 0x7c00, half) | sign;
    return (uint16_t)choose(magnitude > 255 << 23, 0x7e00, half);
}

static inline float widen(uint16_t half) {
    int32_t magnitude = half & 0x7fff;
    uint32_t bits = ((uint32_t)magnitude << 13) + (112U << 23);
    bits = choose(magnitude < 0x400, bits_of((float)magnitude * 0x1p-24F), bits);
    bits = choose(magnitude >= 0x7c00, bits | 255U << 23, bits);
    return float_of(bits | (half & 0x8000U) << 16);
}

/* The bits that a float lacks are folded into its last one, so that the value is rounded once. */
uint16_t sp_half_from_real(double value) {
    const uint64_t lost = (UINT64_C(1) << 29) - 1;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits | ((bits & lost) + lost)) & ~lost;
    memcpy(&value, &bits, sizeof value);
    return narrow((float)value);
}

double sp_half_to_real(uint16_t half) {
    return (double)widen(half);
}

void sp_halves_from_floats(uint16_t *halves, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++)
        halves[i] = narrow(floats[i]);
}

void sp_halves_to_floats(float *floats, const uint16_t *halves, size_t count) {
    for (size_t i = 0; i < count; i++)
        floats[i] = widen(halves[i]);
}

void sp_parts_fill(void *array, size_t part_size, size_t from, size_t to, double value) {
    uint16_t half = sp_half_from_real(value);
    if (part_size == sizeof(float))
        for (size_t i = from; i < to; i++)
            ((float *)array)[i] = (float)value;
    else if (part_size == sizeof(double))
        for (size_t i = from; i < to; i++)
            ((double *)array)[i] = value;
    else
        for (size_t i = from; i < to; i++)
            ((uint16_t *)array)[i] = half;
}
