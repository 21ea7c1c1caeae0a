/* A generated header and CLBlast's own tables set the parameters once, and cannot send a call
 * around a fault. So before they are made, the database is reduced to what is right for every
 * call. */
#include "base/text.h"
#include "database/configuration.h"
#include "database/devices.h"
#include "database/lookup.h"

#include <string.h>

const sp_provenance *sp_db_provenance(const sp_db *db, const sp_device_key *device,
                                      uint32_t precision) {
    sp_parameters best;
    const sp_section *section =
        sp_db_measured(db, device, sp_kernels[SP_SWITCH_INDEX], precision, &best);
    sp_device_key generic = {device->vendor, device->type, "", device->name};
    if (!section && sp_device_key_is_generic(&generic))
        section = sp_db_measured(db, &generic, sp_kernels[SP_SWITCH_INDEX], precision, &best);
    return section ? section->own.provenance : NULL;
}

sp_target sp_target_recorded(const sp_db *db, const sp_device_key *device, uint32_t precision) {
    const sp_provenance *then = sp_db_provenance(db, device, precision);
    return (sp_target){*device, precision, .library = then ? &then->library : &sp_no_settings};
}

static sp_status set_threshold(sp_section *section, uint32_t threshold, sp_error *error) {
    sp_parameters row = sp_section_row(section, sp_section_best(section));
    double score = section->times[sp_section_best(section)];
    section->count = section->own.threshold = 0;
    SP_TRY(sp_parameters_set(&row, SP_SWITCH_PARAMETER, threshold, error));
    return sp_section_add(section, &row, score, error);
}

/* Edits the device's sections to match its resolved configuration. What that withdrew is removed,
 * and a T that it moved is rewritten. */
static sp_status follow(sp_db *db, const sp_db_filter *device, const sp_configuration *c,
                        sp_error *error) {
    const sp_section *tuned = c->sources[SP_SWITCH_INDEX];
    for (size_t i = 0; i < db->count; i++) {
        sp_section *section = &db->sections[i];
        const sp_kernel *kernel = sp_kernel_find(section->family);
        sp_parameters best;
        if (!kernel || section->precision != (uint32_t)device->precision ||
            !sp_db_serves(db, section, &device->device))
            continue;
        bool had = sp_db_measured(&c->found, &device->device, kernel, section->precision, &best);
        if (had && !(sp_section_is_switch(section) ? c->tuned
                                                   : c->sources[sp_kernel_index(kernel)] != NULL))
            sp_section_free(section);
        else if (had && sp_section_is_switch(section) &&
                 sp_section_threshold(tuned) != c->policy.threshold)
            SP_TRY(set_threshold(section, c->policy.threshold, error));
    }
    return SP_OK;
}

static bool seen_before(const sp_db *db, const sp_db_filter *device, size_t end) {
    for (size_t i = 0; i < end; i++)
        if (sp_db_matches_failure(device, &db->failures.items[i]))
            return true;
    return false;
}

static sp_status follow_device(sp_db *db, const sp_identity *identity, uint32_t precision,
                               const sp_listener *listener, sp_error *error) {
    sp_db_filter device = {sp_device_key_of(identity), NULL, (int)precision};
    sp_status status;
    size_t before;
    /* When an Adreno's section is removed, a generic one may apply in its place, and must be
     * checked in turn. */
    do {
        before = db->count;
        sp_target target = sp_target_recorded(db, &device.device, precision);
        target.as_rows = true;
        sp_configuration configuration;
        status = sp_db_resolve(db, &target, listener, &configuration, error);
        if (status == SP_OK)
            status = follow(db, &device, &configuration, error);
        sp_db_compact(db);
        sp_configuration_free(&configuration);
    } while (status == SP_OK && db->count < before &&
             sp_is_adreno(identity->vendor, identity->type));
    return status;
}

/* Moves on to the next architecture in alphabetical order under which that name has sections. */
static bool next_generation(const sp_db *db, sp_identity *identity) {
    sp_db_filter any = {{identity->vendor, identity->type, NULL, identity->name}, NULL, -1};
    const char *next = NULL;
    for (size_t i = 0; i < db->count; i++) {
        const sp_section *s = &db->sections[i];
        if (sp_db_matches(&any, s) && strcmp(s->device.architecture, identity->architecture) > 0 &&
            (!next || strcmp(s->device.architecture, next) < 0))
            next = s->device.architecture;
    }
    return next && sp_text_copy(identity->architecture, SP_LABEL_SIZE, next);
}

sp_status sp_db_keep_safe(sp_db *db, const sp_listener *listener, sp_error *error) {
    sp_db_drop_faulty(db, sp_kernels[SP_XGEMM_INDEX], listener);
    for (size_t i = 0; i < db->failures.count; i++) {
        sp_identity identity = db->failures.items[i].device;
        uint32_t precision = db->failures.items[i].problem.precision;
        sp_db_filter device = {sp_device_key_of(&identity), NULL, (int)precision};
        if (seen_before(db, &device, i))
            continue;
        /* A wrong result that names no Adreno generation is held against all of them. */
        bool generic = sp_device_key_is_generic(&device.device);
        do
            SP_TRY(follow_device(db, &identity, precision, listener, error));
        while (generic && next_generation(db, &identity));
    }
    return SP_OK;
}
