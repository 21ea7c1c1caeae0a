/* A profile holds what was tuned for one program. Its sections go before the device's, for that
 * program alone. Wrong results belong to the device, and so hold for every profile. */
#ifndef SP_DATABASE_PROFILE_H
#define SP_DATABASE_PROFILE_H

#include "database/db.h"
#include "workload/program.h"

/* Borrowed texts, of which only the last may be NULL. */
typedef struct sp_profile_label {
    const char *name, *program, *command, *fingerprint;
} sp_profile_label;

sp_status sp_profile_check_name(const char *name, sp_error *error);
/* Finds a profile by its name or, if that is NULL, by its program. Returns NULL if there is
 * none. */
sp_profile *sp_db_find_profile(const sp_db *db, const char *name, const char *program);
/* The profile for a program that is to run: its own, or else that of a program with the same files
 * in another place. */
sp_profile *sp_db_profile_for(const sp_db *db, const sp_program *program);
/* Appends their names. */
void sp_db_list_profiles(const sp_db *db, char *names, size_t size);
/* Finds it by name, with a message that lists the profiles. */
sp_status sp_db_need_profile(const sp_db *db, const char *name, sp_profile **profile,
                             sp_error *error);
/* The name of the program's profile. A new one gets `wanted`, with a number after it if another
 * program has that name. */
void sp_db_name_profile(const sp_db *db, const char *program, const char *wanted,
                        char name[SP_LABEL_SIZE]);
/* Finds or adds the profile, and gives it the label's texts that are not empty. */
sp_status sp_db_obtain_profile(sp_db *db, const sp_profile_label *label, sp_profile **profile,
                               sp_error *error);

/* Adds the profile's sections for one device, or with NULL for all, to `db`, and merges it. */
sp_status sp_db_enter_profile(sp_db *db, const sp_profile *profile, const sp_device_key *device,
                              sp_error *error);
/* The same for all devices and one of the database's own profiles, which must exist. */
sp_status sp_db_enter_named(sp_db *db, const char *name, sp_error *error);
/* Drops the sections that an earlier run of the plan saved in a profile, for one device and
 * precision. The new run may tune other kernels. If one of GEMM's kernels is dropped, so are the
 * profile's T, surface and paths, which were timed with it. */
void sp_db_drop_plan(sp_db *db, const sp_db_filter *device, const char *plan);

#endif
