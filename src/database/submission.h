/* What CLBlast's database takes. Its script needs all results of one vendor, type, precision and
 * kernel to have the same arguments. */
#ifndef SP_DATABASE_SUBMISSION_H
#define SP_DATABASE_SUBMISSION_H

#include "database/db.h"

/* Adds the arg_* members that CLBlast's tuner gives the family, spelt as in its files. */
void sp_submission_arguments(sp_section *section, const char *arguments, uint32_t precision);
/* Whether the section is for a kernel of CLBlast's, and was measured at CLBlast's own arguments. */
bool sp_section_is_standard(const sp_section *section);
/* Leaves one section of a plan's for each device and kernel, and only where the script takes it. */
sp_status sp_db_keep_submittable(sp_db *db, const sp_listener *listener, sp_error *error);

/* The member of a switch point's head that lists the kernel parameters that it was measured with.
 */
#define SP_MEASURED_WITH "measured_with"
/* Warns of each switch point from import number `from` on whose kernels the database lacks. Call it
 * before merging. */
void sp_db_warn_of_lone_thresholds(const sp_db *db, size_t from, const sp_listener *listener);

#endif
