/* Asking the database about one device. */
#ifndef SP_DATABASE_LOOKUP_H
#define SP_DATABASE_LOOKUP_H

#include "database/table.h"

typedef struct sp_found {
    sp_parameters parameters;
    sp_level level;
    uint32_t precision;        /* 32 where the one asked for has no data */
    const sp_section *section; /* in the database; NULL for a default */
} sp_found;

/* Looks the device up by CLBlast's names and in its order of defaults. Returns SP_BAD_INPUT if the
 * database has nothing for the kernel. */
sp_status sp_db_lookup(const sp_db *db, const sp_device_key *device, const char *kernel,
                       uint32_t precision, sp_found *found, sp_error *error);

/* The best parameters measured on this very device, and the section that they are from. NULL
 * unless it has every parameter that CLBlast needs to override the kernel. */
const sp_section *sp_db_measured(const sp_db *db, const sp_device_key *device,
                                 const sp_kernel *kernel, uint32_t precision,
                                 sp_parameters *parameters);

/* Whether two sections were measured under the same conditions, as far as those are known. */
bool sp_sections_alike(const sp_section *a, const sp_section *b);
/* The device's switch-point section that comes next in rank, or NULL. */
const sp_section *sp_db_next_switch(const sp_db *db, const sp_section *after);
/* Iterates over a device's earlier switch-point sections that were measured under the same
 * conditions as the given one, and whose shapes and host comparisons therefore still hold. Returns
 * the one after `after`, or NULL. */
const sp_section *sp_db_next_alike(const sp_db *db, const sp_section *chosen,
                                   const sp_section *after);

#endif
