/* Reads the cache file in which Kernel Tuner keeps every configuration that it has tried. */
#ifndef SP_DATABASE_FILES_KERNEL_TUNER_CACHE_H
#define SP_DATABASE_FILES_KERNEL_TUNER_CACHE_H

#include "clblast/device_names.h"
#include "database/db.h"

bool sp_is_kernel_tuner_cache(const char *text);
/* Adds a section for each precision, and notes what it leaves out or assumes. It overwrites the
 * text. The caller frees the database, even after a failure. */
sp_status sp_kernel_tuner_cache_parse(char *text, sp_given *given, const sp_listener *listener,
                                      sp_db *db, sp_error *error);

#endif
