/* TRSV's block size, over the candidates and at the size of CLBlast's own tuner. */
#include "clblast/family/family.h"
#include "database/submission.h"
#include "search/job.h"

enum { QUICK_RUNS = 3 };
static const sp_kernel *const kernel = &sp_family_trsv_routine;

static void settings_of(uint32_t block, sp_settings *settings) {
    settings->count = 1;
    settings->kernels[0] = sp_kernel_select(kernel, &(sp_parameters){0});
    settings->kernels[0].values[0] = block;
}

static sp_status measure(sp_job *job, sp_trsv_result *trsv, sp_error *error) {
    size_t runs = job->search.runs                 ? job->search.runs
                  : job->search.effort == SP_QUICK ? QUICK_RUNS
                                                   : SP_DEFAULT_RUNS;
    sp_settings settings[SP_TRSV_BLOCKS];
    sp_rival rivals[SP_TRSV_BLOCKS];
    for (size_t i = 0; i < SP_TRSV_BLOCKS; i++) {
        settings_of(trsv->blocks[i], &settings[i]);
        rivals[i] = (sp_rival){trsv->problem,
                               sp_path_clblast(job->info->threshold[job->precision], &settings[i]),
                               &trsv->series[i], NULL};
    }
    sp_progress(job->sampler.listener, "TRSV's block size", 0);
    return sp_sampler_rounds(&job->sampler, rivals, SP_TRSV_BLOCKS,
                             (sp_stopping_rule){.most = runs}, error);
}

/* A block size that has failed at any other size is ruled out too. */
static sp_status bar(const sp_job *job, uint32_t block, sp_series *series, sp_error *error) {
    sp_settings settings;
    settings_of(block, &settings);
    for (size_t i = 0; job->failures && i < job->failures->count; i++) {
        const sp_failure *failure = &job->failures->items[i];
        if (failure->problem.routine == SP_TRSV && series->outcome == SP_PASSED &&
            sp_failure_applies(failure, &job->setup, &settings))
            return sp_series_add(series, failure->outcome, 0, failure->cause, error);
    }
    return SP_OK;
}

static sp_status conclude(sp_job *job, sp_result *result, sp_error *error) {
    sp_trsv_result *trsv = &result->trsv;
    sp_section section = sp_job_section(job, kernel);
    sp_submission_arguments(&section, kernel->arguments, job->precision);
    sp_status status = SP_OK;
    for (size_t i = 0; i < SP_TRSV_BLOCKS && status == SP_OK; i++) {
        status = bar(job, trsv->blocks[i], &trsv->series[i], error);
        if (status == SP_OK && sp_series_usable(&trsv->series[i]))
            status = sp_section_add_single(&section, sp_kernel_parameter(kernel, 0),
                                           trsv->blocks[i], trsv->series[i].least, error);
    }
    result->value = section.count ? section.values[sp_section_best(&section)] : 0;
    if (section.count == 0 || !sp_job_keeps(job, result->complete ? SP_OK : SP_INTERRUPTED)) {
        sp_section_free(&section);
        return status;
    }
    return sp_job_keep(&job->sections, &section, status, error);
}

sp_status sp_job_trsv(sp_job *job, const sp_problem *pattern, sp_error *error) {
    sp_result *result = sp_job_result(job, SP_TRSV_RESULT, pattern);
    if (!result)
        return sp_fail_memory(error);
    result->trsv.problem = sp_problem_square(pattern, kernel->calls->m);
    for (uint32_t i = 0; i < SP_TRSV_BLOCKS; i++)
        result->trsv.blocks[i] = (i + 1) * kernel->spans[0]->on_gpu[0];
    sp_sampler before = job->sampler;
    sp_status status = measure(job, &result->trsv, error);
    sp_job_close(job, result, &before, status);
    SP_TRY(conclude(job, result, error));
    job->no_safe_choice |= !result->value && status == SP_OK;
    return status;
}
