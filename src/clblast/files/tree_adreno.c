#include "clblast/files/tree_adreno.h"

#include "database/devices.h"

#include <string.h>

/* Chooses the Adreno generation that gets the generic row. It is the same in every table, so that
 * two generations' parameters are never mixed. Our measurements come before imports, and a known
 * generation before an unknown one, which is "". Returns NULL if several tie. */
static const char *owner(const sp_db *db, const sp_device_key *device) {
    sp_db_filter any = {{device->vendor, device->type, NULL, device->name}, NULL, -1};
    const char *chosen = NULL;
    int best = -1;
    for (const sp_section *s = db->sections; s < db->sections + db->count; s++) {
        int rank = (*sp_section_date(s) ? 2 : 0) + (*s->device.architecture ? 1 : 0);
        if (rank < best || !sp_db_matches(&any, s))
            continue;
        bool alone = rank > best || (chosen && !strcmp(chosen, s->device.architecture));
        chosen = alone ? s->device.architecture : NULL;
        best = rank;
    }
    return chosen;
}

sp_placing sp_tree_place(const sp_db *db, const sp_table *ours, const sp_row *row, bool generations,
                         sp_device_key *key) {
    *key = row->device;
    bool generic = strcmp(key->architecture, SP_DEFAULT) == 0;
    if (!sp_is_adreno(key->vendor, key->type))
        return SP_PLACED;
    if (!row->section)
        return generations || generic ? SP_PLACED : SP_UNPLACED;
    if (generations)
        return generic ? SP_NO_GENERATION : SP_PLACED;
    key->architecture = SP_DEFAULT;
    sp_device_key chosen = row->device;
    chosen.architecture = owner(db, &row->device);
    if (!chosen.architecture)
        return SP_CONTESTED;
    return sp_table_find(ours, &chosen) == row ? SP_PLACED_SHARED : SP_UNPLACED;
}

void sp_tree_note_placing(const sp_table *ours, const sp_row *row, sp_placing placing,
                          const sp_listener *listener) {
    const char *precision = sp_precision_names[ours->precision], *name = row->device.name,
               *generation = row->section ? row->section->device.architecture : "";
    if (!*generation)
        generation = "generation unknown";
    if (placing == SP_PLACED_SHARED)
        sp_note(listener,
                "warning: %s of '%s' (%s) in precision %s goes into the generic Adreno row, the "
                "only one that CLBlast reads before 1.6; use this build on that generation alone",
                ours->family, name, generation, precision);
    else if (placing == SP_NO_GENERATION)
        sp_note(listener,
                "left out %s of '%s' (%s) in precision %s: it would overwrite the generic Adreno "
                "row; run 'switchpoint tune' on the device, or import its files with 'db add "
                "--architecture'",
                ours->family, name, generation, precision);
    else if (placing == SP_CONTESTED)
        sp_note(listener,
                "left out %s of '%s' (%s) in precision %s: CLBlast before 1.6 has one row for all "
                "Adrenos, and the database has several generations; use a newer tree, or keep one "
                "generation with 'db remove --architecture'",
                ours->family, name, generation, precision);
}
