/* The JSON files of CLBlast's tuners: writing one, and taking the best parameters from one. */
#ifndef SP_CLBLAST_FILES_TUNER_FILE_H
#define SP_CLBLAST_FILES_TUNER_FILE_H

#include "database/section.h"

#include <stdio.h>

/* Laid out line by line as CLBlast's own, because its reader goes by lines. */
sp_status sp_tuner_file_write(FILE *out, const sp_section *section, const char *family,
                              sp_error *error);
/* Whether it is a kernel's file that we wrote. The database has more than such a file does. */
bool sp_tuner_file_is_ours(const char *path);
/* Loads the files that CLBlast's routine tuner preloads from a folder, other than ours, and notes
 * each. */
sp_status sp_tuner_files_preload(const char *folder, uint32_t precision, const sp_identity *device,
                                 sp_settings *settings, const sp_listener *listener,
                                 sp_error *error);

#endif
