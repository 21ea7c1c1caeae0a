/* The failures of a validation, grouped by what they share. */
#ifndef SP_VERIFY_GROUPS_H
#define SP_VERIFY_GROUPS_H

#include "search/outcome.h"
#include "workload/workload.h"

sp_symptom sp_symptom_of(const sp_sample *sample);
/* Whether a call that meets the fault can fail in that way because of it. */
bool sp_fault_explains(sp_fault fault, sp_symptom symptom);

/* Appends the groups of the failures from number `first` on. Those came from checking the calls,
 * which have one routine and precision, on every path. */
sp_status sp_validation_group(sp_validation *validation, size_t first, const sp_call *checked,
                              size_t count, sp_error *error);

#endif
