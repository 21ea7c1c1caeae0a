/* A switch surface as JSON, in the database and in results. */
#ifndef SP_DATABASE_FILES_SURFACE_JSON_H
#define SP_DATABASE_FILES_SURFACE_JSON_H

#include "base/formats/json.h"
#include "database/surface.h"

cJSON *sp_surface_json(const sp_surface *surface);
sp_status sp_surface_read(const cJSON *json, sp_surface *surface, sp_error *error);
/* These write and read the member of a measured call, which it has only if one was timed. */
void sp_on_alternative_json(const sp_on_alternative *timed, cJSON *shape);
sp_on_alternative sp_on_alternative_read(const cJSON *shape);

#endif
