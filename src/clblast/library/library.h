/* What the CLBlast in use is. `library` is any address inside it. */
#ifndef SP_CLBLAST_LIBRARY_LIBRARY_H
#define SP_CLBLAST_LIBRARY_LIBRARY_H

#include "clblast/device.h"

/* The version in the name of its file, or else SP_UNKNOWN_VERSION. */
void sp_clblast_version(const void *library, char *version, size_t size);
/* Fills in the hash and the date of the library's file. Reading that takes a few milliseconds. */
void sp_clblast_build(const void *library, sp_device_info *info);

#endif
