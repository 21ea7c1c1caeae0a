/* A plan: steps that tune kernel parameters, then the switch point. See docs/plans.md. */
#ifndef SP_SEARCH_PLAN_H
#define SP_SEARCH_PLAN_H

#include "clblast/device.h"
#include "clblast/kernels.h"
#include "measure/sweep.h"
#include "workload/workload.h"

#include <limits.h>

enum { SP_PLAN_STEPS = 64, SP_PLAN_VALUES = 64, SP_PLAN_SIZES = 64, SP_PLAN_CANDIDATES = 1000000 };
enum { SP_BUDGET_MAX = 2000, SP_DEFAULT_TOP = 3 };

typedef struct sp_axis {
    char name[SP_NAME_SIZE];
    char same_as[SP_NAME_SIZE]; /* another parameter whose value it takes, or empty */
    uint32_t values[SP_PLAN_VALUES];
    size_t count;
} sp_axis;

typedef struct sp_step {
    char name[64];
    const sp_kernel *known; /* NULL for the user's own kernel */
    sp_parameters start;    /* with the kernel's name */
    char source[PATH_MAX];
    uint64_t source_hash;
    sp_axis axes[SP_PARAMETERS_MAX];
    size_t axis_count;
    char fork[SP_NAME_SIZE];
    bool join, by_gflops;
    uint32_t budget; /* a search's evaluations at normal effort; 0 tries the lists' whole product */
    double top;
    sp_workload problems;
    sp_sweep grid; /* of the switch point, unless it has problems or takes the command line's */
} sp_step;

typedef struct sp_plan {
    char name[SP_LABEL_SIZE];
    sp_step *steps;
    size_t count;
    bool named_kernels; /* the user named kernels and not a plan, and gets CLBlast's files for them
                         */
    bool tunes_trsv;    /* TRSV's block follows the steps */
} sp_plan;

/* What a plan is read for. Steps for another type of device are checked and left out. */
typedef struct sp_plan_context {
    const char *folder;      /* that file names are relative to */
    const char *device_type; /* NULL if it is not known yet */
    sp_problem pattern;
} sp_plan_context;

void sp_plan_free(sp_plan *plan);
void sp_step_free(sp_step *step);
bool sp_step_is_switch(const sp_step *step);
size_t sp_step_combinations(const sp_step *step);

#endif
