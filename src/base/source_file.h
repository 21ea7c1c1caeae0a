/* An OpenCL source file with its `#include "file"` lines replaced by those files. Drivers differ
 * in their include paths, and this way an edit of any of the files shows in the text. */
#ifndef SP_BASE_SOURCE_FILE_H
#define SP_BASE_SOURCE_FILE_H

#include "base/error.h"

sp_status sp_source_file_read(const char *path, char **source, sp_error *error);

#endif
