/* Tuning for the calls of a program: the best single T, and the best path for each. */
#include "base/text.h"
#include "search/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static double time_under(const sp_shape *s, uint32_t threshold) {
    return sp_time_under(s->series, &s->call.problem, threshold) * (double)s->call.count;
}

static double total_under(const sp_workload_result *all, uint32_t threshold) {
    double ms = 0;
    for (size_t i = 0; i < all->count; i++)
        ms += time_under(&all->shapes[i], threshold);
    return ms;
}

/* At T = `from`, a shape turns direct: the total changes by `ms` and the failures by `failures`. */
typedef struct turn {
    uint32_t from;
    int failures;
    double ms;
} turn;

static int compare_turns(const void *a, const void *b) {
    uint32_t x = ((const turn *)a)->from, y = ((const turn *)b)->from;
    return (x > y) - (x < y);
}

/* Of the allowed thresholds with the least total and no failure, the one nearest the previous:
 * calls that the workload lacks then keep their paths as far as they can. Returns 0 if there is
 * none. */
static sp_status best_threshold(const sp_workload_result *all, uint32_t previous, sp_bounds allowed,
                                uint32_t *threshold, sp_error *error) {
    turn *turns = calloc(all->count + 1, sizeof *turns);
    if (!turns)
        return sp_fail_memory(error);
    int failures = 0;
    for (size_t i = 0; i < all->count; i++) {
        const sp_shape *s = &all->shapes[i];
        bool direct = sp_series_usable(&s->series[SP_DIRECT]),
             indirect = sp_series_usable(&s->series[SP_INDIRECT]);
        turns[i] =
            (turn){sp_problem_direct_from(&s->call.problem), indirect - direct,
                   direct && indirect ? time_under(s, SP_THRESHOLD_MAX) - time_under(s, 0) : 0};
        failures += !indirect;
    }
    qsort(turns, all->count, sizeof *turns, compare_turns);
    turns[all->count].from = SP_THRESHOLD_MAX + 1;
    double ms = 0, best = HUGE_VAL;
    for (size_t i = 0; i <= all->count; i++) {
        sp_bounds range =
            sp_bounds_meet(allowed, (sp_bounds){i ? turns[i - 1].from : 1, turns[i].from - 1});
        if (range.low <= range.high && failures == 0 && ms < best) {
            best = ms;
            *threshold = sp_bounds_clamp(range, previous);
        }
        ms += turns[i].ms;
        failures += turns[i].failures;
    }
    free(turns);
    if (!all->count || isinf(best) || isinf(total_under(all, *threshold)))
        *threshold = 0;
    /* Only TRSM's splits can make the scan's choice the worse one. */
    if (all->count && sp_bounds_allow(allowed, previous) && !isinf(total_under(all, previous)) &&
        (!*threshold || total_under(all, previous) <= total_under(all, *threshold)))
        *threshold = previous;
    return SP_OK;
}

/* A path that is known to be wrong is not tried, and so is not chosen. */
static sp_status rule_out_faults(const sp_job *job, sp_shape *s, sp_error *error) {
    sp_settings settings;
    sp_setup_for_call(&job->setup, &job->setup.overrides, &s->call.problem, SP_INDIRECT, &settings);
    sp_tiling tiling = sp_setup_tiling(&job->setup, &settings);
    if (!sp_tiling_ignores_strides(&tiling, &s->call.problem))
        return SP_OK;
    return sp_series_add(&s->series[SP_INDIRECT], SP_OUT_OF_REACH, 0,
                         sp_fault_texts[SP_FAULT_STRIDES], error);
}

static bool is_due(const sp_job *job, const sp_call *call) {
    return call->problem.precision == job->precision && sp_routines[call->problem.routine].switches;
}

static sp_status measure(sp_job *job, const sp_workload *workload, const sp_variants *field,
                         sp_workload_result *all, sp_error *error) {
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, &job->setup.overrides);
    size_t most = job->search.runs                  ? job->search.runs
                  : job->search.effort == SP_QUICK  ? 1
                  : job->search.effort == SP_NORMAL ? 5
                                                    : SP_DEFAULT_RUNS;
    double flops = workload->left_out.flops[job->precision], cost = 0, spent = 0;
    all->partial = flops > 0;
    for (size_t i = 0; i < workload->count; i++) {
        if (!is_due(job, &workload->calls[i]))
            continue;
        flops += sp_call_flops(&workload->calls[i]);
        cost += sp_problem_flops(&workload->calls[i].problem);
    }
    for (size_t i = 0; i < workload->count; i++) {
        const sp_call *call = &workload->calls[i];
        enum { ALWAYS_TIMED = 8 };
        if (!is_due(job, call))
            continue;
        if (all->count >= ALWAYS_TIMED && !sp_allowance_permits(job->allowance, all->count))
            break;
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&call->problem, true, label);
        sp_progress(job->sampler.listener, label, spent / cost);
        sp_shape *s = &all->shapes[all->count];
        *s = (sp_shape){.call = *call};
        size_t least = job->search.effort == SP_EXHAUSTIVE ? most : 2;
        sp_status status = rule_out_faults(job, s, error);
        if (status == SP_OK)
            status = sp_sampler_compare(&job->sampler, &call->problem, paths, s->series, least,
                                        most, error);
        if (status == SP_OK)
            status = sp_job_time_variants(job, field, s, least, most, error);
        bool unreached = s->series[SP_DIRECT].outcome == SP_OUT_OF_REACH &&
                         s->series[SP_INDIRECT].outcome == SP_OUT_OF_REACH;
        all->partial |= unreached;
        if (s->series[SP_DIRECT].count && s->series[SP_INDIRECT].count && !unreached) {
            all->count++;
            all->covered += sp_call_flops(call) / flops;
        } else {
            sp_shape_free(s);
        }
        SP_TRY(status);
        spent += sp_problem_flops(&call->problem);
    }
    return SP_OK;
}

/* A variant that has failed on a later call takes none. */
static sp_status add_choices(const sp_job *job, sp_workload_result *all, uint32_t threshold,
                             const sp_variants *field, sp_section *section, sp_error *error) {
    for (sp_shape *s = all->shapes; s < all->shapes + all->count; s++) {
        sp_choice *choice = &s->choice;
        size_t kept = 0;
        for (size_t i = 0; i < choice->time_count; i++) {
            sp_variant variant = field->items[sp_variants_find(field, choice->times[i].id)];
            if (sp_failures_rule_out(job->failures, &variant, &job->setup, SP_BROKE))
                continue;
            variant.default_for = 0;
            choice->times[kept++] = choice->times[i];
            SP_TRY(sp_variants_add(&section->extras.variants, &variant, NULL, error));
        }
        choice->time_count = kept;
        choice->threshold = threshold;
        sp_choice_summarize(choice, field);
        if (choice->faster >= 0)
            SP_TRY(sp_section_add_shape(section, choice, error));
    }
    return SP_OK;
}

/* The file that CLBlast's tuner writes for -m -n -k. */
static sp_status add_single_size(sp_job *job, const sp_shape *s, sp_error *error) {
    const sp_problem *p = &s->call.problem;
    sp_section section = sp_section_start(job->info, job->precision, SP_SINGLE_SIZE_FAMILY,
                                          "gemm_kernel_selection_single_size");
    sp_map_put(&section.head, "arg_m", "%u", p->m);
    sp_map_put(&section.head, "arg_n", "%u", p->n);
    sp_map_put(&section.head, "arg_k", "%u", p->k);
    char text[SP_PROBLEM_TEXT];
    sp_problem_format(p, text);
    if (p->layout != SP_ROW_MAJOR || p->transa != SP_PLAIN || p->transb != SP_PLAIN)
        sp_map_put(&section.head, "arg_problem", "%s", text);
    sp_status status = SP_OK;
    for (int path = SP_INDIRECT; path >= SP_DIRECT && status == SP_OK; path--)
        if (sp_series_usable(&s->series[path]))
            status = sp_section_add_single(
                &section, SP_SWITCH_PARAMETER,
                path == SP_INDIRECT ? 0 : (uint32_t)fmax(fmax(p->m, p->n), p->k) + 1,
                s->series[path].least, error);
    return sp_job_keep(&job->single_size, &section, status, error);
}

static void add_totals(sp_result *result) {
    sp_workload_result *all = &result->workload;
    all->previous_ms = total_under(all, result->previous);
    all->single_ms = result->value ? total_under(all, result->value) : HUGE_VAL;
    for (size_t i = 0; i < all->count; i++) {
        const sp_shape *s = &all->shapes[i];
        const sp_choice *choice = &s->choice;
        if (choice->faster < 0)
            continue;
        double count = (double)s->call.count, ms = choice->ms[choice->faster];
        const sp_series *gemv = &s->series[SP_GEMV];
        all->per_shape_ms += ms * count;
        all->with_gemv_ms += (sp_series_usable(gemv) ? fmin(ms, gemv->least) : ms) * count;
        all->best_ms += (sp_choice_winner(choice) ? sp_choice_winner(choice)->ms : ms) * count;
    }
}

/* A T from a sweep knows more about other calls than a workload does. So it stays the device's, and
 * the workload's own T goes with its shapes. Without a sweep that T is saved, for the callers that
 * cannot choose the path of a call. */
static sp_status conclude(sp_job *job, const sp_workload *workload, const sp_variants *field,
                          sp_result *result, sp_error *error) {
    sp_workload_result *all = &result->workload;
    sp_bounds allowed = sp_job_bounds(job);
    SP_TRY(best_threshold(all, job->previous, allowed, &result->value, error));
    add_totals(result);
    job->threshold = result->value;
    if (!result->value || !sp_job_keeps(job, result->complete ? SP_OK : SP_INTERRUPTED))
        return SP_OK;
    uint32_t saved = job->keeps_previous ? sp_bounds_clamp(allowed, job->previous) : result->value;
    uint32_t others = job->keeps_previous || !job->shared ? saved : job->previous;
    all->kept = others == result->value ? 0 : others;
    sp_section section = sp_job_section(job, sp_kernels[SP_SWITCH_INDEX]);
    section.extras.for_own_calls = job->shared && !job->keeps_previous;
    sp_map_put(&section.head, "arg_workload", "%016" PRIx64, sp_workload_hash(workload));
    sp_status status = add_choices(job, all, result->value, field, &section, error);
    if (status == SP_OK)
        status = sp_section_add_single(&section, SP_SWITCH_PARAMETER, saved,
                                       100 * (all->single_ms / all->per_shape_ms - 1), error);
    SP_TRY(sp_job_keep(&job->sections, &section, status, error));
    bool one_gemm = workload->count == 1 && workload->calls->problem.routine == SP_GEMM;
    return one_gemm ? add_single_size(job, all->shapes, error) : SP_OK;
}

sp_status sp_job_workload(sp_job *job, const sp_workload *workload, sp_error *error) {
    sp_result *result =
        sp_job_result(job, SP_WORKLOAD_RESULT, &(sp_problem){.precision = job->precision});
    if (!result || !(result->workload.shapes = calloc(workload->count + 1, sizeof(sp_shape))))
        return sp_fail_memory(error);
    sp_sampler before = job->sampler;
    sp_variants field = {0};
    sp_routine_set routines = 0;
    for (size_t i = 0; i < workload->count; i++)
        routines |=
            is_due(job, &workload->calls[i]) ? SP_ROUTINE(workload->calls[i].problem.routine) : 0;
    sp_status status = sp_job_field(job, &field, error);
    if (status == SP_OK)
        status = sp_job_widen_field(job, routines, 0, &field, error);
    if (status == SP_OK)
        status = measure(job, workload, &field, &result->workload, error);
    sp_job_close(job, result, &before, status);
    sp_status concluded = conclude(job, workload, &field, result, error);
    sp_variants_free(&field);
    SP_TRY(concluded);
    job->no_safe_choice |= !result->value && status == SP_OK;
    job->out_of_reach |= !result->workload.count && result->workload.partial && status == SP_OK;
    return status;
}
