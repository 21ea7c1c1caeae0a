/* Reading one step of a plan. */
#ifndef SP_INPUT_PLAN_STEP_H
#define SP_INPUT_PLAN_STEP_H

#include "base/formats/json.h"
#include "search/plan.h"

/* `*wanted` is whether the step is for the context's type of device. */
sp_status sp_step_read(const cJSON *json, const sp_plan_context *context, sp_step *step,
                       bool *wanted, sp_error *error);
/* Refuses a key that is unknown, naming the nearest, or that is there twice. */
sp_status sp_plan_check_keys(const cJSON *object, const char *what, const char *const *keys,
                             sp_error *error);
sp_status sp_plan_read_top(const cJSON *object, double *top, sp_error *error);

#endif
