/* The JSON files of CLBlast's tuners: writing one, and taking the best parameters from one. */
#ifndef SP_CLBLAST_FILES_TUNER_FILE_H
#define SP_CLBLAST_FILES_TUNER_FILE_H

#include "database/section.h"

#include <stdio.h>

/* Laid out line by line as CLBlast's own, because its reader goes by lines. */
sp_status sp_tuner_file_write(FILE *out, const sp_section *section, const char *family,
                              sp_error *error);
/* Whether we wrote that text for the device. */
bool sp_tuner_file_is_ours(const char *text, const sp_identity *device);
/* Loads the files that CLBlast's routine tuner preloads from a folder, and notes each. Ours are
 * passed over, since the database has more than they do. */
sp_status sp_tuner_files_preload(const char *folder, uint32_t precision, const sp_identity *device,
                                 sp_settings *settings, const sp_listener *listener,
                                 sp_error *error);

#endif
