/* What a tuning gained where it has no table by routine, as with T alone or a plan's steps. */
#ifndef SP_REPORT_GAINS_H
#define SP_REPORT_GAINS_H

#include <cjson/cJSON.h>

/* From a document of `tune --json`, appends objects with "label", "speedup" and "over", which says
 * in words what was compared. */
void sp_gains_json(const cJSON *document, cJSON *gains);

#endif
