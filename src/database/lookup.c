#include "database/lookup.h"

#include "base/array.h"
#include "base/text.h"

#include <stdlib.h>

static size_t first_match(const sp_db *db, const char *kernel, uint32_t precision) {
    sp_db_filter filter = {.kernel = kernel, .precision = (int)precision};
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(&filter, &db->sections[i]))
            return i;
    return SP_ABSENT;
}

sp_status sp_db_lookup(const sp_db *db, const sp_device_key *device, const char *kernel,
                       uint32_t precision, sp_found *found, sp_error *error) {
    static const sp_device_key anyone = {SP_DEFAULT, SP_DEFAULT, SP_DEFAULT, SP_DEFAULT};
    char name[SP_LABEL_SIZE];
    sp_text_copy(name, sizeof name, device->name);
    sp_device_name_clean(name);
    const sp_device_key mapped = {sp_vendor_name(device->vendor), device->type,
                                  sp_architecture_name(device->architecture), name};
    device = &mapped;
    size_t at = first_match(db, kernel, precision);
    if (at == SP_ABSENT) {
        at = first_match(db, kernel, SP_SINGLE);
        device = &anyone;
    }
    if (at == SP_ABSENT)
        return sp_fail(error, SP_BAD_INPUT,
                       "the database has no results for kernel '%.60s' in precision %s; see "
                       "'switchpoint db list'",
                       kernel, sp_precision_names[precision]);
    sp_table table;
    SP_TRY(sp_table_build(db, &at, NULL, &table, error));
    const sp_row *row = sp_table_find(&table, device);
    *found = (sp_found){sp_table_parameters(&table, row), sp_row_level(&row->device),
                        table.precision, row->section};
    sp_table_free(&table);
    return SP_OK;
}

const sp_section *sp_db_measured(const sp_db *db, const sp_device_key *device,
                                 const sp_kernel *kernel, uint32_t precision,
                                 sp_parameters *parameters) {
    sp_db_filter filter = {*device, kernel->name, (int)precision};
    sp_db own = {0}; /* borrows the device's sections, so that no other device lends a value */
    for (size_t i = 0; i < db->count; i++) {
        sp_section *grown = sp_db_matches(&filter, &db->sections[i])
                                ? sp_array_grow(own.sections, own.count, sizeof *grown)
                                : NULL;
        if (!grown)
            continue;
        own.sections = grown;
        grown[own.count] = db->sections[i];
        grown[own.count++].source = i;
    }
    const sp_section *section = NULL;
    sp_table table;
    if (own.count && sp_table_build(&own, &(size_t){0}, NULL, &table, NULL) == SP_OK) {
        const sp_row *row = sp_table_find(&table, device);
        *parameters = sp_table_parameters(&table, row);
        if (row->section && !sp_kernel_missing(kernel, parameters))
            section = &db->sections[row->section->source];
        sp_table_free(&table);
    }
    free(own.sections);
    return section;
}

bool sp_sections_alike(const sp_section *a, const sp_section *b) {
    char changes[2];
    return !a->extras.provenance || !b->extras.provenance ||
           !sp_provenance_changed(a->extras.provenance, b->extras.provenance, changes,
                                  sizeof changes);
}

const sp_section *sp_db_next_switch(const sp_db *db, const sp_section *after) {
    sp_db_filter filter = {after->device, SP_SWITCH_KERNEL, (int)after->precision};
    const sp_section *next = NULL;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *s = &db->sections[i];
        if (sp_db_matches(&filter, s) && sp_section_outranks(after, s) &&
            (!next || sp_section_outranks(s, next)))
            next = s;
    }
    return next;
}

const sp_section *sp_db_next_alike(const sp_db *db, const sp_section *chosen,
                                   const sp_section *after) {
    do
        after = sp_db_next_switch(db, after);
    while (after && !sp_sections_alike(after, chosen));
    return after;
}
