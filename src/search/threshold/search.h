/* Deciding which sample to take next. */
#ifndef SP_SEARCH_THRESHOLD_SEARCH_H
#define SP_SEARCH_THRESHOLD_SEARCH_H

#include "measure/sampler.h"
#include "search/threshold/score.h"

/* Samples the sweep. Whatever the status, the sweep keeps the samples taken so far. */
sp_status sp_search_run(sp_sweep *sweep, const sp_path paths[SP_PATHS],
                        const sp_search_options *options, sp_sampler *sampler,
                        sp_search_report *report, sp_error *error);

#endif
