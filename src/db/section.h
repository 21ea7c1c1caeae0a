/* The results of one device, kernel, precision and problem. */
#ifndef SP_DB_SECTION_H
#define SP_DB_SECTION_H

#include "model/device.h"
#include "model/parameters.h"

#include <cjson/cJSON.h>

/* The member of a section's head that holds what CLBlast's formats have no place for. */
#define SP_OWN_KEY "switchpoint"

typedef struct sp_device_key {
    const char *vendor, *type, *architecture, *name;
} sp_device_key;

typedef struct sp_section {
    cJSON *head; /* everything but the results, under CLBlast's keys, sorted */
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
void sp_section_free(sp_section *section);

/* The first row decides the names; later ones must have the same. */
sp_status sp_section_add(sp_section *section, const sp_parameters *parameters, double time,
                         sp_error *error);
/* The same for values already in the order of the names. */
sp_status sp_section_add_values(sp_section *section, const uint32_t *values, double time,
                                sp_error *error);
sp_status sp_section_name(sp_section *section, const sp_parameters *parameters, sp_error *error);
/* A row with its names, and the name by which CLBlast overrides the kernel. */
sp_parameters sp_section_row(const sp_section *section, size_t row);
/* The first row with the least time. */
size_t sp_section_best(const sp_section *section);
/* Of rows with equal values, keeps the first with the lowest time. */
sp_status sp_section_dedupe(sp_section *section, sp_error *error);
/* Keeps the rows within `percent` of the best; returns how many went. */
size_t sp_section_prune(sp_section *section, double percent);

bool sp_section_is_switch(const sp_section *section);
/* A member of the section's own part, or NULL. */
cJSON *sp_section_own(const sp_section *section, const char *key);
void sp_section_put_own(sp_section *section, const char *key, cJSON *item);
/* When switchpoint saved it; empty for what was imported from CLBlast. */
const char *sp_section_date(const sp_section *section);

sp_device_key sp_device_key_of(const sp_identity *identity);
int sp_device_key_compare(const sp_device_key *a, const sp_device_key *b);

#endif
