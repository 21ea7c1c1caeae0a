#include "database/configuration.h"

#include "base/text.h"
#include "database/devices.h"
#include "database/extents.h"
#include "database/lookup.h"

#include <stdlib.h>
#include <string.h>

typedef struct resolver {
    const sp_target *target;
    const sp_listener *listener;
    sp_configuration *c;
    const char *precision;
    const sp_configuration *below;
} resolver;

bool sp_db_knows(const sp_db *db, const sp_device_key *device, uint32_t precision) {
    bool known = false;
    for (size_t i = 0; i < db->count && !known; i++)
        known = db->sections[i].precision == precision &&
                sp_device_key_covers(&db->sections[i].device, device);
    for (size_t i = 0; i < db->failures.count && !known; i++) {
        const sp_failure *failure = &db->failures.items[i];
        sp_device_key seen_on = sp_device_key_of(&failure->device);
        known = failure->problem.precision == precision && sp_device_key_covers(&seen_on, device);
    }
    return known;
}

sp_target sp_target_on(const sp_device_info *info, uint32_t precision,
                       const sp_settings *stock_settings) {
    const sp_parameters *threshold = sp_settings_find(stock_settings, SP_SWITCH_KERNEL);
    return (sp_target){.device = sp_device_key_of(&info->identity),
                       .precision = precision,
                       .info = info,
                       .clblast = info->clblast,
                       .stock_settings = stock_settings,
                       .stock_threshold = info->threshold[precision] || !threshold
                                              ? info->threshold[precision]
                                              : threshold->values[0]};
}

/* A wrong result counts on every driver but the one on which it has been right since. */
static sp_status find_own(const sp_db *db, const resolver *r, sp_error *error) {
    const sp_target *s = r->target;
    sp_db *found = &r->c->found;
    SP_TRY(sp_db_select_device(db, &s->device, (int)s->precision, found, error));
    for (size_t i = 0; i < found->count; i++)
        if ((s->without_profile && found->sections[i].extras.in_profile) ||
            (s->ignored_plan &&
             strcmp(sp_map_text(&found->sections[i].head, "arg_plan"), s->ignored_plan) == 0))
            sp_section_free(&found->sections[i]);
    sp_db_compact(found);
    sp_db_drop_broken(found, s->info, r->listener);
    for (size_t i = found->failures.count; i-- > 0;)
        if (s->trusting ||
            (s->info && sp_failure_is_mended_on(&found->failures.items[i], s->info->driver)))
            sp_failures_remove(&found->failures, &found->failures.items[i]);
    return SP_OK;
}

static sp_status take_kernels(resolver *r, sp_error *error) {
    const sp_target *s = r->target;
    for (unsigned i = 0; i < SP_KERNELS; i++) {
        sp_parameters parameters;
        const sp_parameters *preferred =
            s->preferred ? sp_settings_find(s->preferred, sp_kernels[i]->name) : NULL;
        r->c->sources[i] = preferred ? NULL
                                     : sp_db_measured(&r->c->found, &s->device, sp_kernels[i],
                                                      s->precision, &parameters);
        /* A kernel whose parameters are tuned apart is whole only now. */
        char reason[SP_REASON_SIZE];
        if (r->c->sources[i] && !sp_parameters_usable(&parameters, s->info, s->precision, reason)) {
            sp_note_unusable(r->listener, r->c->sources[i], reason);
            r->c->sources[i] = NULL;
        }
        if (i != SP_SWITCH_INDEX && (preferred || r->c->sources[i]))
            SP_TRY(sp_settings_put(&r->c->setup.overrides, preferred ? preferred : &parameters,
                                   error));
    }
    return SP_OK;
}

/* The calls that a known fault of the best Xgemm parameters affects get the best that have none. */
static sp_status find_fallback(resolver *r, sp_error *error) {
    const sp_kernel *kernel = sp_kernels[SP_XGEMM_INDEX];
    const sp_parameters *best = sp_settings_find(&r->c->setup.overrides, kernel->name);
    if (!best || sp_parameters_fault_free(best))
        return SP_OK;
    sp_db safe;
    sp_parameters found;
    sp_status status = sp_db_select(
        &r->c->found, &(sp_db_filter){.kernel = kernel->name, .precision = -1}, &safe, error);
    sp_db_drop_faulty(&safe, kernel, NULL);
    if (status == SP_OK &&
        sp_db_measured(&safe, &r->target->device, kernel, r->target->precision, &found))
        r->c->setup.fallback = found;
    sp_db_free(&safe);
    return status;
}

static void withdraw(resolver *r, const sp_failure *failure) {
    char label[SP_PROBLEM_TEXT], names[256];
    sp_problem_label(&failure->problem, true, label);
    sp_kernels_format(failure->overridden, names, sizeof names);
    sp_note(
        r->listener,
        "the parameters of %s in precision %s give way to CLBlast's own, since %s was wrong with "
        "them on %.10s",
        names, r->precision, label, failure->seen);
    sp_settings_keep(&r->c->setup.overrides, ~failure->overridden);
    for (unsigned i = 0; i < SP_KERNELS; i++)
        if (failure->overridden >> i & 1)
            r->c->sources[i] = NULL;
    if (failure->overridden >> SP_XGEMM_INDEX & 1)
        r->c->setup.fallback.count = 0;
}

/* If a call was wrong with our parameters and is not known to be wrong with the library's, ours are
 * to blame. They are likely to be wrong at other sizes too, so they are withdrawn. Moving T would
 * not be enough. */
static void withdraw_blamed(resolver *r) {
    const sp_failures *failures = &r->c->found.failures;
    sp_setup *setup = &r->c->setup;
    for (size_t i = 0; i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        if (failure->outcome == SP_WRONG &&
            (failure->overridden & sp_settings_kernels(&setup->overrides)) &&
            sp_failure_applies(failure, setup, &setup->overrides) &&
            sp_failures_blame_kernels(failures, failure, setup))
            withdraw(r, failure);
    }
}

/* Returns the range into which CLBlast's own T is moved. A T that was tuned for one workload does
 * not suit other programs, so it counts only as a row. The workload's calls get their paths from
 * the table. */
static sp_bounds choose_threshold(resolver *r) {
    const sp_target *s = r->target;
    sp_configuration *c = r->c;
    const sp_section *section = c->sources[SP_SWITCH_INDEX];
    bool fixed = section && (!section->extras.for_own_calls || s->as_rows);
    uint32_t threshold = fixed ? sp_section_threshold(section) : s->stock_threshold;
    const sp_bounds any = {0, SP_THRESHOLD_MAX},
                    bounds = sp_failures_bounds(&c->found.failures, &c->setup);
    bool bounded = (section || c->setup.overrides.count) && bounds.low <= bounds.high;
    c->tuned = section != NULL;
    if (bounded && (fixed || threshold) && !sp_bounds_allow(bounds, threshold)) {
        sp_note(r->listener,
                "T in precision %s is %u in place of %u, which sends a call down a path that was "
                "seen wrong; 'switchpoint tune' finds the best T that does not",
                r->precision, sp_bounds_clamp(bounds, threshold), threshold);
        threshold = sp_bounds_clamp(bounds, threshold);
        c->tuned = true;
    }
    sp_tiling tiling = sp_setup_tiling(&c->setup, &c->setup.overrides);
    if (s->as_rows && c->tuned && threshold < s->stock_threshold && sp_tiling_any_fault(&tiling)) {
        sp_note(r->listener,
                "T in precision %s stays at CLBlast's %u for '%s', since %u would send more calls "
                "to a fault of CLBlast's own Xgemm parameters: %s. 'switchpoint tune --kernel "
                "Xgemm' finds others",
                r->precision, s->stock_threshold, s->device.name, threshold,
                sp_fault_texts[sp_tiling_any_fault(&tiling)]);
        threshold = s->stock_threshold;
    }
    c->policy.threshold = threshold;
    if (!s->as_rows || !c->tuned || sp_bounds_allow(bounds, threshold))
        return fixed ? (sp_bounds){threshold, threshold} : bounded ? bounds : any;
    sp_note(
        r->listener,
        "T = %u in precision %s is left out, since no one T avoids every wrong result on record",
        threshold, r->precision);
    c->tuned = false;
    c->policy.threshold = s->stock_threshold;
    return any;
}

/* The driver on which every section in force was verified, or an empty text. */
static const char *find_driver(const sp_configuration *c) {
    const char *driver = NULL;
    for (size_t i = 0; i < SP_KERNELS; i++) {
        if (!c->sources[i])
            continue;
        const sp_provenance *then = c->sources[i]->extras.provenance;
        const char *own = then ? then->facts[SP_FACT_DRIVER] : "";
        driver = !driver || strcmp(driver, own) == 0 ? own : "";
    }
    return driver ? driver : "";
}

static sp_status make_policy(resolver *r, sp_error *error) {
    sp_configuration *c = r->c;
    sp_bounds range = choose_threshold(r);
    c->policy.stock = sp_stock_of(&c->setup, r->target->stock_threshold, r->target->info);
    c->policy.precision = r->target->precision;
    sp_status status = sp_configuration_compile(c, r->below, range, error);
    c->policy.table.driver = find_driver(c);
    return status;
}

static sp_status resolve_over(const sp_db *db, const sp_target *target,
                              const sp_configuration *below, const sp_listener *listener,
                              sp_configuration *configuration, sp_error *error) {
    resolver r = {target, listener, configuration, sp_precision_names[target->precision], below};
    memset(configuration, 0, sizeof *configuration);
    sp_setup *setup = &configuration->setup;
    setup->stock_settings = *target->stock_settings;
    sp_text_copy(setup->clblast, sizeof setup->clblast, target->clblast ? target->clblast : "");
    SP_TRY(find_own(db, &r, error));
    SP_TRY(take_kernels(&r, error));
    SP_TRY(find_fallback(&r, error));
    withdraw_blamed(&r);
    return make_policy(&r, error);
}

sp_status sp_db_resolve(const sp_db *db, const sp_target *target, const sp_listener *listener,
                        sp_configuration *configuration, sp_error *error) {
    bool has_profile = false;
    for (size_t i = 0; i < db->count; i++)
        has_profile |= db->sections[i].extras.in_profile;
    if (!has_profile)
        return resolve_over(db, target, NULL, listener, configuration, error);
    memset(configuration, 0, sizeof *configuration);
    sp_configuration *below = calloc(1, sizeof *below);
    if (!below)
        return sp_fail_memory(error);
    sp_target device = *target;
    device.without_profile = true;
    sp_status status = resolve_over(db, &device, NULL, NULL, below, error);
    if (status == SP_OK)
        status = resolve_over(db, target, below, listener, configuration, error);
    sp_configuration_free(below);
    free(below);
    return status;
}

void sp_configuration_free(sp_configuration *configuration) {
    sp_policy_free(&configuration->policy);
    sp_db_free(&configuration->found);
}

sp_status sp_db_resolve_live(const sp_db *db, const sp_device_info *info, uint32_t precision,
                             const sp_listener *listener, sp_configuration *configuration,
                             sp_error *error) {
    sp_target target = sp_target_on(info, precision, &sp_no_settings);
    return sp_db_resolve(db, &target, listener, configuration, error);
}

bool sp_configuration_stale(const sp_configuration *c, unsigned kernels, const sp_device_info *info,
                            char *text, size_t size) {
    sp_provenance now;
    sp_provenance_fill(&now, info, &c->setup, SP_ON_OVERRIDES);
    for (size_t i = 0; i < SP_KERNELS; i++)
        if (kernels >> i & 1 && c->sources[i] && sp_section_stale(c->sources[i], &now, text, size))
            return true;
    return false;
}
