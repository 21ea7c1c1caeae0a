/* Which sections are a device's, where they were saved under another form of its identity. The
 * forms are described in clblast/identity.h. */
#ifndef SP_DATABASE_DEVICES_H
#define SP_DATABASE_DEVICES_H

#include "clblast/identity.h"
#include "database/db.h"

/* Whether it is an Adreno without its generation. */
bool sp_device_key_is_generic(const sp_device_key *key);
/* Whether a record made under one key applies to a device. It does if the key is the device's own,
 * or its generic form. */
bool sp_device_key_covers(const sp_device_key *recorded, const sp_device_key *device);
/* Whether the section applies to the device. For an Adreno, the generation's own sections take
 * precedence over generic ones. */
bool sp_db_serves(const sp_db *db, const sp_section *section, const sp_device_key *device);
/* Copies the sections and wrong results that count for a device, and gives the generic ones its
 * architecture. A negative precision is any. The caller frees the copy, even after a failure. */
sp_status sp_db_select_device(const sp_db *db, const sp_device_key *device, int precision,
                              sp_db *copy, sp_error *error);
typedef struct sp_device_precision {
    sp_identity device;
    uint32_t precision;
    bool on_record; /* a section has a provenance, or a wrong result applies */
} sp_device_precision;
/* Each device and precision that has a section or a wrong result, once and in order. The caller
 * frees the list, which is NULL if memory runs out. */
sp_device_precision *sp_db_list_devices(const sp_db *db, size_t *count);
/* Gives a new measurement's architecture to the generic sections and wrong results that came from
 * the same driver. The database must be merged afterwards. */
sp_status sp_db_claim_generic(sp_db *db, const sp_section *measured, sp_error *error);
/* Gives each device a single name in each table. CLBlast's script would make a row for each name
 * that differs after 50 bytes, and CLBlast would find only the first of them. */
sp_status sp_db_unify_names(sp_db *db, sp_error *error);

#endif
