/* The results file, version 1.0, of Kernel Tuner's store_results and TuneResults. */
#ifndef SP_DATABASE_FILES_KERNEL_TUNER_H
#define SP_DATABASE_FILES_KERNEL_TUNER_H

#include "database/db.h"

#include <stdio.h>

/* The file holds one kernel in one precision: the rows within `percent` of each section's best. */
sp_status sp_kernel_tuner_write(FILE *out, const sp_db *db, const sp_db_filter *filter,
                                double percent, sp_error *error);

#endif
