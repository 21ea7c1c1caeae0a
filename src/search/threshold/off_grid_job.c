/* Taking T off the grid, within what the device's memory and the known failures allow. */
#include "search/job.h"
#include "search/threshold/off_grid.h"

#include <stdlib.h>

uint32_t sp_job_memory_ceiling(const sp_job *job, const sp_problem *pattern) {
    uint32_t low = 1, high = SP_THRESHOLD_MAX;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        sp_problem problem = sp_problem_square(pattern, middle);
        if (sp_device_check_memory(job->info, &problem, NULL) == SP_OK)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* TRSM is left out, because it applies T to its inner products and not to its own size. */
static void gather(const sp_job *job, sp_result *part, size_t count, sp_off_grid_search *what) {
    for (; count-- > 0; part = part->next) {
        if (part->pattern.routine == SP_TRSM)
            continue;
        uint32_t ceiling = sp_job_memory_ceiling(job, &part->pattern);
        what->ceiling = ceiling < what->ceiling ? ceiling : what->ceiling;
        part->sweep.off_grid.pattern = part->pattern;
        what->grids[what->count] = &part->sweep.sweep;
        what->others[what->count++] = &part->sweep.off_grid;
    }
}

/* The new sizes may have added failures. */
static void keep_within(sp_bounds bounds, sp_score *joint) {
    sp_off_grid *off = &joint->off_grid;
    uint32_t on_grid = joint->candidates[joint->chosen].value;
    if (!off->value)
        return;
    if (!sp_bounds_allow(bounds, on_grid) && !sp_bounds_allow(bounds, off->value)) {
        *off = (sp_off_grid){0};
        return;
    }
    *off = (sp_off_grid){sp_bounds_clamp(bounds, off->value), sp_bounds_clamp(bounds, off->low),
                         sp_bounds_clamp(bounds, off->high), off->largest};
}

sp_status sp_job_leave_grid(sp_job *job, sp_result *first, size_t count, sp_score *joint,
                            sp_error *error) {
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &job->setup.overrides);
    sp_off_grid_search what = {calloc(count, sizeof(const sp_sweep *)),
                               calloc(count, sizeof(sp_sweep *)),
                               0,
                               paths,
                               &job->search,
                               SP_THRESHOLD_MAX};
    sp_status status = what.grids && what.others ? SP_OK : sp_fail_memory(error);
    if (status == SP_OK) {
        sp_sampler before = job->sampler;
        gather(job, first, count, &what);
        status = sp_off_grid_run(&what, &job->sampler, joint, error);
        keep_within(sp_job_bounds(job), joint);
        sp_job_close(job, first, &before, status);
    }
    free(what.grids);
    free(what.others);
    return status;
}
