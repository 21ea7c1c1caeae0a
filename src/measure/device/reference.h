/* What CBLAS gives for a problem, and how far from it a right result may lie. */
#ifndef SP_MEASURE_DEVICE_REFERENCE_H
#define SP_MEASURE_DEVICE_REFERENCE_H

#include "blas/operands.h"

typedef struct sp_reference_terms {
    bool full; /* CBLAS computes the whole problem, and not only the pattern that it repeats */
    bool half_truncates; /* as in sp_device_info */
} sp_reference_terms;

typedef struct sp_reference {
    sp_reference_terms terms;
    sp_matrix shape; /* of the next two arrays: that of C, or of the pattern's C */
    void *expected;
    float *gauge;
    float *factors; /* the pattern's, for each position in a line of C */
    double epsilon; /* the precision's, grown where roundings add up */
} sp_reference;

sp_status sp_reference_create(sp_reference *reference, const sp_operands *operands,
                              sp_reference_terms terms, sp_error *error);
void sp_reference_free(sp_reference *reference);

/* The expected values of a half-precision problem are in single precision. */
static inline size_t sp_reference_part_size(const sp_precision *precision) {
    return precision->part_size < sizeof(float) ? sizeof(float) : precision->part_size;
}

#endif
