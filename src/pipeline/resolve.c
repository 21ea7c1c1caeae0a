/* The first stage: gathers CLBlast's own parameters, the folder's and the database's, from which
 * database/configuration.c works out what is in force. */
#include "clblast/files/tuner_file.h"
#include "measure/inner.h"
#include "pipeline/stages.h"

#include <stdlib.h>

sp_target sp_stages_applying(const sp_stages *s) {
    return sp_target_on(s->info, s->precision, &s->stock_settings);
}

sp_target sp_stages_measuring(const sp_stages *s) {
    sp_target target = sp_stages_applying(s);
    target.preferred = &s->preferred;
    return target;
}

sp_status sp_stages_open(sp_pipeline *p, uint32_t precision, const sp_listener *listener,
                         sp_stages **stages, sp_error *error) {
    sp_stages *s = *stages = calloc(1, sizeof *s);
    if (!s)
        return sp_fail_memory(error);
    s->pipeline = p;
    s->info = p->backend->info;
    s->precision = precision;
    sp_clock_date(s->opened);
    s->guard = sp_guard_for(s->info, &s->known.failures);
    SP_TRY(p->backend->read(p->backend, precision, &s->stock_settings, error));
    if (p->folder)
        SP_TRY(sp_tuner_files_preload(p->folder, precision, &s->info->identity, &s->preferred,
                                      listener, error));
    sp_target applying = sp_stages_applying(s);
    SP_TRY(sp_db_resolve(&p->db, &applying, NULL, &s->saved, error));
    p->backend->inner[precision] = sp_inner_of(&s->saved.policy.variants);
    return sp_db_select(&s->saved.found, &(sp_db_filter){.precision = -1}, &s->known, error);
}

void sp_stages_close(sp_stages *s) {
    if (!s)
        return;
    sp_db_free(&s->known);
    sp_failures_free(&s->withdrawn);
    sp_configuration_free(&s->saved);
    free(s);
}

sp_status sp_stages_resolve(const sp_stages *s, const sp_target *target,
                            const sp_listener *listener, sp_configuration *configuration,
                            sp_error *error) {
    SP_TRY(sp_db_resolve(&s->known, target, listener, configuration, error));
    for (size_t i = 0; i < SP_GEMM_KERNELS; i++)
        if (configuration->sources[i])
            sp_note(listener, "loaded the %s parameters for precision %s from the database",
                    sp_kernels[i]->name, sp_precision_names[s->precision]);
    return SP_OK;
}

sp_status sp_pipeline_standing(sp_pipeline *p, uint32_t precision, sp_standing *standing,
                               sp_error *error) {
    sp_stages *s;
    char changes[2];
    *standing = (sp_standing){0};
    sp_status status = sp_stages_open(p, precision, NULL, &s, error);
    const sp_configuration *c = status == SP_OK ? &s->saved : NULL;
    if (c)
        standing->kernels =
            sp_settings_kernels(&c->setup.overrides) | sp_settings_kernels(&s->preferred);
    if (c && !sp_configuration_stale(c, 1U << SP_SWITCH_INDEX, s->info, changes, sizeof changes))
        standing->modelled = c->policy.modelled & c->policy.table.against_stock;
    for (size_t i = 0; c && i < c->found.count; i++)
        standing->incomplete |=
            c->found.sections[i].extras.surface && c->found.sections[i].extras.incomplete;
    sp_stages_close(s);
    return status;
}
