/* Host or device is another switch point: the same search, with OpenBLAS as the path for small
 * sizes and the tuned device as the path for large ones. */
#include "formats/json.h"
#include "job/job.h"

static void add_sizes(cJSON *sizes, const sp_sweep *sweep) {
    for (size_t i = 0; i < sweep->count; i++) {
        const sp_point *point = &sweep->points[i];
        if (!sp_point_measured(point))
            continue;
        sp_problem problem = sp_problem_square(&sweep->pattern, point->size);
        cJSON *item = sp_json_append(sizes);
        cJSON_AddNumberToObject(item, "size", point->size);
        sp_result_series(item, "host", &point->series[SP_DIRECT], sp_problem_flops(&problem));
        sp_result_series(item, "device", &point->series[SP_INDIRECT], sp_problem_flops(&problem));
    }
}

/* `*from` is 0 for never. */
static sp_status compare(sp_job *job, const sp_sweep *model, bool transfers, cJSON *sizes,
                         uint32_t *from, sp_error *error) {
    sp_path paths[SP_PATHS] = {[SP_DIRECT] = {.engine = SP_ON_HOST},
                               [SP_INDIRECT] = sp_path_clblast(job->threshold, job->settings)};
    paths[SP_INDIRECT].transfers = transfers;
    sp_sweep sweep;
    sp_score score = {0};
    sp_search_report report;
    sp_status status = sp_sweep_like(&sweep, model, error);
    if (status == SP_OK)
        status = sp_search_run(&sweep, paths, &job->search, &job->sampler, &report, error);
    if (status == SP_OK)
        status = sp_score_sweep(&sweep, job->search.objective, &score, error);
    bool worth = status == SP_OK && score.found && score.chosen < sweep.count &&
                 sweep.points[score.chosen].faster == SP_INDIRECT;
    *from = worth ? sweep.points[score.chosen].size : 0;
    add_sizes(sizes, &sweep);
    sp_score_free(&score);
    sp_sweep_free(&sweep);
    return status;
}

sp_status sp_job_host(sp_job *job, const sp_sweep *sweep, cJSON *result, cJSON *for_database,
                      sp_error *error) {
    static const char *const keys[2][3] = {
        {"device_from", "sizes", "Without"},
        {"device_from_with_transfers", "sizes_with_transfers", "With"}};
    if (job->precision == SP_HALF) {
        sp_result_note(result, "OpenBLAS has no half precision to compare the device with.");
        return SP_OK;
    }
    cJSON *host = cJSON_AddObjectToObject(result, "host");
    uint32_t from[2];
    for (int i = 0; i < 2; i++)
        SP_TRY(
            compare(job, sweep, i == 1, cJSON_AddArrayToObject(host, keys[i][1]), &from[i], error));
    cJSON *stored = sp_json_append(for_database);
    for (int i = 0; i < 2; i++) {
        sp_json_put(host, keys[i][0], from[i] ? cJSON_CreateNumber(from[i]) : cJSON_CreateNull());
        sp_json_put(stored, keys[i][0], from[i] ? cJSON_CreateNumber(from[i]) : cJSON_CreateNull());
        if (from[i])
            sp_result_note(result,
                           "%s the transfers, the device beats the host's OpenBLAS from size %u.",
                           keys[i][2], from[i]);
        else
            sp_result_note(
                result,
                "%s the transfers, the device never beats the host's OpenBLAS in this sweep.",
                keys[i][2]);
    }
    char text[SP_PROBLEM_TEXT];
    sp_problem kind = sp_problem_square(&sweep->pattern, 1);
    sp_problem_format(&kind, text);
    sp_json_put_text(stored, "problem", "%s", text);
    return SP_OK;
}
