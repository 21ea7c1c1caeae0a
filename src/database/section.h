/* The results of one device, kernel, precision and problem. */
#ifndef SP_DATABASE_SECTION_H
#define SP_DATABASE_SECTION_H

#include "base/map.h"
#include "clblast/provenance.h"
#include "database/policy.h"

/* Times are written with three decimals, so 0.000 means less than this. */
#define SP_LEAST_MS 0.0005

typedef struct sp_device_key {
    const char *vendor, *type, *architecture, *name;
} sp_device_key;

/* The square sizes from which the device beats the host in one kind of call: without transfers,
 * and with them. 0 is never. */
typedef struct sp_host_limit {
    sp_problem problem;
    uint32_t device_from[2];
} sp_host_limit;

/* The data that CLBlast's formats have no place for. It is empty in a section that was imported
 * from CLBlast. */
typedef struct sp_extras {
    char measured[SP_DATE_SIZE], saved[SP_DATE_SIZE];
    bool incomplete;
    bool for_own_calls; /* its T is not for the calls that it has not measured */
    bool in_profile;    /* it is one program's, and goes before all that is the device's */
    uint32_t threshold; /* a T that lies off the grid of the rows; 0 if the best row has it */
    /* How many times as fast as stock CLBlast each routine was, with the whole result that this
     * section is part of; 0 if it was not compared. */
    double speedups[SP_ROUTINES];
    sp_routine_set only_for; /* the routines of the program that it was verified for; 0 for all */
    sp_provenance *provenance;
    sp_surface *surface; /* NULL if none was learnt */
    sp_variants variants;
    sp_choice *shapes;
    size_t shape_count;
    sp_host_limit *hosts;
    size_t host_count;
} sp_extras;

typedef struct sp_section {
    sp_map head; /* everything but the results, under CLBlast's keys; empty in a freed section */
    sp_extras extras;
    /* Derived from the head by sp_section_seal. */
    sp_device_key device;
    const char *family, *kernel;
    uint32_t precision;
    char *arguments; /* "m=1024 n=1024", from the arg_* members */

    char *names; /* of the parameters, sorted, between commas */
    size_t width, count;
    uint32_t *values; /* `count` rows of `width` */
    double *times;
    size_t source; /* which import brought it */
} sp_section;

/* Starts a section for a measurement on this device. Arguments are added to the head before
 * sealing. */
sp_section sp_section_start(const sp_device_info *info, uint32_t precision, const char *family,
                            const char *kernel);
/* Checks the head and derives the members from it. */
sp_status sp_section_seal(sp_section *section, sp_error *error);
/* The caller frees the copy, even after a failure. */
sp_status sp_section_copy(sp_section *copy, const sp_section *section, sp_error *error);
void sp_section_free(sp_section *section);

/* The first row decides the names; later ones must have the same. */
sp_status sp_section_add(sp_section *section, const sp_parameters *parameters, double time,
                         sp_error *error);
/* Adds a row for a kernel with one parameter, with the time rounded as in CLBlast's files. */
sp_status sp_section_add_single(sp_section *section, const char *name, uint32_t value, double time,
                                sp_error *error);
/* Adds a row whose values are already in the order of the names. */
sp_status sp_section_add_values(sp_section *section, const uint32_t *values, double time,
                                sp_error *error);
sp_status sp_section_name(sp_section *section, const sp_parameters *parameters, sp_error *error);
/* A row with its names, and the name by which CLBlast overrides the kernel. */
sp_parameters sp_section_row(const sp_section *section, size_t row);
/* The first row with the least time. */
size_t sp_section_best(const sp_section *section);
/* The parameters that the section stands for: its best row, or a T off its grid. */
sp_parameters sp_section_choice(const sp_section *section);
/* Of rows with equal values, keeps the first with the lowest time. */
sp_status sp_section_dedupe(sp_section *section, sp_error *error);
/* Keeps the rows within `percent` of the best, and the best row without a known fault. Returns how
 * many were removed. A single size keeps both of its paths, since their difference is its
 * result. */
size_t sp_section_prune(sp_section *section, double percent);
typedef bool sp_row_test(const sp_section *section, size_t row, void *context);
void sp_section_keep_rows(sp_section *section, sp_row_test *test, void *context);
/* Removes the rows with a known fault. */
void sp_section_drop_faulty(sp_section *section);

bool sp_section_is_switch(const sp_section *section);
/* The T of a switch-point section. */
uint32_t sp_section_threshold(const sp_section *section);
sp_status sp_section_add_shape(sp_section *section, const sp_choice *shape, sp_error *error);
sp_status sp_section_add_host(sp_section *section, const sp_host_limit *host, sp_error *error);
/* Whether a routine is left to stock CLBlast after a comparison with that result. */
bool sp_speedup_is_too_small(double speedup);
/* When switchpoint saved it; empty for what was imported from CLBlast. */
const char *sp_section_date(const sp_section *section);
/* Says what differs between the section's measurement and `now`; returns whether anything does. */
bool sp_section_stale(const sp_section *section, const sp_provenance *now, char *text, size_t size);

sp_device_key sp_device_key_of(const sp_identity *identity);
int sp_device_key_compare(const sp_device_key *a, const sp_device_key *b);

#endif
