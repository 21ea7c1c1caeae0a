/* A look-up and CLBlast's own tables set the parameters once, and cannot send a call around a
 * fault. So before they are made, the database loses the rows that are known to meet one. */
#include "database/configuration.h"
#include "database/devices.h"
#include "database/lookup.h"

#include <stdlib.h>

sp_target sp_target_recorded(const sp_db *db, const sp_device_key *device, uint32_t precision) {
    sp_parameters best;
    const sp_section *section =
        sp_db_measured(db, device, sp_kernels[SP_SWITCH_INDEX], precision, &best);
    sp_device_key generic = {device->vendor, device->type, "", device->name};
    if (!section && sp_device_key_is_generic(&generic))
        section = sp_db_measured(db, &generic, sp_kernels[SP_SWITCH_INDEX], precision, &best);
    const sp_provenance *then = section ? section->extras.provenance : NULL;
    const sp_settings *stock_settings = then ? &then->stock_settings : &sp_no_settings;
    const sp_parameters *threshold = sp_settings_find(stock_settings, SP_SWITCH_KERNEL);
    return (sp_target){*device, precision, .clblast = then ? then->facts[SP_FACT_CLBLAST] : "",
                       .stock_settings = stock_settings,
                       .stock_threshold = threshold ? threshold->values[0] : 0};
}

static sp_status set_threshold(sp_section *section, uint32_t threshold, sp_error *error) {
    sp_parameters row = sp_section_row(section, sp_section_best(section));
    double score = section->times[sp_section_best(section)];
    section->count = section->extras.threshold = 0;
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

sp_status sp_db_keep_safe(sp_db *db, const sp_listener *listener, sp_error *error) {
    sp_db_drop_broken(db, NULL, listener);
    sp_db_drop_faulty(db, sp_kernels[SP_XGEMM_INDEX], listener);
    size_t count;
    sp_device_precision *list = sp_db_list_devices(db, &count);
    sp_status status = list ? SP_OK : sp_fail_memory(error);
    /* Resolving changes nothing in plain imports, of which there may be thousands. */
    for (size_t i = 0; i < count && status == SP_OK; i++)
        if (list[i].on_record)
            status = follow_device(db, &list[i].device, list[i].precision, listener, error);
    free(list);
    return status;
}

bool sp_section_exposes_strides(const sp_section *section) {
    const sp_provenance *then = section->extras.provenance;
    const sp_parameters *own =
        then ? sp_settings_find(&then->stock_settings, SP_SWITCH_KERNEL) : NULL;
    return sp_section_is_switch(section)
               ? !own || sp_section_threshold(section) < own->values[0]
               : sp_kernel_find(section->family) == sp_kernels[SP_XGEMM_INDEX];
}

bool sp_db_exposes_strides(const sp_db *db) {
    bool exposes = false;
    for (size_t i = 0; i < db->count; i++)
        exposes |= sp_section_exposes_strides(&db->sections[i]);
    return exposes;
}
