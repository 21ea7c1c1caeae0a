#include "database/policy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The bit set of the variants that may take calls. */
static uint64_t usable_of(const sp_variants *set, const sp_setup *setup,
                          const sp_failures *failures, bool stale) {
    uint64_t usable = 0;
    for (size_t i = 0; i < set->count; i++) {
        const sp_variant *v = &set->items[i];
        bool lapsed = stale && *v->kernels && v->path->uses != SP_GEMV;
        usable |= (uint64_t)(!lapsed && !v->breaks_rules &&
                             !sp_failures_rule_out(failures, v, setup, SP_WRONG))
                  << i;
    }
    return usable;
}

/* A yardstick stays whatever becomes of its variant, since it takes no call. Once other parameters
 * are in force, no model of CLBlast's paths can say that they are the faster. */
static sp_status add_models(sp_policy *policy, const sp_variants *set, uint64_t usable, bool stale,
                            sp_routine_set routines, sp_error *error) {
    routines &= ~policy->modelled;
    for (size_t i = 0; i < set->model_count; i++) {
        sp_model model = set->models[i];
        sp_variant variant = set->items[model.variant];
        variant.default_for = 0;
        model.routines &= routines;
        if (!(usable >> model.variant & 1) || (stale && variant.path->uses < SP_PATHS))
            model.margin = 0;
        if (model.routines && (model.margin > 0 || model.of_incumbent))
            SP_TRY(sp_variants_add_model(&policy->variants, &variant, model, error));
        policy->modelled |= model.routines;
    }
    return SP_OK;
}

static sp_status add_choice(sp_policy *policy, sp_choice choice, const sp_variants *set,
                            uint64_t usable, sp_error *error) {
    size_t kept = 0;
    for (size_t i = 0; i < choice.time_count; i++) {
        size_t at = sp_variants_find(set, choice.times[i].id);
        if (at == SP_ABSENT || !(usable >> at & 1))
            continue;
        sp_variant variant = set->items[at];
        variant.default_for = 0;
        SP_TRY(sp_variants_add(&policy->variants, &variant, &at, error));
        choice.times[kept] = choice.times[i];
        kept += at != SP_ABSENT;
    }
    choice.time_count = kept;
    SP_GROW(policy->choices, policy->choice_count, error);
    policy->choices[policy->choice_count++] = choice;
    return SP_OK;
}

/* `set` starts empty, and `choices` has room for a copy of those of the findings. */
static sp_status add_findings(sp_policy *policy, const sp_findings *f, const sp_setup *setup,
                              const sp_failures *failures, sp_variants *set, sp_choice *choices,
                              sp_error *error) {
    bool converted = !f->variants || !f->variants->count;
    if (!converted)
        SP_TRY(sp_variants_add_all(set, f->variants, error));
    else if (f->surface)
        SP_TRY(sp_surface_convert(f->surface, setup, policy->precision, set, error));
    for (size_t i = 0; i < f->choice_count; i++) {
        choices[i] = f->choices[i];
        if (converted || f->stale)
            SP_TRY(sp_choice_convert(&choices[i], f->surface, setup, set, error));
    }
    uint64_t usable = usable_of(set, setup, failures, false);
    sp_routine_set before = policy->modelled;
    SP_TRY(add_models(policy, set, f->stale ? usable_of(set, setup, failures, true) : usable,
                      f->stale, ~f->left_out, error));
    if (!f->stale && policy->modelled != before) {
        policy->has_surface = true;
        /* A covered routine that such a tuning has not reached has nothing to go by. */
        if (!converted)
            policy->table.against_stock |=
                (policy->modelled | SP_SWITCHING) & ~before & ~f->left_out;
    }
    if (converted || f->stale)
        policy->table.against_stock &= before | ~policy->modelled;
    for (size_t i = 0; i < f->choice_count; i++)
        if (!(f->left_out & SP_ROUTINE(choices[i].problem.routine)))
            SP_TRY(add_choice(policy, choices[i], set, usable, error));
    return SP_OK;
}

sp_status sp_policy_add(sp_policy *policy, const sp_findings *findings, const sp_setup *setup,
                        const sp_failures *failures, sp_error *error) {
    sp_variants set = {0};
    sp_choice *choices = calloc(findings->choice_count + 1, sizeof *choices);
    sp_status status = choices
                           ? add_findings(policy, findings, setup, failures, &set, choices, error)
                           : sp_fail_memory(error);
    sp_variants_free(&set);
    free(choices);
    return status;
}

/* A routine that only the lower layer has models for is that layer's altogether. */
sp_status sp_policy_add_below(sp_policy *policy, const sp_policy *below, sp_error *error) {
    sp_routine_set theirs = below->modelled & ~policy->modelled;
    for (size_t i = 0; i < policy->variants.count; i++)
        policy->variants.items[i].default_for &= ~theirs;
    policy->table.against_stock =
        (policy->table.against_stock & ~theirs) | (below->table.against_stock & ~policy->modelled);
    policy->has_surface |= below->has_surface;
    for (size_t i = 0; i < below->variants.count; i++) {
        sp_variant variant = below->variants.items[i];
        variant.default_for &= ~below->table.on_stock;
        if (variant.default_for)
            SP_TRY(sp_variants_add(&policy->variants, &variant, NULL, error));
    }
    SP_TRY(add_models(policy, &below->variants, UINT64_MAX, false, theirs, error));
    for (size_t i = 0; i < below->choice_count; i++)
        SP_TRY(add_choice(policy, below->choices[i], &below->variants, UINT64_MAX, error));
    return SP_OK;
}

static sp_measured measured_of(const sp_variants *set, const sp_choice *choice) {
    sp_call_shape shape = sp_problem_shape(&choice->problem);
    const struct sp_timed *winner = sp_choice_winner(choice);
    int slower = 1 - choice->faster;
    sp_measured measured = {shape.key,
                            sp_traits_of(&shape),
                            winner ? (int)sp_variants_find(set, winner->id) : -1,
                            choice->ms[slower] > 0 ? -1 : slower,
                            winner ? (float)winner->ms : 0,
                            0};
    for (size_t i = 0; i < choice->time_count; i++)
        measured.tried |= UINT64_C(1) << sp_variants_find(set, choice->times[i].id);
    return measured;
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
    for (size_t i = 0; i < count && made; i++)
        entries[i] =
            (entry){measured_of(&policy->variants, &policy->choices[i]), i, policy->choices[i]};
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

static sp_status compile_wrong(sp_dispatch_table *table, const sp_setup *setup,
                               const sp_failures *failures, sp_error *error) {
    sp_wrong_shape *wrong = calloc(failures ? failures->count + 1 : 1, sizeof *wrong);
    if (!(table->wrong = wrong))
        return sp_fail_memory(error);
    for (size_t i = 0; failures && i < failures->count; i++) {
        const sp_failure *failure = &failures->items[i];
        const sp_problem *p = &failure->problem;
        if (failure->outcome == SP_WRONG && sp_switches(p->routine) && failure->path < SP_PATHS &&
            sp_failure_applies(failure, setup, &setup->overrides))
            wrong[table->wrong_count++] = (sp_wrong_shape){p->m, p->n, p->k, failure->path};
    }
    return SP_OK;
}

sp_status sp_policy_compile(sp_policy *policy, sp_bounds range, const sp_setup *setup,
                            const sp_failures *failures, sp_error *error) {
    sp_dispatch_table *table = &policy->table;
    table->variants = policy->variants.items;
    table->variant_count = policy->variants.count;
    table->models = policy->variants.models;
    table->model_count = policy->variants.model_count;
    table->low = range.low;
    table->high = range.high;
    table->safe_high = SP_THRESHOLD_MAX;
    table->driver = "";
    SP_TRY(compile_measured(policy, error));
    return compile_wrong(table, setup, failures, error);
}

void sp_policy_free(sp_policy *policy) {
    sp_variants_free(&policy->variants);
    free((void *)policy->table.measured);
    free((void *)policy->table.wrong);
    free(policy->choices);
    *policy = (sp_policy){0};
}

sp_assignment sp_policy_assign(const sp_policy *policy, const sp_problem *problem) {
    sp_call_shape shape = sp_problem_shape(problem);
    sp_decision d = sp_choose(&policy->table, &shape, &(sp_call_limits){.stock = &policy->stock});
    const sp_variant *v = d.variant;
    uint32_t threshold =
        v && v->threshold != SP_STOCK_THRESHOLD ? v->threshold : policy->stock.threshold;
    return (sp_assignment){
        d,
        v && v->path->uses != SP_BY_THRESHOLD ? sp_path_number(v->path)
                                              : sp_path_taken(threshold, problem),
        threshold, d.measured ? &policy->choices[d.measured - policy->table.measured] : NULL};
}
