/* The JSON of what is our own in the database and the store: provenance, a section's own part,
 * and the wrong results on record. */
#ifndef SP_DATABASE_FILES_EXTRAS_JSON_H
#define SP_DATABASE_FILES_EXTRAS_JSON_H

#include "base/formats/json.h"
#include "database/db.h"

/* The member of a section that holds what CLBlast's formats have no place for. */
#define SP_EXTRAS_KEY "switchpoint"
/* The member of a database that lists the wrong results. */
#define SP_PROFILES_KEY "profiles"
#define SP_WRONG_KEY "wrong_results"

/* On one line, as the store keeps it. The caller frees the text, which is NULL if memory runs
 * out. */
char *sp_provenance_print(const sp_provenance *provenance);
bool sp_provenance_parse(const char *text, sp_provenance *provenance);

/* NULL for a section that has no part of our own. */
cJSON *sp_extras_json(const sp_section *section);
/* The section must have its rows. */
sp_status sp_extras_read(const cJSON *json, sp_section *section, sp_error *error);

cJSON *sp_failures_json(const sp_failures *failures);
sp_status sp_failures_read(const cJSON *json, sp_failures *failures, sp_error *error);

#endif
