/* Which sections `run` takes its parameters from. */
#include "database/configuration.h"
#include "database/devices.h"

#include <stdlib.h>
#include <string.h>

static bool is_same(const sp_section *a, const sp_section *b) {
    return b && a->extras.in_profile == b->extras.in_profile && !strcmp(a->family, b->family) &&
           !strcmp(a->kernel, b->kernel) && !strcmp(a->arguments, b->arguments) &&
           !strcmp(sp_section_date(a), sp_section_date(b)) &&
           sp_map_compare(&a->head, &b->head) == 0;
}

static void mark_device(const sp_db *db, const sp_device_precision *listed, bool *marks) {
    sp_db_filter filter = {sp_device_key_of(&listed->device), NULL, (int)listed->precision};
    sp_target target = sp_target_recorded(db, &filter.device, listed->precision);
    sp_configuration configuration;
    bool resolved = sp_db_resolve(db, &target, NULL, &configuration, NULL) == SP_OK;
    for (size_t i = 0; resolved && i < db->count; i++)
        if (sp_db_matches(&filter, &db->sections[i]))
            for (size_t kernel = 0; kernel < SP_KERNELS; kernel++)
                marks[i] |= is_same(&db->sections[i], configuration.sources[kernel]);
    sp_configuration_free(&configuration);
}

bool *sp_db_in_force(const sp_db *db) {
    size_t count;
    sp_device_precision *list = sp_db_list_devices(db, &count);
    bool *marks = list ? calloc(db->count + 1, sizeof *marks) : NULL;
    for (size_t i = 0; marks && i < count; i++)
        mark_device(db, &list[i], marks);
    free(list);
    return marks;
}
