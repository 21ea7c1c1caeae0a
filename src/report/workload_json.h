/* A workload as it was understood: its calls, and what was not read or cannot be tuned. */
#ifndef SP_REPORT_WORKLOAD_JSON_H
#define SP_REPORT_WORKLOAD_JSON_H

#include "base/formats/json.h"
#include "workload/workload.h"

/* Adds the member "calls". */
void sp_workload_calls_json(const sp_workload *workload, cJSON *document);
/* Adds the members "notes", "left_out" and "left_out_share". */
void sp_workload_notes_json(const sp_workload *workload, cJSON *document);
/* Gives the listener each of those notes. */
void sp_workload_explain(const sp_workload *workload, const sp_listener *out);
/* Adds those of "beta", "has_offsets" and "padded_ld" that are not 1, false and false. */
void sp_traits_json(const sp_problem *problem, cJSON *object);

#endif
