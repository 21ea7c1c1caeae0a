/* From a device's sections to its policy. A profile's sections are one layer, and the device's own
 * are another below it. Each has its own parameters, and its variants were timed with those. So a
 * profile adds to the device's results, and hides none that it has not measured again. */
#include "database/configuration.h"

#include "database/extents.h"
#include "database/lookup.h"

#include <string.h>

/* Whether GEMM's kernels had other parameters when the section was measured. */
static bool has_lapsed(const sp_section *section, const sp_setup *setup) {
    const sp_provenance *then = section->extras.provenance;
    for (size_t i = 0; then && then->dependence == SP_ON_OVERRIDES && i < SP_GEMM_KERNELS; i++) {
        const sp_parameters *old = sp_settings_find(&then->overrides, sp_kernels[i]->name),
                            *now = sp_settings_find(&setup->overrides, sp_kernels[i]->name);
        if (!old || !now) {
            if (old != now)
                return true;
            continue;
        }
        sp_parameters a = sp_kernel_select(sp_kernels[i], old),
                      b = sp_kernel_select(sp_kernels[i], now);
        if (!sp_parameters_equal(&a, &b))
            return true;
    }
    return false;
}

/* The latest comparison of each routine counts, and a profile's goes before the device's. The
 * device's judged its defaults alone. A profile's judged all that there was at the time. */
static sp_routine_set find_not_faster(const sp_configuration *c, const char *device_tuned) {
    sp_routine_set routines = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        const sp_extras *latest = NULL;
        for (size_t i = 0; i < SP_KERNELS; i++) {
            const sp_extras *extras = c->sources[i] ? &c->sources[i]->extras : NULL;
            if (extras && extras->speedups[routine] > 0 &&
                (!latest || (extras->in_profile == latest->in_profile
                                 ? strcmp(extras->saved, latest->saved) > 0
                                 : extras->in_profile)))
                latest = extras;
        }
        if (latest && sp_speedup_is_too_small(latest->speedups[routine]) &&
            (!(c->policy.modelled & SP_ROUTINE(routine)) ||
             (latest->in_profile && strcmp(latest->saved, device_tuned) > 0)))
            routines |= SP_ROUTINE(routine);
    }
    return routines;
}

/* The values of T that the latest surface and the record allow. */
static sp_bounds safe_range(const sp_configuration *c, const sp_surface *surface) {
    const sp_bounds any = {0, SP_THRESHOLD_MAX};
    if (!surface)
        return any;
    sp_bounds safe = sp_bounds_meet(sp_failures_bounds(&c->found.failures, &c->setup),
                                    (sp_bounds){surface->low, surface->high});
    return safe.low <= safe.high ? safe : any;
}

/* TRSM leaves CLBlast's T only if a sweep timed it, or if T is all that is known. It stays on stock
 * CLBlast where that T may meet a wrong result. */
static sp_status add_defaults(sp_configuration *c, sp_bounds range, const sp_surface *surface,
                              sp_error *error) {
    sp_variants *set = &c->policy.variants;
    uint32_t threshold = surface && !surface->swept_trsm
                             ? sp_bounds_clamp(safe_range(c, surface), surface->of_stock)
                         : range.low == range.high ? range.low
                                                   : SP_STOCK_THRESHOLD;
    bool unsafe =
        threshold == SP_STOCK_THRESHOLD && (range.low > 0 || range.high < SP_THRESHOLD_MAX);
    SP_TRY(sp_variants_add_defaults(set, &c->setup, c->policy.precision, threshold, error));
    for (size_t i = 0; i < set->count; i++)
        set->items[i].default_for &= ~(c->uncalled | (unsafe ? SP_ROUTINE(SP_TRSM) : 0));
    return SP_OK;
}

/* A section from other conditions than the one in force lends its models, and not its calls. */
static sp_status add_sections(sp_configuration *c, bool of_profile, sp_error *error) {
    const sp_section *chosen = c->sources[SP_SWITCH_INDEX];
    const sp_failures *failures = &c->found.failures;
    for (const sp_section *s = chosen; s && s->extras.in_profile == of_profile;
         s = sp_db_next_switch(&c->found, s)) {
        sp_findings findings = {
            &s->extras.variants,      s->extras.surface,
            s->extras.shapes,         sp_sections_alike(s, chosen) ? s->extras.shape_count : 0,
            has_lapsed(s, &c->setup), c->uncalled};
        SP_TRY(sp_policy_add(&c->policy, &findings, &c->setup, failures, error));
    }
    /* A single size that was imported has no T of its own. Our own measurement of the same shape,
     * added above, takes precedence. */
    for (size_t i = 0; i < c->found.count && !of_profile; i++) {
        sp_choice shape;
        if (!sp_section_single_size(&c->found.sections[i], &shape))
            continue;
        shape.threshold = 0;
        SP_TRY(sp_policy_add(&c->policy, &(sp_findings){.choices = &shape, .choice_count = 1},
                             &c->setup, failures, error));
    }
    return SP_OK;
}

sp_status sp_configuration_compile(sp_configuration *c, const sp_configuration *below,
                                   sp_bounds range, sp_error *error) {
    const sp_section *chosen = c->sources[SP_SWITCH_INDEX],
                     *of_device = below ? below->sources[SP_SWITCH_INDEX] : NULL;
    const sp_surface *surface = NULL;
    for (const sp_section *s = chosen; s; s = sp_db_next_alike(&c->found, chosen, s)) {
        c->swept |= s->extras.shape_count == 0 || s->extras.surface;
        surface = surface ? surface : s->extras.surface;
    }
    for (size_t i = 0; i < SP_KERNELS; i++)
        if (c->sources[i] && c->sources[i]->extras.only_for)
            c->uncalled |= sp_kernel_routines(sp_kernels[i]) & ~c->sources[i]->extras.only_for;
    if (surface && !c->policy.stock.threshold)
        c->policy.stock.threshold = surface->of_stock;
    SP_TRY(add_defaults(c, range, surface, error));
    SP_TRY(add_sections(c, below != NULL, error));
    if (below)
        SP_TRY(sp_policy_add_below(&c->policy, &below->policy, error));
    SP_TRY(sp_policy_compile(&c->policy, range, &c->setup, &c->found.failures, error));
    sp_bounds safe = safe_range(c, surface);
    c->policy.table.safe_low = safe.low;
    c->policy.table.safe_high = safe.high;
    c->policy.table.on_stock = find_not_faster(c, of_device ? of_device->extras.saved : "");
    return SP_OK;
}
