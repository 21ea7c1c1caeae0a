/* Knowing archives and compressed files by their first bytes, to say how to get at their text. */
#ifndef SP_BASE_ARCHIVE_H
#define SP_BASE_ARCHIVE_H

#include "base/error.h"

#include <stddef.h>

/* Fails with the remedy if a file that starts with these bytes is packed. */
sp_status sp_archive_refuse(const char *bytes, size_t size, sp_error *error);
/* The same for a regular file, whose path starts the message. Any other path passes. */
sp_status sp_archive_refuse_file(const char *path, sp_error *error);

#endif
