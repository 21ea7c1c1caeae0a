/* A listener for one part of a longer job, so that the whole job has one measure of progress. */
#ifndef SP_BASE_PART_H
#define SP_BASE_PART_H

#include "base/error.h"

typedef struct sp_part {
    sp_listener listener; /* for the part's work */
    const sp_listener *whole;
    double from, to; /* the part's stretch of the whole */
    double reached;  /* progress never goes back */
} sp_part;

/* The struct must not be moved afterwards. At first the part spans the whole job. */
void sp_part_open(sp_part *part, const sp_listener *whole);

#endif
