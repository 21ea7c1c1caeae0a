/* Learning which variant is the fastest on which calls of one routine. */
#ifndef SP_SEARCH_SURFACE_LEARNER_H
#define SP_SEARCH_SURFACE_LEARNER_H

#include "database/arbitrary_shapes.h"
#include "search/job.h"
#include "search/surface/models.h"

/* The caller fills in the first part and the models' entrants, and zeroes the rest. */
typedef struct sp_lesson {
    sp_job *job;
    uint32_t routine;
    sp_shape_range range;
    bool may_go_large; /* the user has not confined the sizes */
    sp_models models;

    sp_stock stock;
    size_t failures;
    double longest_ms; /* no call is timed that is predicted to take longer */
} sp_lesson;

/* Leaves the models fitted and pruned. The caller must free the lesson, even after a failure. */
sp_status sp_lesson_run(sp_lesson *lesson, sp_error *error);
void sp_lesson_free(sp_lesson *lesson);

#endif
