#include "database/devices.h"

#include "base/text.h"
#include "database/table.h"

#include <stdlib.h>
#include <string.h>

bool sp_device_key_is_generic(const sp_device_key *key) {
    return !*key->architecture && sp_is_adreno(key->vendor, key->type);
}

bool sp_device_key_covers(const sp_device_key *recorded, const sp_device_key *device) {
    sp_device_key whole = *recorded;
    if (sp_device_key_is_generic(recorded))
        whole.architecture = device->architecture;
    return sp_device_key_compare(&whole, device) == 0;
}

static bool same_table(const sp_section *a, const sp_section *b) {
    return a->head.count && a->precision == b->precision && !strcmp(a->family, b->family);
}

bool sp_db_serves(const sp_db *db, const sp_section *section, const sp_device_key *device) {
    if (!sp_device_key_covers(&section->device, device))
        return false;
    if (strcmp(section->device.architecture, device->architecture) == 0)
        return true;
    /* A generic section that is outranked by all of the generation's own sections still counts, as
     * an earlier result. */
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *own = &db->sections[i];
        if (same_table(own, section) && !sp_device_key_compare(&own->device, device) &&
            !sp_section_outranks(own, section))
            return false;
    }
    return true;
}

static sp_status relabel(sp_section *section, const char *key, const char *text, sp_error *error) {
    sp_map_put(&section->head, key, "%s", text);
    return sp_section_seal(section, error);
}

sp_status sp_db_select_device(const sp_db *db, const sp_device_key *device, int precision,
                              sp_db *copy, sp_error *error) {
    sp_db_filter wanted = {.precision = precision};
    bool relabelled = false;
    *copy = (sp_db){0};
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *s = &db->sections[i];
        if (!sp_db_matches(&wanted, s) || !sp_db_serves(db, s, device))
            continue;
        SP_TRY(sp_db_add_copy(copy, s, error));
        if (strcmp(s->device.architecture, device->architecture) == 0)
            continue;
        SP_TRY(relabel(&copy->sections[copy->count - 1], "clblast_device_architecture",
                       device->architecture, error));
        relabelled = true;
    }
    for (size_t i = 0; i < db->failures.count; i++) {
        sp_failure failure = db->failures.items[i];
        sp_device_key seen_on = sp_device_key_of(&failure.device);
        if (!sp_db_matches_failure(&wanted, &failure) || !sp_device_key_covers(&seen_on, device))
            continue;
        sp_text_copy(failure.device.architecture, SP_LABEL_SIZE, device->architecture);
        SP_TRY(sp_failures_add(&copy->failures, &failure, error));
    }
    return relabelled ? sp_db_merge(copy, error) : SP_OK;
}

static int compare_listed(const void *first, const void *second) {
    const sp_device_precision *a = first, *b = second;
    sp_device_key keys[] = {sp_device_key_of(&a->device), sp_device_key_of(&b->device)};
    int order = sp_device_key_compare(&keys[0], &keys[1]);
    return order ? order : (int)a->precision - (int)b->precision;
}

sp_device_precision *sp_db_list_devices(const sp_db *db, size_t *count) {
    size_t all = db->count + db->failures.count;
    sp_device_precision *list = calloc(all + 1, sizeof *list);
    *count = 0;
    if (!list)
        return NULL;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *s = &db->sections[i];
        sp_text_copy(list[i].device.vendor, SP_LABEL_SIZE, s->device.vendor);
        sp_text_copy(list[i].device.type, SP_LABEL_SIZE, s->device.type);
        sp_text_copy(list[i].device.architecture, SP_LABEL_SIZE, s->device.architecture);
        sp_text_copy(list[i].device.name, SP_LABEL_SIZE, s->device.name);
        list[i].precision = s->precision;
        list[i].on_record = s->extras.provenance != NULL;
        for (size_t j = 0; j < db->failures.count && !list[i].on_record; j++) {
            sp_device_key seen_on = sp_device_key_of(&db->failures.items[j].device);
            list[i].on_record = sp_device_key_covers(&seen_on, &s->device);
        }
    }
    for (size_t i = 0; i < db->failures.count; i++) {
        const sp_failure *f = &db->failures.items[i];
        list[db->count + i] = (sp_device_precision){f->device, f->problem.precision, true};
    }
    qsort(list, all, sizeof *list, compare_listed);
    for (size_t i = 0; i < all; i++) {
        if (*count == 0 || compare_listed(&list[*count - 1], &list[i]) != 0)
            list[(*count)++] = list[i];
        list[*count - 1].on_record |= list[i].on_record;
    }
    return list;
}

static const char *driver_of(const sp_section *section) {
    return section->extras.provenance ? section->extras.provenance->facts[SP_FACT_DRIVER] : "";
}

sp_status sp_db_claim_generic(sp_db *db, const sp_section *measured, sp_error *error) {
    const sp_device_key *device = &measured->device;
    const char *driver = driver_of(measured);
    if (!*driver || !*device->architecture || !sp_is_adreno(device->vendor, device->type))
        return SP_OK;
    /* A section that has just been assigned must not displace the next one, so the test is made on
     * a copy. */
    sp_db before;
    sp_status status = sp_db_select(db, &(sp_db_filter){*device, NULL, -1}, &before, error);
    for (size_t i = 0; i < db->count && status == SP_OK; i++) {
        sp_section *s = &db->sections[i];
        if (sp_device_key_is_generic(&s->device) && !strcmp(driver_of(s), driver) &&
            sp_db_serves(&before, s, device))
            status = relabel(s, "clblast_device_architecture", device->architecture, error);
    }
    sp_db_free(&before);
    for (size_t i = 0; i < db->failures.count; i++) {
        sp_failure *failure = &db->failures.items[i];
        sp_device_key seen_on = sp_device_key_of(&failure->device);
        if (sp_device_key_covers(&seen_on, device) && !strcmp(failure->driver, driver))
            sp_text_copy(failure->device.architecture, SP_LABEL_SIZE, device->architecture);
    }
    return status;
}

sp_status sp_db_unify_names(sp_db *db, sp_error *error) {
    if (db->count == 0)
        return SP_OK;
    sp_section *end = db->sections + db->count;
    sp_status status = SP_OK;
    for (sp_section *s = db->sections; s < end && status == SP_OK; s++) {
        if (strlen(s->device.name) < SP_NAME_COMPARED)
            continue;
        const sp_section *top = NULL;
        bool replaced = false;
        for (const sp_section *other = db->sections; other < end; other++) {
            if (!same_table(other, s) || sp_device_key_compare(&other->device, &s->device) != 0)
                continue;
            if (!top || sp_section_outranks(other, top))
                top = other;
            replaced |= !strcmp(other->kernel, s->kernel) && sp_section_outranks(other, s);
        }
        if (!top || strcmp(top->device.name, s->device.name) == 0)
            continue;
        if (replaced)
            sp_section_free(s);
        else if (sp_name_same_product(top->device.name, s->device.name))
            status = relabel(s, "clblast_device_name", top->device.name, error);
    }
    sp_db_compact(db);
    return status;
}
