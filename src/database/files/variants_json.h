/* Variants, their models and a call's times on them, as the database and --json hold them. */
#ifndef SP_DATABASE_FILES_VARIANTS_JSON_H
#define SP_DATABASE_FILES_VARIANTS_JSON_H

#include "base/formats/json.h"
#include "database/surface.h"

cJSON *sp_variants_json(const sp_variants *set);
/* Adds to the set. It skips a variant whose path or values this release does not know. */
sp_status sp_variants_read(const cJSON *json, uint32_t precision, sp_variants *set,
                           sp_error *error);

/* These add the member `times` to a call's object, and read it. */
void sp_times_json(const sp_choice *choice, cJSON *call);
void sp_times_read(const cJSON *call, sp_choice *choice);

cJSON *sp_routines_json(sp_routine_set routines);
/* Skips the names that it does not know. */
sp_routine_set sp_routines_read(const cJSON *json);

#endif
