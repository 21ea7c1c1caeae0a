/* Validating one precision: the same configuration and the same guard as in tuning, with the full
 * list of cases in the place of a search. */
#include "base/array.h"
#include "base/text.h"
#include "measure/store/history.h"
#include "measure/sums.h"
#include "measure/watchdog.h"
#include "pipeline/stages.h"

#include <math.h>
#include <stdlib.h>

/* The timer that stores wrong results as they come. */
typedef struct validator {
    sp_timer timer;
    sp_sums sums;
    sp_stages *stages;
    sp_configuration configuration;
    sp_run run;
    bool unstorable;
    bool named;    /* the user gave the one case */
    bool too_long; /* the present case was not checked, since it would outlast the call limit */
    uint32_t max_size;
} validator;

static sp_status store_wrong(validator *v, const sp_request *request, const sp_sample *sample,
                             sp_error *error) {
    sp_pipeline *p = v->stages->pipeline;
    if (!p->samples.sql)
        SP_TRY(sp_store_open(&p->samples, p->store, true, error));
    if (!v->run.id)
        SP_TRY(sp_pipeline_start_run(p, "wrong results of a validation", &v->configuration.setup,
                                     SP_ON_OVERRIDES, NULL, &v->run, error));
    SP_TRY(sp_run_put(&v->run, request, sample, error));
    sp_run_finish(&v->run);
    return sp_run_save_result(&v->run, NULL, true, error);
}

static sp_status take_sample(sp_timer *timer, const sp_request *request, sp_sample *sample,
                             sp_error *error) {
    validator *v = (validator *)timer;
    sp_pipeline *p = v->stages->pipeline;
    SP_TRY(v->sums.timer.sample(&v->sums.timer, request, sample, error));
    sp_error cause;
    if (sample->outcome != SP_WRONG || !p->saves || v->unstorable ||
        store_wrong(v, request, sample, &cause) == SP_OK)
        return SP_OK;
    v->unstorable = true;
    sp_note(p->listener, "the wrong results are not stored: %s", cause.message);
    return SP_OK;
}

static sp_status check_with(validator *v, const sp_problem *problem, sp_path path,
                            struct sp_validation_cell *cell, sp_validation *validation,
                            sp_error *error) {
    const sp_setup *setup = &v->configuration.setup;
    sp_sampler quiet = {.timer = &v->stages->guard.timer};
    sp_sample sample;
    SP_TRY(sp_poll(v->stages->pipeline->listener, error));
    SP_TRY(sp_sampler_check(&quiet, problem, &path, &sample, error));
    if (sp_sample_is_too_long(&sample)) {
        v->too_long = true;
        return SP_OK;
    }
    if (problem->values != SP_EQUAL_VALUES)
        cell->worst_ratio = fmax(cell->worst_ratio, sample.error_ratio);
    else if (problem->precision == SP_HALF && sample.error_ratio > sp_precisions[SP_HALF].bound)
        cell->known_faults |= 1U << SP_FAULT_HALF_SUMS;
    if (sample.outcome == SP_PASSED)
        return SP_OK;
    size_t count = validation->wrong + validation->failed;
    SP_GROW(validation->failures, count, error);
    sp_fault fault = sp_guard_fault(setup, problem, cell->path);
    sp_call_shape shape = sp_problem_shape(problem);
    if (!fault && sp_misfits_gemv_block(sp_settings_gemv_block(&setup->stock_settings), &shape.key))
        fault = SP_FAULT_GEMV_BLOCK;
    validation->failures[count] = (struct sp_validation_failure){
        .problem = *problem,
        .path = cell->path,
        .fault = sp_fault_explains(fault, sp_symptom_of(&sample)) ? fault : SP_NO_FAULT,
        .sample = sample};
    cell->failures++;
    *(sample.outcome == SP_WRONG ? &validation->wrong : &validation->failed) += 1;
    return SP_OK;
}

/* A case runs on CLBlast's path by itself, and on each variant of the path that differs from that
 * and takes calls of the routine. A case whose offsets or strides the path would ignore is left out
 * unless the user named it, since no route sends it there. */
static sp_status check_case(validator *v, const sp_problem *problem,
                            struct sp_validation_cell *cell, sp_validation *validation,
                            sp_error *error) {
    const sp_policy *policy = &v->configuration.policy;
    const sp_setup *setup = &v->configuration.setup;
    sp_settings settings;
    v->too_long = false;
    if (!v->named && sp_guard_fault(setup, problem, cell->path) == SP_FAULT_STRIDES) {
        cell->known_faults |= 1U << SP_FAULT_STRIDES;
        return SP_OK;
    }
    sp_variant plain = sp_variant_of(cell->path, &setup->overrides, NULL, problem->precision,
                                     (char[SP_SETTINGS_TEXT]){0});
    bool checked = cell->path < SP_PATHS ||
                   (cell->path == SP_GEMV && sp_variant_takes(&plain, problem, &policy->stock));
    if (checked)
        SP_TRY(check_with(v, problem, sp_path_of(cell->path, &setup->overrides), cell, validation,
                          error));
    bool ran = false;
    cell->on_fallback +=
        cell->path == SP_INDIRECT &&
        sp_setup_for_call(setup, &setup->overrides, problem, cell->path, &settings);
    for (size_t i = 0; i < policy->table.variant_count; i++) {
        const sp_variant *variant = &policy->table.variants[i];
        if (variant->path != plain.path ||
            (checked &&
             (variant->default_for || sp_variant_id(variant) == sp_variant_id(&plain))) ||
            !(sp_routines_taken(&policy->table, i) & SP_ROUTINE(problem->routine)) ||
            !sp_variant_takes(variant, problem, &policy->stock))
            continue;
        SP_TRY(check_with(v, problem,
                          sp_variant_path(variant, problem, policy->stock.threshold, &settings),
                          cell, validation, error));
        ran = true;
    }
    cell->cases += (checked || ran) && !v->too_long;
    cell->too_long += v->too_long;
    return SP_OK;
}

/* Every device has this fault, so it is named and fails nothing. */
static sp_status show_fault(validator *v, sp_fault fault, const sp_problem *problem,
                            struct sp_validation_cell *cell, sp_error *error) {
    sp_request request = {*problem, sp_path_of(cell->path, &sp_no_settings), .purpose = SP_CHECK};
    sp_sample sample = {0};
    if (sp_guard_fault(&v->configuration.setup, problem, cell->path) == fault)
        SP_TRY(v->sums.timer.sample(&v->sums.timer, &request, &sample, error));
    cell->known_faults |= (unsigned)(sample.outcome == SP_WRONG) << fault;
    return SP_OK;
}

/* The ordinary cases have operands on which some faults of CLBlast do not show. So these have a
 * long sum, NaN in an output that is not to be read, and offsets in a batch of whole tiles. A long
 * sum fails only if it is less exact than on stock CLBlast. `named` is the user's one case, or
 * NULL. */
static sp_status probe(validator *v, const sp_problem *named, const sp_problem *pattern,
                       struct sp_validation_cell *cell, sp_validation *validation,
                       sp_error *error) {
    const sp_settings *overrides = &v->configuration.setup.overrides;
    bool tuned = sp_settings_kernels(overrides) & sp_kernels_reaching(pattern->routine, cell->path);
    sp_problem sum,
        unread = named ? *named : sp_case_odd(pattern),
        displaced = {pattern->routine, pattern->precision, 128, 128, 128, 2, .offset = 16};
    if ((named && named->values) || cell->path >= SP_CLBLAST_PATHS)
        return SP_OK;
    if ((tuned || pattern->precision == SP_HALF) &&
        (named ? sp_case_sum_of(named, &sum) : !v->max_size && sp_case_long_sum(pattern, &sum)) &&
        !sp_guard_fault(&v->configuration.setup, &sum, cell->path))
        SP_TRY(check_with(v, &sum, sp_path_of(cell->path, overrides), cell, validation, error));
    unread.beta = named ? named->beta : SP_ZERO;
    unread.values = SP_NAN_OUTPUT;
    sp_problem_normalize(&unread);
    SP_TRY(show_fault(v, SP_FAULT_KEEPS_NAN, &unread, cell, error));
    return named ? SP_OK : show_fault(v, SP_FAULT_STRIDES, &displaced, cell, error);
}

/* `on` is a bit set of paths. */
static sp_status check_cases(validator *v, const sp_problem *pattern, const sp_workload *cases,
                             unsigned on, sp_validation *validation, sp_error *error) {
    struct sp_validation_cell *cells = &validation->cells[validation->cell_count];
    size_t paths = 0;
    for (int path = 0; path < SP_PATH_KINDS; path++)
        if (on >> path & 1)
            cells[paths++] = (struct sp_validation_cell){
                .routine = pattern->routine, .precision = pattern->precision, .path = path};
    for (size_t i = 0; i < cases->count; i++)
        SP_TRY(sp_device_check_memory(v->stages->info, &cases->calls[i].problem, error));
    size_t first = validation->wrong + validation->failed;
    sp_status status = SP_OK;
    for (size_t i = 0; i < cases->count && status == SP_OK; i++) {
        char label[SP_PROBLEM_TEXT];
        sp_problem_label(&cases->calls[i].problem, true, label);
        sp_progress(v->stages->pipeline->listener, label, (double)i / (double)cases->count);
        for (size_t path = 0; path < paths && status == SP_OK; path++)
            status = check_case(v, &cases->calls[i].problem, &cells[path], validation, error);
    }
    for (size_t path = 0; path < paths && status == SP_OK; path++)
        status = probe(v, v->named ? &cases->calls->problem : NULL, pattern, &cells[path],
                       validation, error);
    size_t checked = cells[0].cases + cells[0].too_long;
    for (size_t path = 0; path < paths && status == SP_OK; path++)
        if (cells[path].cases || cells[path].too_long || cells[path].path < SP_PATHS)
            validation->cells[validation->cell_count++] = cells[path];
    /* A validation that was cut short still shows the failures that it found. */
    SP_TRY(sp_validation_group(validation, first, cases->calls, checked, error));
    return status;
}

static sp_status check_gemv(validator *v, const sp_validate_request *request,
                            sp_validation *validation, sp_error *error) {
    sp_problem pattern = {.routine = SP_GEMM, .precision = request->precision};
    sp_workload cases = {0};
    sp_status status =
        !request->single ? sp_cases_make_narrow(&pattern, &request->cases, &cases, error)
        : sp_path_gemv_suits(request->single) ? sp_workload_add(&cases, request->single, 1, error)
                                              : SP_OK;
    if (status == SP_OK && cases.count)
        status = check_cases(v, &pattern, &cases, 1U << SP_GEMV, validation, error);
    sp_workload_free(&cases);
    return status;
}

static sp_status check_routines(validator *v, const sp_validate_request *request,
                                sp_validation *validation, sp_error *error) {
    sp_case_options options = request->cases;
    v->named = request->single != NULL;
    v->max_size = options.max_size;
    options.threshold = v->configuration.policy.threshold;
    sp_status status = SP_OK;
    for (uint32_t routine = 0; routine < SP_ROUTINES && status == SP_OK; routine++) {
        sp_problem pattern = {.routine = routine, .precision = request->precision};
        sp_workload cases = {0};
        if (!(request->routines >> routine & 1) || !sp_problem_exists(&pattern))
            continue;
        status = request->single ? sp_workload_add(&cases, request->single, 1, error)
                                 : sp_cases_make(&pattern, &options, &cases, error);
        unsigned on = 1U << SP_INDIRECT | (sp_routines[routine].switches ? 1U << SP_DIRECT : 0);
        on |= ~0U << SP_OUR_KERNELS;
        if (status == SP_OK)
            status = check_cases(v, &pattern, &cases, on, validation, error);
        if (status == SP_OK && routine == SP_GEMM)
            status = check_gemv(v, request, validation, error);
        sp_workload_free(&cases);
    }
    return status;
}

static sp_status validate(validator *v, const sp_validate_request *request,
                          sp_validation *validation, sp_error *error) {
    sp_stages *s = v->stages;
    /* Parameters that were withdrawn for a wrong result are still checked, so that the user can
     * reproduce the failure. */
    sp_target target = sp_stages_measuring(s);
    target.trusting = true;
    SP_TRY(sp_stages_resolve(s, &target, s->pipeline->listener, &v->configuration, error));
    if (!(validation->setups[s->precision] = malloc(sizeof(sp_setup))))
        return sp_fail_memory(error);
    *validation->setups[s->precision] = v->configuration.setup;
    s->guard.limit_ms = request->limit_ms > 0 ? request->limit_ms : sp_watchdog_default_ms(s->info);
    s->guard.inner = &v->timer;
    s->guard.setup = &v->configuration.setup;
    size_t wrong = validation->wrong;
    sp_status status = check_routines(v, request, validation, error);
    if (status == SP_OK && validation->wrong > wrong)
        status = sp_stages_blame(s, &v->configuration.setup, 0, error);
    sp_stages_commit_failures(s);
    return status;
}

sp_status sp_pipeline_validate(sp_pipeline *p, const sp_validate_request *request,
                               sp_validation *validation, sp_error *error) {
    validator v = {.timer.sample = take_sample, .sums = sp_sums_over(p->backend)};
    sp_status status = sp_stages_open(p, request->precision, p->listener, &v.stages, error);
    if (status == SP_OK)
        status = validate(&v, request, validation, error);
    sp_run_close(&v.run);
    sp_configuration_free(&v.configuration);
    sp_stages_close(v.stages);
    return status;
}

static sp_status store_whole(sp_pipeline *p, const sp_validation *validation, const char *started,
                             const char *result, sp_run *run, sp_error *error) {
    char request[SP_PROBLEM_TEXT];
    const struct sp_validation_cell *first = validation->cells;
    size_t checks = 0;
    bool others = false;
    for (const struct sp_validation_cell *c = first; c < first + validation->cell_count; c++) {
        checks += c->cases;
        others |= c->routine != first->routine || c->precision != first->precision;
    }
    sp_text_format(request, sizeof request, "validation of %s %s%s, %zu checks, %zu failed",
                   sp_routine_names[first->routine], sp_precision_names[first->precision],
                   others ? " and more" : "", checks, validation->wrong + validation->failed);
    if (!p->samples.sql)
        SP_TRY(sp_store_open(&p->samples, p->store, true, error));
    SP_TRY(sp_pipeline_start_run(p, request, validation->setups[first->precision], SP_ON_OVERRIDES,
                                 NULL, run, error));
    SP_TRY(sp_history_backdate(&p->samples, run->id, started, error));
    sp_run_finish(run);
    return sp_run_save_result(run, result, validation->complete, error);
}

long long sp_pipeline_store_validation(sp_pipeline *p, const sp_validation *validation,
                                       const char *started, const char *result) {
    sp_run run = {0};
    sp_error cause;
    if (!p->saves || !p->store || !validation->cell_count)
        return 0;
    if (store_whole(p, validation, started, result, &run, &cause) == SP_OK)
        return run.id;
    sp_note(p->listener, "the validation is not stored: %s", cause.message);
    return 0;
}
