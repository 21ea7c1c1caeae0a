/* CLBlast's five precisions and their elements in host memory. */
#ifndef SP_BLAS_PRECISION_H
#define SP_BLAS_PRECISION_H

#include "runtime/names.h"

typedef struct sp_precision {
    int code;              /* CLBlast's number for it */
    const char *real_type; /* of one part, in OpenCL C */
    size_t part_size, parts;
    double epsilon;
    double smallest; /* normal number; devices may flush anything below to zero */
    double bound;    /* the largest error ratio that passes; see measure/device/reference.c */
} sp_precision;

extern const sp_precision sp_precisions[SP_PRECISIONS];
extern const char *const sp_precision_names[SP_PRECISIONS + 1];

uint16_t sp_half_from_real(double value);
double sp_half_to_real(uint16_t half);
void sp_halves_from_floats(uint16_t *halves, const float *floats, size_t count);
void sp_halves_to_floats(float *floats, const uint16_t *halves, size_t count);
/* Sets the real numbers of an array from `from` up to, but without, `to`. */
void sp_parts_fill(void *array, size_t part_size, size_t from, size_t to, double value);

/* Real number `index` of an array; a complex element is two of them. */
static inline double sp_part_get(const void *array, size_t part_size, size_t index) {
    if (part_size == sizeof(float))
        return (double)((const float *)array)[index];
    if (part_size == sizeof(double))
        return ((const double *)array)[index];
    return sp_half_to_real(((const uint16_t *)array)[index]);
}

static inline void sp_part_set(void *array, size_t part_size, size_t index, double value) {
    if (part_size == sizeof(float))
        ((float *)array)[index] = (float)value;
    else if (part_size == sizeof(double))
        ((double *)array)[index] = value;
    else
        ((uint16_t *)array)[index] = sp_half_from_real(value);
}

#endif
