#include "database/policy.h"

#include "clblast/family/family.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Timings closer than this do not say which path is faster. */
static const double CLEAR_GAIN = 0.05;

double sp_choice_gain(const sp_choice *choice) {
    double ms = choice->ms[choice->faster], other = choice->ms[1 - choice->faster];
    if (other <= 0)
        return HUGE_VAL;
    return other - ms < CLEAR_GAIN * ms ? 0 : other - ms;
}

sp_way sp_choice_way(const sp_choice *choice, double *ms) {
    const double times[SP_WAYS] = {choice->ms[choice->faster], choice->mirrored_ms,
                                   choice->alternative.ms, choice->gemv_ms};
    sp_way best = SP_ON_PATH;
    for (sp_way way = SP_MIRRORED; way < SP_WAYS; way++)
        best = times[way] > 0 && times[best] > (1 + CLEAR_GAIN) * times[way] ? way : best;
    if (ms)
        *ms = times[best];
    return best;
}

sp_status sp_policy_add(sp_policy *policy, const sp_choice *choice, sp_error *error) {
    SP_GROW(policy->choices, policy->choice_count, error);
    policy->choices[policy->choice_count++] = *choice;
    return SP_OK;
}

void sp_policy_add_surface(sp_policy *policy, const sp_surface *surface, sp_bounds bounds) {
    if (policy->has_surface)
        return;
    switchpoint_surface *rule = &policy->surface.rule;
    policy->surface = *surface;
    bounds = sp_bounds_meet(bounds, (sp_bounds){(uint32_t)rule->low, (uint32_t)rule->high});
    rule->low = bounds.low;
    rule->high = bounds.high;
    policy->has_surface = bounds.low <= bounds.high;
}

/* A call that is as fast on both paths follows the T of its workload. */
static sp_measured measured_of(const sp_surface *surface, sp_choice *choice) {
    unsigned alternative = 0;
    for (unsigned i = 0; i < surface->alternative_count; i++)
        if (sp_alternative_hash(&surface->alternatives[i]) == choice->alternative.hash)
            alternative = i + 1;
    choice->alternative.ms *= alternative > 0;
    sp_way way = sp_choice_way(choice, NULL);
    sp_call_shape shape = sp_problem_shape(&choice->problem);
    double gain = sp_choice_gain(choice);
    return (sp_measured){shape.key,
                         sp_traits_of(&shape),
                         gain > 0 || choice->problem.routine == SP_TRSM ? choice->faster
                         : choice->threshold ? sp_path_taken(choice->threshold, &choice->problem)
                                             : -1,
                         isinf(gain) ? 1 - choice->faster : -1,
                         choice->gemv_ms == 0 ? -1 : way == SP_AS_GEMV,
                         way == SP_ON_ALTERNATIVE ? choice->alternative.mirrored
                                                  : way == SP_MIRRORED,
                         way == SP_ON_ALTERNATIVE ? alternative : 0};
}

typedef struct entry {
    sp_measured measured;
    size_t order;
    sp_choice choice;
} entry;

static int compare_calls(const sp_measured *a, const sp_measured *b) {
    int order = sp_key_compare(&a->key, &b->key);
    return order ? order : (int)a->traits - (int)b->traits;
}

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    int order = compare_calls(&a->measured, &b->measured);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static sp_status compile_measured(sp_policy *policy, sp_error *error) {
    size_t count = policy->choice_count, kept = 0;
    entry *entries = calloc(count + 1, sizeof *entries);
    sp_measured *measured = calloc(count + 1, sizeof *measured);
    policy->table.measured = measured;
    bool made = entries && measured;
    for (size_t i = 0; i < count && made; i++) {
        entries[i] = (entry){.order = i, .choice = policy->choices[i]};
        entries[i].measured = measured_of(&policy->surface, &entries[i].choice);
    }
    if (made)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count && made; i++) {
        if (kept && compare_calls(&measured[kept - 1], &entries[i].measured) == 0)
            continue;
        policy->choices[kept] = entries[i].choice;
        measured[kept++] = entries[i].measured;
    }
    policy->choice_count = policy->table.measured_count = kept;
    free(entries);
    return made ? SP_OK : sp_fail_memory(error);
}

/* GEMV is one kernel, so a wrong result on any shape rules it out for all. */
static sp_status compile_wrong(sp_dispatch_table *table, const sp_setup *setup,
                               const sp_failures *failures, bool *gemv_was_wrong, sp_error *error) {
    sp_wrong_shape *wrong = calloc(failures ? failures->count + 1 : 1, sizeof *wrong);
    if (!(table->wrong = wrong))
        return sp_fail_memory(error);
    for (size_t i = 0; failures && i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        const sp_problem *p = &failure->problem;
        if (failure->outcome != SP_WRONG || !sp_switches(p->routine) ||
            !sp_failure_applies(failure, setup, &setup->overrides))
            continue;
        if (failure->path == SP_GEMV)
            *gemv_was_wrong = true;
        else
            wrong[table->wrong_count++] = (sp_wrong_shape){p->m, p->n, p->k, failure->path};
    }
    return SP_OK;
}

/* The variant gets the overrides of its whole group, since CLBlast compiles all of them into each
 * of the group's programs. `threshold` may be NULL. */
static sp_status add_variant(sp_policy *policy, sp_variant variant, const sp_settings *overrides,
                             const uint32_t *threshold, sp_error *error) {
    char text[SP_SETTINGS_TEXT];
    sp_settings settings = *overrides;
    sp_settings_keep(&settings, sp_kernels_of_group(variant.group));
    for (uint32_t i = 0; i < settings.count; i++)
        settings.kernels[i] =
            sp_kernel_select(sp_kernel_find(settings.kernels[i].kernel), &settings.kernels[i]);
    sp_parameters switch_point = sp_parameters_threshold(threshold ? *threshold : 0);
    if (threshold)
        SP_TRY(sp_settings_put(&settings, &switch_point, error));
    sp_settings_format(&settings, text);
    variant.tiling = sp_tiling_of(sp_settings_find(&settings, SP_XGEMM), NULL);
    variant.gemv_block = sp_settings_gemv_block(&settings);
    variant.needs = sp_settings_needs(&settings, policy->precision);
    if (!(variant.parameters = strdup(text)))
        return sp_fail_memory(error);
    policy->variants[policy->table.variant_count++] = variant;
    return SP_OK;
}

/* TRSM has no cost model, and leaves CLBlast's T only if the sweep timed it. Without a variant it
 * runs as on stock CLBlast. */
static sp_status add_for_trsm(sp_policy *policy, const sp_settings *overrides, sp_error *error) {
    const switchpoint_surface *rule = &policy->surface.rule;
    uint32_t threshold = policy->table.low;
    bool fixed = threshold == policy->table.high;
    if (policy->has_surface && !policy->surface.swept_trsm) {
        fixed = true;
        threshold = sp_bounds_clamp((sp_bounds){(uint32_t)rule->low, (uint32_t)rule->high},
                                    (uint32_t)rule->untuned);
    }
    if (!fixed && (policy->table.low > 0 || policy->table.high < SP_THRESHOLD_MAX))
        return SP_OK;
    return add_variant(policy, (sp_variant){"trsm", SP_GEMM_GROUP, .path = SP_BY_THRESHOLD},
                       overrides, fixed ? &threshold : NULL, error);
}

/* One wrong result rules an alternative out for every call, and so does a broken rule. */
static bool is_ruled_out(const sp_alternative *alternative, const sp_setup *setup,
                         const sp_failures *failures) {
    const sp_parameters *own = &alternative->parameters;
    char reason[SP_REASON_SIZE];
    if (!sp_family_allows(sp_kernel_find(own->kernel), own, reason))
        return true;
    sp_settings settings;
    sp_alternative_settings(alternative, setup, &settings);
    for (size_t i = 0; failures && i < failures->count; i++)
        if (failures->items[i].outcome == SP_WRONG &&
            failures->items[i].path == sp_alternative_path(alternative) &&
            sp_failure_applies(&failures->items[i], setup, &settings))
            return true;
    return false;
}

static sp_status add_alternative(sp_policy *policy, const sp_alternative *alternative,
                                 const sp_setup *setup, sp_error *error) {
    sp_settings settings;
    sp_alternative_settings(alternative, setup, &settings);
    int path = sp_alternative_path(alternative);
    uint32_t threshold = sp_path_threshold(path);
    sp_variant variant = {alternative->model.is_stock ? "stock direct" : "alternative",
                          SP_GEMM_GROUP, path, .model = &alternative->model};
    return add_variant(policy, variant, &settings, &threshold, error);
}

static sp_status compile_variants(sp_policy *policy, const sp_setup *setup, bool with_gemv,
                                  sp_error *error) {
    static const uint32_t never = SP_THRESHOLD_MAX, always = 0;
    const sp_settings *best = &setup->overrides;
    SP_TRY(add_variant(policy, (sp_variant){"direct", SP_GEMM_GROUP, .path = SP_DIRECT}, best,
                       &never, error));
    SP_TRY(add_variant(policy, (sp_variant){"indirect", SP_GEMM_GROUP, .path = SP_INDIRECT}, best,
                       &always, error));
    sp_tiling tiling = sp_setup_tiling(setup, best);
    if (sp_settings_find(best, SP_XGEMM) && sp_tiling_any_fault(&tiling)) {
        sp_settings fallback = *best;
        sp_settings_remove(&fallback, SP_XGEMM);
        if (setup->fallback.count)
            SP_TRY(sp_settings_put(&fallback, &setup->fallback, error));
        SP_TRY(add_variant(policy, (sp_variant){"fallback", SP_GEMM_GROUP, .path = SP_INDIRECT},
                           &fallback, &always, error));
    }
    SP_TRY(add_for_trsm(policy, best, error));
    if (with_gemv)
        SP_TRY(add_variant(policy, (sp_variant){"gemv", SP_GEMV_GROUP, .path = SP_GEMV}, best, NULL,
                           error));
    for (int group = SP_GEMV_GROUP; group < SP_GROUPS; group++)
        if (sp_settings_kernels(best) & sp_kernels_of_group(group))
            SP_TRY(add_variant(policy, (sp_variant){"tuned", group, .path = SP_INDIRECT}, best,
                               NULL, error));
    return SP_OK;
}

sp_status sp_policy_compile(sp_policy *policy, sp_bounds range, const sp_setup *setup,
                            const sp_failures *failures, sp_error *error) {
    bool gemv_was_wrong = false,
         gemv_wins = policy->has_surface && policy->surface.rule.gemv_up_to > 0;
    policy->table =
        (sp_dispatch_table){.variants = policy->variants,
                            .surface = policy->has_surface ? &policy->surface.rule : NULL,
                            .low = range.low,
                            .high = range.high,
                            .driver = ""};
    sp_surface *surface = &policy->surface;
    size_t offered = policy->has_surface ? surface->alternative_count : 0;
    surface->alternative_count = 0;
    for (size_t i = 0; i < offered; i++)
        if (!is_ruled_out(&surface->alternatives[i], setup, failures))
            surface->alternatives[surface->alternative_count++] = surface->alternatives[i];
    SP_TRY(compile_measured(policy, error));
    SP_TRY(compile_wrong(&policy->table, setup, failures, &gemv_was_wrong, error));
    for (size_t i = 0; i < policy->choice_count; i++)
        gemv_wins |= policy->table.measured[i].gemv > 0;
    SP_TRY(compile_variants(policy, setup, gemv_wins && !gemv_was_wrong, error));
    for (size_t i = 0; i < surface->alternative_count; i++)
        SP_TRY(add_alternative(policy, &surface->alternatives[i], setup, error));
    return SP_OK;
}

void sp_policy_free(sp_policy *policy) {
    for (size_t i = 0; i < policy->table.variant_count; i++)
        free((void *)policy->variants[i].parameters);
    free((void *)policy->table.measured);
    free((void *)policy->table.wrong);
    free(policy->choices);
    *policy = (sp_policy){0};
}

sp_stock sp_stock_of(const sp_setup *setup, uint32_t threshold, const sp_device_info *info) {
    sp_stock stock = {.threshold = threshold, .tiling = sp_setup_tiling(setup, &sp_no_settings)};
    if (info) {
        stock.largest_buffer = info->largest_buffer;
        stock.offers = sp_offers_of(info->work_group, info->work_items, info->local_memory);
    }
    stock.tiling.vwm = 1;
    return stock;
}

static uint32_t threshold_in(const sp_variant *variant, const sp_stock *stock) {
    const char *at = variant ? strstr(variant->parameters, SP_SWITCH_PARAMETER "=") : NULL;
    return at ? (uint32_t)strtoul(strchr(at, '=') + 1, NULL, 10) : stock->threshold;
}

static sp_route route_of(const sp_policy *policy, sp_decision d, const sp_problem *problem) {
    uint32_t threshold = threshold_in(d.variant, &policy->stock);
    return (sp_route){d,
                      d.mirrored ? sp_problem_mirrored(problem) : *problem,
                      d.path == SP_BY_THRESHOLD ? sp_path_taken(threshold, problem) : d.path,
                      threshold,
                      d.measured ? &policy->choices[d.measured - policy->table.measured] : NULL,
                      d.variant && d.path == SP_INDIRECT && d.obstacle == SP_KNOWN_FAULT};
}

sp_route sp_policy_route(const sp_policy *policy, const sp_problem *problem) {
    sp_call_shape shape = sp_problem_shape(problem);
    return route_of(policy, sp_choose(&policy->table, &policy->stock, &shape, &(sp_call_limits){0}),
                    problem);
}

sp_route sp_policy_route_on(const sp_policy *policy, const sp_variant *variant,
                            const sp_problem *problem) {
    return route_of(policy, (sp_decision){.variant = variant, .path = variant->path}, problem);
}

sp_path sp_route_path(const sp_route *route, sp_settings *settings) {
    const sp_decision *d = &route->decision;
    sp_settings_parse(settings, d->variant ? d->variant->parameters : "", NULL);
    sp_settings_remove(settings, SP_SWITCH_KERNEL);
    return d->path == SP_BY_THRESHOLD ? sp_path_clblast(route->threshold, settings)
                                      : sp_path_of(d->path, settings);
}
