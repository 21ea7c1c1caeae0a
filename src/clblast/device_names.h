/* Giving an imported section the names by which today's CLBlast knows its device. */
#ifndef SP_CLBLAST_DEVICE_NAMES_H
#define SP_CLBLAST_DEVICE_NAMES_H

#include "base/map.h"

typedef enum sp_given_field {
    SP_GIVEN_TYPE,
    SP_GIVEN_VENDOR,
    SP_GIVEN_ARCHITECTURE,
    SP_GIVEN_NAME,
    SP_GIVEN_PRECISION,
    SP_GIVEN_FIELDS
} sp_given_field;

/* What the user says of files that do not say it themselves. */
typedef struct sp_given {
    const char *values[SP_GIVEN_FIELDS]; /* NULL where nothing is given */
    bool used[SP_GIVEN_FIELDS];
} sp_given;

/* The value, which then counts as used, or else `otherwise`. `given` may be NULL. */
const char *sp_given_take(sp_given *given, sp_given_field field, const char *otherwise);
/* Fills in the head's clblast_device_* members from what is given and from OpenCL's names, and maps
 * them as CLBlast does. A type, vendor or name that is nowhere stays absent. */
void sp_head_name_device(sp_map *head, sp_given *given);

#endif
