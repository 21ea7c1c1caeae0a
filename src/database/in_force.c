/* Which sections `run` takes its parameters from. */
#include "database/configuration.h"

#include <stdlib.h>
#include <string.h>

static bool is_same(const sp_section *a, const sp_section *b) {
    return b && a->own.in_profile == b->own.in_profile && !strcmp(a->family, b->family) &&
           !strcmp(a->kernel, b->kernel) && !strcmp(a->arguments, b->arguments) &&
           !strcmp(sp_section_date(a), sp_section_date(b)) &&
           sp_map_compare(&a->head, &b->head) == 0;
}

/* Marks the sections from `first` on that share its device and precision. */
static void mark_device(const sp_db *db, size_t first, bool *marks, bool *seen) {
    const sp_section *leader = &db->sections[first];
    sp_target target = sp_target_recorded(db, &leader->device, leader->precision);
    sp_configuration configuration;
    bool resolved = sp_db_resolve(db, &target, NULL, &configuration, NULL) == SP_OK;
    for (size_t i = first; i < db->count; i++) {
        const sp_section *section = &db->sections[i];
        if (section->precision != leader->precision ||
            sp_device_key_compare(&section->device, &leader->device) != 0)
            continue;
        seen[i] = true;
        for (size_t kernel = 0; resolved && kernel < SP_KERNELS; kernel++)
            marks[i] |= is_same(section, configuration.sources[kernel]);
    }
    sp_configuration_free(&configuration);
}

bool *sp_db_in_force(const sp_db *db) {
    bool *marks = calloc(2 * db->count + 1, sizeof *marks);
    for (size_t i = 0; marks && i < db->count; i++)
        if (!marks[db->count + i])
            mark_device(db, i, marks, marks + db->count);
    return marks;
}
