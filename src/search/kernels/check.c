/* Checks the leading candidate before it is declared the winner. It must be right on odd sizes, in
 * other layouts, on a large cube, and on every call that other parameters got wrong. The pipeline
 * later verifies the plan's result as a whole, on every routine that it reaches. */
#include "base/text.h"
#include "search/kernels/race.h"
#include "workload/cases.h"

#include <stdio.h>
#include <string.h>

static const double LARGE_CHECK_MS = 3000;
enum { MOST_ON_RECORD = 16 };

void sp_candidate_judge(sp_candidate *candidate, const sp_race *race, sp_job *job,
                        const sp_problem *problem, const sp_sample *sample) {
    if (sample->outcome == SP_PASSED)
        return;
    if (sample->outcome == SP_OUT_OF_REACH && race->field->searched) {
        candidate->fate = SP_DROPPED;
        return;
    }
    char label[SP_PROBLEM_TEXT], name[SP_SETTINGS_TEXT];
    sp_settings settings;
    sp_problem_label(problem, true, label);
    sp_candidate_settings(race->field, candidate, &settings);
    if (race->field->searched)
        sp_settings_keep(&settings, 1U << sp_kernel_index(race->step->known));
    sp_settings_format(&settings, name);
    bool wrong = sample->outcome == SP_WRONG;
    candidate->fate = wrong ? SP_FAILED_CHECK : SP_FAILED_TO_RUN;
    candidate->trouble = sample->trouble;
    if (asprintf(&candidate->cause, "%s: %s", label, sample->cause) < 0)
        candidate->cause = NULL;
    sp_note(job->sampler.listener, "candidate '%s' %s at %s", candidate->is_stock ? "stock" : name,
            wrong ? "is wrong" : "failed", candidate->cause ? candidate->cause : label);
    /* Only a wrong result from the library's own setting makes the whole run wrong. */
    job->sampler.wrong += candidate->is_stock && wrong;
}

static sp_status check(const sp_race *race, sp_job *job, sp_candidate *candidate,
                       const sp_problem *problem, const sp_path *path, sp_error *error) {
    sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = true};
    sp_sample sample;
    SP_TRY(sp_poll(job->sampler.listener, error));
    SP_TRY(sp_sampler_check(&quiet, problem, path, &sample, error));
    job->sampler.device_ms += quiet.device_ms;
    sp_candidate_judge(candidate, race, job, problem, &sample);
    return SP_OK;
}

/* The largest power of two up to 2048 that takes a few seconds. */
static sp_problem large_cube(const sp_race *race, const sp_job *job,
                             const sp_candidate *candidate) {
    sp_problem large = sp_problem_square(&(sp_problem){.precision = job->precision}, 2048);
    double ms_per_flop =
        candidate->series->least / sp_problem_flops(&race->field->problems->problem);
    while (large.m > 256 && (ms_per_flop * sp_problem_flops(&large) > LARGE_CHECK_MS ||
                             sp_device_check_memory(job->info, &large, NULL) != SP_OK))
        large = sp_problem_square(&large, large.m / 2);
    return large;
}

static bool was_timed(const sp_race *race, const sp_problem *problem) {
    for (size_t p = 0; p < race->field->problem_count; p++)
        if (memcmp(&race->field->problems[p].problem, problem, sizeof *problem) == 0)
            return true;
    return false;
}

static sp_status check_record(const sp_race *race, sp_job *job, sp_candidate *candidate,
                              sp_path path, sp_error *error) {
    unsigned kernel = 1U << sp_kernel_index(race->step->known);
    sp_problem checked[MOST_ON_RECORD];
    size_t count = 0;
    /* The latest failures are checked first. A check can add to the list and reallocate it, so it
     * is walked by index. */
    for (size_t i = job->failures->count; i-- > 0 && candidate->fate <= SP_WON;) {
        sp_failure failure = job->failures->items[i];
        if (!(failure.overridden & kernel) ||
            !sp_failures_blame_kernels(job->failures, &failure, &job->setup))
            continue;
        if (sp_failure_applies(&failure, &job->setup, path.settings)) {
            sp_sample sample = {.outcome = failure.outcome};
            sp_text_copy(sample.cause, sizeof sample.cause, failure.cause);
            sp_candidate_judge(candidate, race, job, &failure.problem, &sample);
            continue;
        }
        bool known = count == MOST_ON_RECORD || was_timed(race, &failure.problem);
        for (size_t j = 0; j < count; j++)
            known |= memcmp(&checked[j], &failure.problem, sizeof *checked) == 0;
        if (known)
            continue;
        checked[count++] = failure.problem;
        path = sp_path_of(failure.path, path.settings);
        SP_TRY(check(race, job, candidate, &failure.problem, &path, error));
    }
    return SP_OK;
}

static sp_status check_on_gemm(const sp_race *race, sp_job *job, sp_candidate *candidate,
                               const sp_path *path, sp_error *error) {
    const sp_problem others[] = {
        {.m = 67,
         .n = 129,
         .k = 35,
         .layout = SP_COLUMN_MAJOR,
         .alpha = SP_OTHER,
         .beta = SP_OTHER,
         .offset = 5,
         .pad = 3},
        {.m = 3, .n = 1, .k = 7},
        {.m = 384, .n = 128, .k = 640, .transa = SP_TRANSPOSED, .transb = SP_TRANSPOSED},
        large_cube(race, job, candidate),
    };
    for (size_t i = 0; i < SP_COUNT(others) && candidate->fate <= SP_WON; i++) {
        sp_problem problem = others[i];
        if (!race->step->known)
            problem = (sp_problem){.m = problem.m, .n = problem.n, .k = problem.k, .beta = SP_ZERO};
        problem.precision = job->precision;
        problem.batch = problem.guard = 1;
        SP_TRY(check(race, job, candidate, &problem, path, error));
    }
    return SP_OK;
}

/* On the routine that was timed: at odd sizes, and at those that take its fast kernels. */
static sp_status check_on_own(const sp_race *race, sp_job *job, sp_candidate *candidate,
                              const sp_path *path, sp_error *error) {
    const sp_problem *timed = &race->field->problems->problem;
    sp_problem odd = sp_case_odd(timed);
    sp_workload cases = {0};
    sp_status status = sp_workload_add(&cases, &odd, 1, error);
    if (status == SP_OK)
        status = sp_cases_make_round(timed, 0, &cases, error);
    /* Small work-groups make few and long partial sums. Those lose accuracy where all terms are
     * positive, which in DOT they are not. */
    bool sums = timed->routine == SP_DOT && timed->precision != SP_HALF && !job->only_for;
    for (uint32_t routine = SP_NRM2; sums && routine <= SP_ASUM && status == SP_OK; routine++) {
        sp_problem sum = {routine, timed->precision, .n = timed->n};
        sp_problem_normalize(&sum);
        status = sp_workload_add(&cases, &sum, 1, error);
    }
    for (size_t i = 0; i < cases.count && status == SP_OK && candidate->fate <= SP_WON; i++)
        status = check(race, job, candidate, &cases.calls[i].problem, path, error);
    sp_workload_free(&cases);
    return status;
}

sp_status sp_candidate_check(const sp_race *race, sp_job *job, sp_candidate *candidate,
                             sp_error *error) {
    const sp_kernel *known = race->step->known;
    bool on_gemm = !known || (sp_kernel_index(known) < SP_GEMM_KERNELS &&
                              sp_problem_is_blocked(&race->field->problems->problem));
    sp_settings settings;
    sp_path path = sp_candidate_path(race, candidate, &settings);
    SP_TRY((on_gemm ? check_on_gemm : check_on_own)(race, job, candidate, &path, error));
    return race->step->known && job->failures ? check_record(race, job, candidate, path, error)
                                              : SP_OK;
}
