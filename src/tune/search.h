/* Deciding which sample to take next. */
#ifndef SP_TUNE_SEARCH_H
#define SP_TUNE_SEARCH_H

#include "tune/score.h"

typedef enum sp_effort { SP_QUICK, SP_NORMAL, SP_EXHAUSTIVE } sp_effort;
extern const char *const sp_effort_names[4];

enum { SP_DEFAULT_RUNS = 10, SP_RUNS_MAX = 1000 };

typedef struct sp_search_options {
    sp_effort effort;
    sp_objective objective;
    uint32_t runs; /* the most samples of a size and path; 0 lets the search decide */
} sp_search_options;

typedef struct sp_search_report {
    const char *stopped; /* the rule that ended the search */
    double drift;        /* how far the reference size's time moved, as a share */
    bool disturbed;      /* drift or spread made the search take more samples */
    bool settled;        /* false if it ran out of samples with a rival still plausible */
} sp_search_report;

/* Samples the sweep. Whatever the status, the sweep keeps the samples taken so far. */
sp_status sp_search_run(sp_sweep *sweep, const sp_path paths[SP_PATHS],
                        const sp_search_options *options, sp_sampler *sampler,
                        sp_search_report *report, sp_error *error);

#endif
