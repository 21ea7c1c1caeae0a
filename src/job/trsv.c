/* TRSV's block size, over the candidates and at the size of CLBlast's own tuner. */
#include "base/text.h"
#include "formats/json.h"
#include "job/job.h"

#define PARAMETER "TRSV_BLOCK_SIZE"
enum { SIZE = 1024, BLOCKS = 4, BLOCK_STEP = 8, QUICK_RUNS = 3 };

static uint32_t block_size(size_t i) {
    return (uint32_t)(i + 1) * BLOCK_STEP;
}

static sp_status measure(sp_job *job, const sp_problem *problem, sp_series series[BLOCKS],
                         sp_error *error) {
    size_t runs = job->search.runs                 ? job->search.runs
                  : job->search.effort == SP_QUICK ? QUICK_RUNS
                                                   : SP_DEFAULT_RUNS;
    for (size_t taken = 0; taken < runs * BLOCKS; taken++) {
        sp_path path = sp_path_clblast(job->info->threshold[job->precision], "");
        sp_text_format(path.settings, sizeof path.settings, "TrsvRoutine: " PARAMETER "=%u",
                       block_size(taken % BLOCKS));
        sp_progress(job->sampler.listener, path.settings, (double)taken / (double)(runs * BLOCKS));
        SP_TRY(sp_sampler_take(&job->sampler, problem, &path, &series[taken % BLOCKS], error));
    }
    return SP_OK;
}

sp_status sp_job_trsv(sp_job *job, const sp_problem *pattern, sp_error *error) {
    sp_problem problem = sp_problem_square(pattern, SIZE);
    sp_series series[BLOCKS] = {{0}};
    sp_sampler before = job->sampler;
    sp_status status = measure(job, &problem, series, error), added = SP_OK;
    cJSON *result = sp_job_result(job, "trsv", pattern, PARAMETER),
          *candidates = cJSON_AddArrayToObject(result, "candidates");
    const sp_kernel *kernel = sp_kernel_find("TrsvRoutine");
    sp_section section = sp_section_start(job->info, job->precision, kernel->family, kernel->tuned);
    sp_json_put_text(section.head, "arg_n", "%d", SIZE);
    for (size_t i = 0; i < BLOCKS; i++) {
        cJSON *item = sp_json_append(candidates);
        cJSON_AddNumberToObject(item, "value", block_size(i));
        sp_result_series(item, "time", &series[i], sp_problem_flops(&problem));
        if (sp_series_usable(&series[i]) && added == SP_OK)
            added = sp_job_row(&section, PARAMETER, block_size(i), series[i].least, error);
        sp_series_free(&series[i]);
    }
    if (section.count) {
        cJSON_AddNumberToObject(result, "value", section.values[sp_section_best(&section)]);
        if (added == SP_OK)
            added = sp_db_add(&job->sections, &section, error);
    } else {
        cJSON_AddNullToObject(result, "value");
        sp_result_note(result, "No block size worked, so none is chosen or saved.");
        job->no_safe_choice |= status == SP_OK;
    }
    sp_section_free(&section);
    sp_result_close(result, &job->sampler, &before, status);
    return added == SP_OK ? status : added;
}
