#include "model/precision.h"

#include <float.h>
#include <math.h>

const sp_precision sp_precisions[SP_PRECISIONS] = {
    {16, "half", 2, 1, 0x1p-10, 0x1p-14, 8},          {32, "float", 4, 1, 0x1p-23, 0x1p-126, 16},
    {64, "double", 8, 1, DBL_EPSILON, DBL_MIN, 16},   {3232, "float", 4, 2, 0x1p-23, 0x1p-126, 16},
    {6464, "double", 8, 2, DBL_EPSILON, DBL_MIN, 16},
};

const char *const sp_precision_names[SP_PRECISIONS + 1] = {"16", "32", "64", "3232", "6464", NULL};

int sp_precision_find(int code) {
    for (int i = 0; i < SP_PRECISIONS; i++)
        if (sp_precisions[i].code == code)
            return i;
    return -1;
}

size_t sp_precision_size(uint32_t precision) {
    return sp_precisions[precision].part_size * sp_precisions[precision].parts;
}

/* Rounds to nearest, ties to even. CLBlast's own helper truncates. */
uint16_t sp_half_from_real(double value) {
    unsigned sign = signbit(value) ? 0x8000 : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return 0x7e00;
    if (magnitude >= 65520)
        return (uint16_t)(sign | 0x7c00);
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    /* The leading 1, and a significand that rounds up, carry into the exponent field. */
    unsigned significand = (unsigned)nearbyint(ldexp(magnitude, 10 - exponent));
    return (uint16_t)(sign | (((unsigned)(exponent + 14) << 10) + significand));
}

double sp_half_to_real(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? (double)NAN : HUGE_VAL;
    return half & 0x8000 ? -magnitude : magnitude;
}
