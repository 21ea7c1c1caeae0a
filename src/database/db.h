/* The parameter database in memory. */
#ifndef SP_DATABASE_DB_H
#define SP_DATABASE_DB_H

#include "database/section.h"

/* A zeroed struct is an empty database. */
typedef struct sp_db {
    sp_section *sections;
    size_t count;
    sp_failures failures; /* the wrong results on record */
    /* The profiles, as a list by name; see database/profile.h. The functions that select or read
     * sections ignore it. */
    struct sp_profile *profiles;
    size_t source; /* given to the sections added next */
} sp_db;

typedef struct sp_profile {
    struct sp_profile *next;
    char *name;
    char *program, *fingerprint; /* as in workload/program.h; empty if they are not known */
    char *command;               /* that tuned it, for a shell */
    sp_db db;
} sp_profile;

/* Seals the section and takes ownership of it, even after a failure. */
sp_status sp_db_add(sp_db *db, sp_section *section, sp_error *error);
sp_status sp_db_add_copy(sp_db *db, const sp_section *section, sp_error *error);
/* Moves all of `other` in, as one import. */
sp_status sp_db_absorb(sp_db *db, sp_db *other, sp_error *error);
/* Merges what was added, and sorts by family, precision, kernel, device and arguments. Everything
 * that reads the database needs this done. The rules are in database/merge.c. */
sp_status sp_db_merge(sp_db *db, sp_error *error);
/* The same for an import. The listener hears of each result that gives way to another. */
sp_status sp_db_merge_aloud(sp_db *db, const sp_listener *listener, sp_error *error);
bool sp_section_same_rows(const sp_section *a, const sp_section *b);
/* Adds copies of one tuning's sections, unless this very measurement is already the device's
 * current one. For an Adreno, earlier sections without a generation are first assigned to its
 * generation. */
sp_status sp_db_add_measured(sp_db *db, const sp_db *measured, sp_error *error);
void sp_db_remove_profile(sp_db *db, sp_profile *profile);
void sp_db_free(sp_db *db);
size_t sp_db_results(const sp_db *db);
/* The bit set of CLBlast's kernels that have a section. */
unsigned sp_db_kernels(const sp_db *db);

/* NULL, or a negative precision, matches anything. A kernel is known by name or family, and a
 * device's name by its first 50 bytes. */
typedef struct sp_db_filter {
    sp_device_key device;
    const char *kernel;
    int precision;
} sp_db_filter;

bool sp_db_matches(const sp_db_filter *filter, const sp_section *section);
bool sp_db_matches_failure(const sp_db_filter *filter, const sp_failure *failure);
/* Copies the sections that match, and the failures of their devices and precisions. The caller
 * frees the copy, even after a failure. */
sp_status sp_db_select(const sp_db *db, const sp_db_filter *filter, sp_db *copy, sp_error *error);
/* These return how many sections were removed or changed. If the filter names no kernel, removing
 * also deletes the wrong results on record. */
size_t sp_db_remove(sp_db *db, const sp_db_filter *filter);
sp_status sp_db_add_parameter(sp_db *db, const sp_db_filter *filter, const char *name,
                              uint32_t value, size_t *changed, sp_error *error);

/* Removes the gaps that freed sections have left in the array. */
void sp_db_compact(sp_db *db);

#endif
