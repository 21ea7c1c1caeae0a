/* Results as the JSON of docs/formats.md. */
#ifndef SP_REPORT_RESULT_JSON_H
#define SP_REPORT_RESULT_JSON_H

#include "base/formats/json.h"
#include "search/outcome.h"
#include "verify/validation.h"

/* Appends to the document's arrays "results" and "joint". The second may be absent. */
void sp_tuning_json(const sp_tuning *tuning, cJSON *document);
/* Adds to the rows of report/routines.h. */
void sp_tuning_routines(const sp_tuning *tuning, cJSON *rows);
/* A whole document on one line, as the store keeps it. The caller frees it. It is NULL if memory
 * runs out. */
char *sp_tuning_print(const sp_tuning *tuning, const sp_device_info *info);
/* Fills in an object. */
void sp_device_json(const sp_device_info *info, cJSON *object);
/* Adds the member "parameters". */
void sp_parameters_json(const sp_parameters *parameters, cJSON *object);

/* In report/validation_json.c. `options` is put at the end of each command that repeats a case. */
void sp_validation_json(const sp_validation *validation, const sp_device_info *info,
                        const char *options, cJSON *document);

#endif
