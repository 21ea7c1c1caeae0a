/* Checks the leading candidate before it is declared the winner. It must be right on odd sizes, in
 * other layouts, on a large cube, and on every call that other parameters got wrong. The pipeline
 * later verifies the plan's result as a whole, on every routine that it reaches. */
#include "base/text.h"
#include "search/kernels/race.h"
#include "verify/verifier.h"

#include <math.h>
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

/* The largest power of two up to 2048 that takes a few seconds, and well within the call limit. */
static sp_problem large_cube(const sp_race *race, const sp_job *job,
                             const sp_candidate *candidate) {
    sp_problem large = sp_problem_square(&(sp_problem){.precision = job->precision}, 2048);
    double ms_per_flop =
        candidate->series->least / sp_problem_flops(&race->field->problems->problem);
    double most_ms =
        job->search.limit_ms > 0 ? fmin(job->search.limit_ms / 2, LARGE_CHECK_MS) : LARGE_CHECK_MS;
    while (large.m > 256 && (ms_per_flop * sp_problem_flops(&large) > most_ms ||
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

/* A failure on record with the candidate's own parameters puts it out at once. */
static sp_status add_failed(sp_verifier *v, const sp_race *race, sp_job *job,
                            sp_candidate *candidate, sp_error *error) {
    for (size_t i = job->failures->count; i-- > 0 && candidate->fate <= SP_WON;) {
        const sp_failure *failure = &job->failures->items[i];
        if (!(failure->overridden >> sp_kernel_index(race->step->known) & 1) ||
            !sp_failures_blame_kernels(job->failures, failure, &job->setup))
            continue;
        if (sp_failure_applies(failure, &job->setup, v->on.settings)) {
            sp_sample sample = {.outcome = failure->outcome};
            sp_text_copy(sample.cause, sizeof sample.cause, failure->cause);
            sp_candidate_judge(candidate, race, job, &failure->problem, &sample);
        } else if (sp_verifier_left(v) < MOST_ON_RECORD && !was_timed(race, &failure->problem)) {
            SP_TRY(sp_verifier_add(v, &failure->problem, failure->path, error));
        }
    }
    return SP_OK;
}

static sp_status add_gemm(sp_verifier *v, sp_problem large, int path, sp_error *error) {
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
        large};
    for (size_t i = 0; i < SP_COUNT(others); i++) {
        sp_problem problem = others[i];
        if (v->on.engine == SP_ON_USER_KERNEL)
            problem = (sp_problem){.m = problem.m, .n = problem.n, .k = problem.k, .beta = SP_ZERO};
        problem.precision = v->precision;
        problem.batch = problem.guard = 1;
        SP_TRY(sp_verifier_add(v, &problem, path, error));
    }
    return SP_OK;
}

static sp_status run(sp_verifier *v, const sp_race *race, sp_job *job, sp_candidate *candidate,
                     sp_error *error) {
    while (candidate->fate <= SP_WON && sp_verifier_left(v)) {
        sp_sampler quiet = {.timer = job->sampler.timer, .tolerant = true};
        sp_problem problem;
        sp_sample sample;
        SP_TRY(sp_poll(job->sampler.listener, error));
        SP_TRY(sp_verifier_next(v, &quiet, &problem, &sample, error));
        job->sampler.device_ms += quiet.device_ms;
        /* A check that is too long for the device says nothing against the candidate. */
        if (!sp_sample_is_too_long(&sample))
            sp_candidate_judge(candidate, race, job, &problem, &sample);
    }
    return SP_OK;
}

static sp_status check(sp_verifier *v, const sp_race *race, sp_job *job, sp_candidate *candidate,
                       sp_error *error) {
    const sp_kernel *known = race->step->known;
    const sp_problem *timed = &race->field->problems->problem;
    int path = known && known->direct ? SP_DIRECT : SP_INDIRECT;
    if (!known || (sp_kernel_index(known) < SP_GEMM_KERNELS && sp_problem_is_blocked(timed)))
        SP_TRY(add_gemm(v, large_cube(race, job, candidate), path, error));
    else
        SP_TRY(sp_verifier_add_odd(v, *timed, path, error));
    for (size_t i = 0; known && !sp_problem_is_blocked(timed) && i < race->field->problem_count;
         i++)
        SP_TRY(sp_verifier_add_sum(v, &race->field->problems[i].problem, path, error));
    SP_TRY(run(v, race, job, candidate, error));
    if (known && job->failures)
        SP_TRY(add_failed(v, race, job, candidate, error));
    return run(v, race, job, candidate, error);
}

sp_status sp_candidate_check(const sp_race *race, sp_job *job, sp_candidate *candidate,
                             sp_error *error) {
    sp_settings settings;
    sp_verifier v = {job->info, job->precision,
                     .on = sp_candidate_path(race, candidate, &settings)};
    sp_status status = check(&v, race, job, candidate, error);
    sp_verifier_free(&v);
    return status;
}
