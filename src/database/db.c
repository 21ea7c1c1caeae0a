#include "database/db.h"

#include "base/array.h"
#include "clblast/identity.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

sp_status sp_db_add(sp_db *db, sp_section *section, sp_error *error) {
    sp_status status = sp_section_seal(section, error);
    if (status == SP_OK && section->count == 0)
        status = sp_fail(error, SP_BAD_INPUT,
                         "the field \"results\" is empty or missing; the tuner found no "
                         "configuration that worked");
    sp_section *grown =
        status == SP_OK ? sp_array_grow(db->sections, db->count, sizeof *grown) : NULL;
    if (!grown) {
        sp_section_free(section);
        return status == SP_OK ? sp_fail_memory(error) : status;
    }
    db->sections = grown;
    section->source = db->source;
    grown[db->count++] = *section;
    *section = (sp_section){0};
    return SP_OK;
}

sp_status sp_db_add_copy(sp_db *db, const sp_section *section, sp_error *error) {
    sp_section copy;
    sp_status status = sp_section_copy(&copy, section, error);
    if (status == SP_OK)
        return sp_db_add(db, &copy, error);
    sp_section_free(&copy);
    return status;
}

void sp_db_remove_profile(sp_db *db, sp_profile *profile) {
    sp_profile **link = &db->profiles;
    while (*link != profile)
        link = &(*link)->next;
    *link = profile->next;
    sp_db_free(&profile->db);
    free(profile->name);
    free(profile->program);
    free(profile->fingerprint);
    free(profile->command);
    free(profile);
}

void sp_db_free(sp_db *db) {
    for (size_t i = 0; i < db->count; i++)
        sp_section_free(&db->sections[i]);
    free(db->sections);
    sp_failures_free(&db->failures);
    while (db->profiles)
        sp_db_remove_profile(db, db->profiles);
    *db = (sp_db){0};
}

size_t sp_db_results(const sp_db *db) {
    size_t results = 0;
    for (size_t i = 0; i < db->count; i++)
        results += db->sections[i].count;
    return results;
}

static bool same(const char *wanted, const char *text) {
    return !wanted || strcmp(wanted, text) == 0;
}

static bool matches_device(const sp_db_filter *filter, const sp_device_key *b, uint32_t precision) {
    const sp_device_key *a = &filter->device;
    return (!a->name || !sp_name_compare(a->name, b->name)) && same(a->vendor, b->vendor) &&
           same(a->type, b->type) && same(a->architecture, b->architecture) &&
           (filter->precision < 0 || (uint32_t)filter->precision == precision);
}

bool sp_db_matches_failure(const sp_db_filter *filter, const sp_failure *failure) {
    sp_device_key device = sp_device_key_of(&failure->device);
    return matches_device(filter, &device, failure->problem.precision);
}

bool sp_db_matches(const sp_db_filter *filter, const sp_section *section) {
    if (!matches_device(filter, &section->device, section->precision))
        return false;
    if (!filter->kernel)
        return true;
    const sp_kernel *known = sp_kernel_find(filter->kernel);
    return !strcasecmp(known ? known->family : filter->kernel, section->family) ||
           (!known && !strcasecmp(filter->kernel, section->kernel));
}

sp_status sp_db_select(const sp_db *db, const sp_db_filter *filter, sp_db *copy, sp_error *error) {
    *copy = (sp_db){0};
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(filter, &db->sections[i]))
            SP_TRY(sp_db_add_copy(copy, &db->sections[i], error));
    for (size_t i = 0; i < db->failures.count; i++)
        if (sp_db_matches_failure(filter, &db->failures.items[i]))
            SP_TRY(sp_failures_add(&copy->failures, &db->failures.items[i], error));
    return SP_OK;
}

void sp_db_compact(sp_db *db) {
    size_t before = db->count;
    db->count = 0;
    for (size_t i = 0; i < before; i++)
        if (db->sections[i].head.count)
            db->sections[db->count++] = db->sections[i];
}

/* Two products can share the first 50 bytes of their names. A filter with the whole name of one
 * must not select the other. */
static bool is_spared(const char *whole_name, const char *name) {
    return whole_name && !sp_name_same_product(whole_name, name);
}

size_t sp_db_remove(sp_db *db, const sp_db_filter *filter) {
    size_t before = db->count;
    const char *whole_name = NULL;
    for (size_t i = 0; i < db->count; i++)
        if (same(filter->device.name, db->sections[i].device.name))
            whole_name = filter->device.name;
    for (size_t i = 0; i < db->count; i++)
        if (sp_db_matches(filter, &db->sections[i]) &&
            !is_spared(whole_name, db->sections[i].device.name))
            sp_section_free(&db->sections[i]);
    for (size_t i = db->failures.count; !filter->kernel && i-- > 0;)
        if (sp_db_matches_failure(filter, &db->failures.items[i]) &&
            !is_spared(whole_name, db->failures.items[i].device.name))
            sp_failures_remove(&db->failures, &db->failures.items[i]);
    sp_db_compact(db);
    return before - db->count;
}

static sp_status widen(const sp_section *section, const char *name, uint32_t value,
                       sp_section *wider, sp_error *error) {
    for (size_t row = 0; row < section->count; row++) {
        sp_parameters parameters = sp_section_row(section, row);
        SP_TRY(sp_parameters_set(&parameters, name, value, error));
        SP_TRY(sp_section_add(wider, &parameters, section->times[row], error));
    }
    return SP_OK;
}

sp_status sp_db_add_parameter(sp_db *db, const sp_db_filter *filter, const char *name,
                              uint32_t value, size_t *changed, sp_error *error) {
    *changed = 0;
    for (size_t i = 0; i < db->count; i++) {
        sp_section *section = &db->sections[i], wider = {0};
        sp_parameters first = sp_section_row(section, 0);
        if (!sp_db_matches(filter, section) || sp_parameters_find(&first, name) >= 0)
            continue;
        sp_status status = widen(section, name, value, &wider, error);
        wider.head = section->head;
        wider.extras = section->extras;
        section->head = (sp_map){0};
        section->extras = (sp_extras){0};
        sp_section_free(section);
        *section = wider;
        SP_TRY(status);
        SP_TRY(sp_section_seal(section, error));
        ++*changed;
    }
    return SP_OK;
}

unsigned sp_db_kernels(const sp_db *db) {
    unsigned kernels = 0;
    for (size_t i = 0; i < db->count; i++) {
        const sp_kernel *kernel = sp_kernel_find(db->sections[i].family);
        kernels |= kernel ? 1U << sp_kernel_index(kernel) : 0;
    }
    return kernels;
}
