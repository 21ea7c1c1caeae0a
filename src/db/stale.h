/* Whether a result still describes the device. */
#ifndef SP_DB_STALE_H
#define SP_DB_STALE_H

#include "db/db.h"

/* Says what has changed since the section was measured; returns whether anything has. */
bool sp_db_stale(const sp_db *db, const sp_section *section, const sp_device_info *info, char *text,
                 size_t size);

#endif
