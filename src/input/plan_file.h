/* Reading a plan from JSON. */
#ifndef SP_INPUT_PLAN_FILE_H
#define SP_INPUT_PLAN_FILE_H

#include "search/plan.h"

/* `name` is "quick", "thorough" or a file. The caller must free the plan, even after a failure. */
sp_status sp_plan_read(const char *name, sp_plan_context context, sp_plan *plan, sp_error *error);
sp_status sp_plan_parse(const char *text, const sp_plan_context *context, sp_plan *plan,
                        sp_error *error);

#endif
