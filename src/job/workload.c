/* Tuning for the calls of a program: the best single T, and the best path for each. */
#include "base/text.h"
#include "formats/json.h"
#include "job/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct shape {
    sp_call call;
    sp_series series[SP_PATHS];
} shape;

typedef struct shapes {
    shape *items;
    size_t count;
} shapes;

/* The time of all the shape's calls; infinite on a path that failed. A TRSM call that T splits is
 * taken to lie between its two measured extremes, by the share of its work. */
static double time_under(const shape *s, uint32_t threshold) {
    double share = sp_problem_indirect_share(&s->call.problem, threshold), ms = 0;
    for (int path = 0; path < SP_PATHS; path++) {
        double weight = path == SP_INDIRECT ? share : 1 - share;
        if (weight > 0)
            ms += sp_series_usable(&s->series[path]) ? weight * s->series[path].least : HUGE_VAL;
    }
    return ms * (double)s->call.count;
}

static double total_under(const shapes *all, uint32_t threshold) {
    double ms = 0;
    for (size_t i = 0; i < all->count; i++)
        ms += time_under(&all->items[i], threshold);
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

/* Of the thresholds with the least total and no failure, the one nearest the previous: calls that
 * the workload lacks then keep their paths as far as they can. */
static sp_status best_threshold(const shapes *all, uint32_t previous, uint32_t *threshold,
                                bool *found, sp_error *error) {
    turn *turns = calloc(all->count + 1, sizeof *turns);
    if (!turns)
        return sp_fail_memory(error);
    int failures = 0;
    for (size_t i = 0; i < all->count; i++) {
        const shape *s = &all->items[i];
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
        uint32_t low = i ? turns[i - 1].from : 1, high = turns[i].from - 1;
        if (low <= high && failures == 0 && ms < best) {
            best = ms;
            *threshold = previous < low ? low : previous > high ? high : previous;
        }
        ms += turns[i].ms;
        failures += turns[i].failures;
    }
    free(turns);
    *found = all->count && !isinf(best) && !isinf(total_under(all, *threshold));
    /* Only TRSM's splits can make the scan's choice the worse one. */
    if (all->count && !isinf(total_under(all, previous)) &&
        (!*found || total_under(all, previous) <= total_under(all, *threshold))) {
        *threshold = previous;
        *found = true;
    }
    return SP_OK;
}

static sp_status measure(sp_job *job, const sp_workload *workload, shapes *all, double *covered,
                         sp_error *error) {
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, job->settings);
    size_t most = job->search.runs                  ? job->search.runs
                  : job->search.effort == SP_QUICK  ? 1
                  : job->search.effort == SP_NORMAL ? 5
                                                    : SP_DEFAULT_RUNS;
    double flops = 0, cost = 0, spent = 0;
    for (size_t i = 0; i < workload->count; i++) {
        if (workload->calls[i].problem.precision != job->precision)
            continue;
        flops += sp_call_flops(&workload->calls[i]);
        cost += sp_problem_flops(&workload->calls[i].problem);
    }
    for (size_t i = 0; i < workload->count; i++) {
        const sp_call *call = &workload->calls[i];
        if (call->problem.precision != job->precision)
            continue;
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&call->problem, true, label);
        sp_progress(job->sampler.listener, label, spent / cost);
        shape *s = &all->items[all->count];
        s->call = *call;
        sp_status status =
            sp_sampler_compare(&job->sampler, &call->problem, paths, s->series,
                               job->search.effort == SP_EXHAUSTIVE ? most : 2, most, error);
        if (s->series[SP_DIRECT].count && s->series[SP_INDIRECT].count) {
            all->count++;
            *covered += sp_call_flops(call) / flops;
        }
        SP_TRY(status);
        spent += sp_problem_flops(&call->problem);
    }
    return SP_OK;
}

/* Returns the total with the best path for each. */
static double add_shapes(const shapes *all, cJSON *listed, cJSON *stored) {
    double ms = 0;
    for (size_t i = 0; i < all->count; i++) {
        const shape *s = &all->items[i];
        int faster = sp_pair_faster(s->series);
        char text[SP_PROBLEM_TEXT];
        cJSON *item = sp_json_append(listed);
        sp_problem_label(&s->call.problem, true, text);
        cJSON_AddStringToObject(item, "label", text);
        for (sp_field field = SP_F_M; field <= SP_F_K; field++)
            cJSON_AddNumberToObject(item, sp_field_names[field],
                                    sp_problem_get(&s->call.problem, field));
        cJSON_AddNumberToObject(item, "count", (double)s->call.count);
        cJSON_AddItemToObject(item, "faster",
                              faster < 0 ? cJSON_CreateNull()
                                         : cJSON_CreateString(sp_path_names[faster]));
        for (int path = SP_INDIRECT; path >= SP_DIRECT; path--)
            sp_result_series(item, sp_path_names[path], &s->series[path],
                             sp_problem_flops(&s->call.problem));
        if (faster < 0)
            continue;
        ms += s->series[faster].least * (double)s->call.count;
        cJSON *choice = sp_json_append(stored);
        sp_problem_format(&s->call.problem, text);
        sp_json_put_text(choice, "problem", "%s", text);
        static const char *const kept[] = {"direct_ms", "faster", "indirect_ms"};
        for (size_t key = 0; key < SP_COUNT(kept); key++)
            sp_json_put(choice, kept[key], cJSON_Duplicate(sp_json_get(item, kept[key]), false));
    }
    return ms;
}

/* The file that CLBlast's tuner writes for -m -n -k. */
static sp_status add_single_size(sp_job *job, const shape *s, sp_error *error) {
    const sp_problem *p = &s->call.problem;
    sp_section section = sp_section_start(job->info, job->precision, "gemm_routine_single_size",
                                          "gemm_kernel_selection_single_size");
    sp_json_put_text(section.head, "arg_m", "%u", p->m);
    sp_json_put_text(section.head, "arg_n", "%u", p->n);
    sp_json_put_text(section.head, "arg_k", "%u", p->k);
    sp_status status = SP_OK;
    for (int path = SP_INDIRECT; path >= SP_DIRECT && status == SP_OK; path--)
        if (sp_series_usable(&s->series[path]))
            status =
                sp_job_row(&section, SP_SWITCH_PARAMETER,
                           path == SP_INDIRECT ? 0 : (uint32_t)fmax(fmax(p->m, p->n), p->k) + 1,
                           s->series[path].least, error);
    if (status == SP_OK)
        status = sp_db_add(&job->sections, &section, error);
    sp_section_free(&section);
    return status;
}

static sp_status conclude(sp_job *job, const sp_workload *workload, const shapes *all,
                          cJSON *result, sp_error *error) {
    uint32_t previous = job->info->threshold[job->precision];
    SP_TRY(best_threshold(all, previous, &job->threshold, &job->has_threshold, error));
    cJSON_AddItemToObject(result, "value",
                          job->has_threshold ? cJSON_CreateNumber(job->threshold)
                                             : cJSON_CreateNull());
    cJSON_AddNumberToObject(result, "previous", previous);
    cJSON *totals = cJSON_AddObjectToObject(result, "total_ms");
    sp_section section = sp_section_start(job->info, job->precision, SP_SWITCH_FAMILY,
                                          sp_kernel_find(SP_SWITCH_KERNEL)->tuned);
    sp_section_put_own(&section, "shapes", cJSON_CreateArray());
    double best = add_shapes(all, cJSON_AddArrayToObject(result, "shapes"),
                             sp_section_own(&section, "shapes"));
    sp_json_add_rounded(totals, "previous", total_under(all, previous), 6);
    sp_json_add_rounded(totals, "single",
                        job->has_threshold ? total_under(all, job->threshold) : HUGE_VAL, 6);
    sp_json_add_rounded(totals, "per_shape", best, 6);
    sp_status status = SP_OK;
    if (job->has_threshold) {
        sp_json_put_text(
            section.head, "arg_workload", "%016" PRIx64,
            sp_hash(SP_HASH_START, workload->calls, workload->count * sizeof(sp_call)));
        status = sp_job_row(&section, SP_SWITCH_PARAMETER, job->threshold,
                            100 * (total_under(all, job->threshold) / best - 1), error);
        if (status == SP_OK)
            status = sp_db_add(&job->sections, &section, error);
        if (status == SP_OK && workload->count == 1 && workload->calls->problem.routine == SP_GEMM)
            status = add_single_size(job, all->items, error);
    } else {
        sp_result_note(result, all->count
                                   ? "No T can avoid every failure, so none is chosen or saved."
                                   : "No shape was measured, so no T is chosen.");
    }
    sp_section_free(&section);
    return status;
}

sp_status sp_job_workload(sp_job *job, const sp_workload *workload, sp_error *error) {
    shapes all = {calloc(workload->count + 1, sizeof(shape)), 0};
    if (!all.items)
        return sp_fail_memory(error);
    sp_sampler before = job->sampler;
    double covered = 0;
    sp_status status = measure(job, workload, &all, &covered, error);
    cJSON *result = sp_job_result(job, "workload", &(sp_problem){.precision = job->precision},
                                  SP_SWITCH_PARAMETER);
    sp_json_add_rounded(result, "covered", covered, 6);
    sp_status concluded = conclude(job, workload, &all, result, error);
    job->no_safe_choice |= !job->has_threshold && status == SP_OK;
    sp_result_close(result, &job->sampler, &before, status);
    for (size_t i = 0; i <= all.count; i++)
        for (int path = 0; path < SP_PATHS; path++)
            sp_series_free(&all.items[i].series[path]);
    free(all.items);
    return concluded == SP_OK ? status : concluded;
}
