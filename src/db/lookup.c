#include "db/lookup.h"

#include "base/array.h"
#include "base/text.h"
#include "formats/json.h"
#include "model/provenance.h"

#include <stdlib.h>
#include <string.h>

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
    *found =
        (sp_found){sp_table_parameters(&table, row), sp_row_level(&row->device), table.precision};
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

void sp_db_gemm_settings(const sp_db *db, const sp_device_key *device, uint32_t precision,
                         sp_settings *settings) {
    settings->count = 0;
    for (size_t i = 0; i < SP_GEMM_KERNELS; i++) {
        sp_parameters parameters;
        if (sp_db_measured(db, device, &sp_kernels[i], precision, &parameters))
            sp_settings_put(settings, &parameters, NULL);
    }
}

/* The latest section before `after` that was measured as the chosen one was. */
static const sp_section *next_alike(const sp_db *db, const sp_section *chosen,
                                    const sp_section *after) {
    sp_db_filter filter = {chosen->device, SP_SWITCH_KERNEL, (int)chosen->precision};
    const sp_section *next = NULL;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *s = &db->sections[i];
        char changes[2];
        if (!sp_db_matches(&filter, s) || !sp_section_outranks(after, s))
            continue;
        if (sp_provenance_changed(sp_section_own(s, "provenance"),
                                  sp_section_own(chosen, "provenance"), changes, sizeof changes))
            continue;
        if (!next || sp_section_outranks(s, next))
            next = s;
    }
    return next;
}

cJSON *sp_db_collect(const sp_db *db, const sp_section *chosen, const char *key) {
    cJSON *all = cJSON_CreateArray(), *item;
    uint64_t *seen = NULL;
    sp_index index = {.item_size = sizeof *seen, .key_size = sizeof *seen};
    for (const sp_section *s = chosen; s; s = next_alike(db, chosen, s)) {
        cJSON *items = sp_section_own(s, key);
        cJSON_ArrayForEach(item, items) {
            const char *problem = sp_json_text(item, "problem");
            uint64_t hash = sp_hash(SP_HASH_START, problem, strlen(problem));
            uint64_t *grown = sp_index_find(&index, seen, &hash) == SP_ABSENT
                                  ? sp_array_grow(seen, index.count, sizeof hash)
                                  : NULL;
            if (!grown)
                continue;
            seen = grown;
            seen[index.count] = hash;
            sp_index_add(&index, seen);
            cJSON_AddItemReferenceToArray(all, item);
        }
    }
    sp_index_free(&index);
    free(seen);
    return all;
}
