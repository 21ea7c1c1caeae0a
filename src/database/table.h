/* What CLBlast compiles in: per kernel and precision, each device's best row and the defaults. */
#ifndef SP_DATABASE_TABLE_H
#define SP_DATABASE_TABLE_H

#include "database/db.h"

#define SP_DEFAULT "default"

/* The levels, in the order in which CLBlast's look-up tries them. */
typedef enum sp_level {
    SP_LEVEL_DEVICE,
    SP_LEVEL_ARCHITECTURE,
    SP_LEVEL_VENDOR,
    SP_LEVEL_GLOBAL
} sp_level;
extern const char *const sp_level_names[5];

typedef struct sp_row {
    sp_device_key device; /* "default" stands for any, and for an empty architecture */
    uint32_t values[SP_PARAMETERS_MAX];
    const sp_section *section; /* of a device's own row */
} sp_row;

/* It points into the database, which must outlive it. */
typedef struct sp_table {
    const char *family;
    uint32_t precision;
    sp_parameters names;
    sp_row *rows; /* sorted by device */
    size_t count;
} sp_table;

/* Builds the table of the family and precision of section `*next`, and moves `*next` past them. */
sp_status sp_table_build(const sp_db *db, size_t *next, const sp_listener *listener,
                         sp_table *table, sp_error *error);
void sp_table_free(sp_table *table);
sp_level sp_row_level(const sp_device_key *row);
sp_parameters sp_table_parameters(const sp_table *table, const sp_row *row);

/* The keys that CLBlast tries for a device, in its order. */
enum { SP_FALLBACKS = 5 };
void sp_fallback_keys(const sp_device_key *device, sp_device_key keys[SP_FALLBACKS]);

const sp_row *sp_table_find(const sp_table *table, const sp_device_key *device);

/* Whether section `a` takes precedence over `b`, where a device has sections for different
 * problems. The one that switchpoint saved last comes first, then one over several sizes, and then
 * the one with the largest problem. */
bool sp_section_outranks(const sp_section *a, const sp_section *b);

#endif
