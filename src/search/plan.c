#include "search/plan.h"

#include <stdlib.h>
#include <string.h>

bool sp_step_is_switch(const sp_step *step) {
    return step->known && strcmp(step->known->name, SP_SWITCH_KERNEL) == 0;
}

/* Stops counting above the limit. */
size_t sp_step_combinations(const sp_step *step) {
    size_t count = 1;
    for (size_t i = 0; i < step->axis_count && count <= SP_PLAN_CANDIDATES; i++)
        count *= step->axes[i].count;
    return count;
}

void sp_step_free(sp_step *step) {
    sp_workload_free(&step->problems);
    sp_sweep_free(&step->grid);
}

void sp_plan_free(sp_plan *plan) {
    for (size_t i = 0; i < plan->count; i++)
        sp_step_free(&plan->steps[i]);
    free(plan->steps);
    *plan = (sp_plan){0};
}
