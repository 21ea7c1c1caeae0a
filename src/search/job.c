#include "search/job.h"

sp_result *sp_job_result(sp_job *job, sp_result_kind kind, const sp_problem *pattern) {
    sp_result *result = sp_results_add(&job->results, kind, pattern);
    if (!result)
        return NULL;
    result->kernel_parameters = job->setup.overrides;
    sp_settings_keep(&result->kernel_parameters, SP_GEMM_KERNEL_SET);
    result->previous = job->previous;
    result->stock_threshold = job->info ? job->info->threshold[job->precision] : 0;
    return result;
}

void sp_job_close(const sp_job *job, sp_result *result, const sp_sampler *before,
                  sp_status status) {
    const sp_sampler *now = &job->sampler;
    result->failures += now->failed + now->wrong - before->failed - before->wrong;
    result->device_ms += now->device_ms - before->device_ms;
    result->complete = status == SP_OK;
}

sp_bounds sp_job_bounds(const sp_job *job) {
    sp_bounds bounds = sp_failures_bounds(job->failures, &job->setup);
    return job->limits ? sp_bounds_meet(bounds, *job->limits) : bounds;
}

sp_section sp_job_section(const sp_job *job, const sp_kernel *kernel) {
    return sp_section_start(job->info ? job->info : &sp_replayed_device, job->precision,
                            kernel->family, kernel->tuned);
}

bool sp_job_keeps(sp_job *job, sp_status status) {
    bool keeps = status != SP_INTERRUPTED || job->keeps_unfinished;
    job->left_unfinished |= !keeps;
    return keeps;
}

sp_status sp_job_keep(sp_db *sections, sp_section *section, sp_status status, sp_error *error) {
    if (status == SP_OK)
        return sp_db_add(sections, section, error);
    sp_section_free(section);
    return status;
}

void sp_job_free(sp_job *job) {
    sp_variants_free(&job->offered);
    sp_results_free(&job->results);
    sp_db_free(&job->sections);
    sp_db_free(&job->single_size);
}

const double sp_most_gained[SP_CLBLAST_PATHS] = {
    [SP_DIRECT] = 2.5, [SP_INDIRECT] = 5, [SP_GEMV] = 2.5};
