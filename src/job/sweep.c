/* Tuning T over square sizes, for one or several kinds of call. */
#include "base/array.h"
#include "base/text.h"
#include "formats/json.h"
#include "formats/timing_table.h"
#include "job/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct part {
    sp_sweep sweep;
    sp_score score;
    cJSON *result;
} part;

static void add_table(sp_job *job, const sp_sweep *sweep, bool alone) {
    char name[SP_PROBLEM_TEXT + 8], *text;
    size_t size;
    sp_problem named = alone ? (sp_problem){.routine = sweep->pattern.routine,
                                            .precision = sweep->pattern.precision}
                             : sweep->pattern;
    sp_problem_label(&named, false, name);
    for (char *c = name; (c = strpbrk(c, " =")); c++)
        *c = *c == ' ' ? '_' : '-';
    sp_text_append(name, sizeof name, ".csv");
    FILE *out = sp_sweep_measured(sweep) ? open_memstream(&text, &size) : NULL;
    if (!out)
        return;
    sp_timing_table_write(out, sweep);
    if (fclose(out) == 0)
        cJSON_AddStringToObject(job->files, name, text);
    free(text);
}

static void add_report(cJSON *result, const sp_job *job, const sp_search_report *report,
                       const sp_sweep *sweep, sp_status status) {
    cJSON_AddStringToObject(result, "effort", sp_effort_names[job->search.effort]);
    cJSON_AddStringToObject(result, "objective", sp_objective_names[job->search.objective]);
    cJSON_AddStringToObject(result, "stopped", report->stopped);
    cJSON_AddBoolToObject(result, "settled", report->settled);
    sp_json_add_rounded(result, "drift", report->drift, 4);
    if (report->disturbed)
        sp_result_note(result,
                       "The machine was disturbed (samples spread by %.0f%%, the reference size "
                       "drifted by %.0f%%)%s.",
                       100 * sweep->noise, 100 * report->drift,
                       job->search.runs || job->search.effort == SP_EXHAUSTIVE
                           ? ""
                           : ", so more samples were allowed");
    if (!report->settled && status == SP_OK && cJSON_IsNumber(sp_json_get(result, "value")))
        sp_result_note(result, "The result did not settle. Close other programs and use --fresh, "
                               "or raise --runs or --effort.");
}

static sp_status sweep_part(sp_job *job, const sp_sweep_job *what, const sp_problem *pattern,
                            part *p, sp_error *error) {
    SP_TRY(sp_sweep_like(&p->sweep, what->grid, error));
    p->sweep.pattern = *pattern;
    sp_path paths[SP_PATHS];
    sp_path_pair(paths, job->settings);
    sp_sampler before = job->sampler;
    sp_search_report report;
    sp_status status = sp_search_run(&p->sweep, paths, &job->search, &job->sampler, &report, error);
    SP_TRY(sp_score_sweep(&p->sweep, job->search.objective, &p->score, error));
    p->result = sp_job_result(job, "sweep", pattern, SP_SWITCH_PARAMETER);
    if (pattern->routine == SP_TRSM && job->info) {
        if (status == SP_OK)
            status = sp_job_rescore_trsm(job, &p->sweep, &p->score, p->result, error);
        /* Until the candidates are timed, the scores would treat its size as a GEMM's. */
        p->score.found &= status == SP_OK;
    }
    sp_result_sweep(p->result, &p->sweep, &p->score,
                    job->info ? job->info->threshold[job->precision] : 0);
    add_report(p->result, job, &report, &p->sweep, status);
    sp_result_close(p->result, &job->sampler, &before, status);
    size_t same_routine = 0;
    for (size_t i = 0; i < what->count; i++)
        same_routine += what->patterns[i].routine == pattern->routine;
    add_table(job, &p->sweep, same_routine == 1);
    return status;
}

static void add_joint(sp_job *job, const part *parts, size_t count, const sp_score *joint) {
    cJSON *item = sp_json_append(job->joint);
    cJSON_AddStringToObject(item, "precision", sp_precision_names[job->precision]);
    cJSON *losses = cJSON_AddArrayToObject(item, "parts");
    sp_result_candidates(item, joint);
    for (size_t i = 0; i < count && joint->found; i++) {
        const sp_candidate *own = &parts[i].score.candidates[parts[i].score.chosen],
                           *shared = &parts[i].score.candidates[joint->chosen];
        double loss = (1 + shared->regret) / (1 + own->regret) - 1;
        cJSON *entry = sp_json_append(losses);
        cJSON_AddStringToObject(entry, "label", sp_json_text(parts[i].result, "label"));
        cJSON_AddNumberToObject(entry, "value", own->value);
        sp_json_add_rounded(entry, "loss", loss, 6);
        cJSON_AddNumberToObject(parts[i].result, "joint_value", shared->value);
        sp_json_add_rounded(parts[i].result, "joint_loss", loss, 6);
    }
}

/* Names the kinds of call, unless they are just the one that CLBlast's tuner times. */
static void name_problem(sp_section *section, const sp_sweep_job *what) {
    char label[SP_PROBLEM_TEXT];
    uint64_t hash = sp_hash(SP_HASH_START, what->patterns, what->count * sizeof *what->patterns);
    sp_problem_label(what->patterns, false, label);
    if (what->count > 1)
        sp_json_put_text(section->head, "arg_problem", "%s and %zu more (%08" PRIx32 ")", label,
                         what->count - 1, (uint32_t)hash);
    else if (what->patterns->routine != SP_GEMM || strchr(label, '='))
        sp_json_put_text(section->head, "arg_problem", "%s", label);
}

/* Whoever reads a section takes its lowest score. So it leaves out the candidates that are unsafe,
 * and any that CLBlast's formula ranks, once rounded, level with the chosen one or above it. */
static sp_status fill_section(sp_section *section, const sp_sweep_job *what, const sp_score *score,
                              sp_error *error) {
    sp_json_put_text(section->head, "arg_from", "%u", what->from);
    sp_json_put_text(section->head, "arg_to", "%u", what->to);
    sp_json_put_text(section->head, "arg_step", "%u", what->step);
    name_problem(section, what);
    const sp_candidate *chosen = &score->candidates[score->chosen];
    for (size_t i = 0; i < sp_score_listed(score); i++) {
        const sp_candidate *candidate = &score->candidates[i];
        if (candidate == chosen ||
            (!candidate->unsafe && sp_job_round(candidate->score) > sp_job_round(chosen->score)))
            SP_TRY(sp_job_row(section, SP_SWITCH_PARAMETER, candidate->value, candidate->score,
                              error));
    }
    return SP_OK;
}

static sp_status follow_up(sp_job *job, const sp_sweep_job *what, const part *p, cJSON *hosts,
                           bool first_gemm, sp_error *error) {
    sp_sampler before = job->sampler;
    sp_status status = first_gemm ? sp_job_skinny(job, &p->sweep.pattern, p->result, error) : SP_OK;
    if (status == SP_OK && what->host)
        status = sp_job_host(job, &p->sweep, p->result, hosts, error);
    sp_result_close(p->result, &job->sampler, &before, status);
    return status;
}

/* `status` is how the sweeps ended. */
static sp_status conclude(sp_job *job, const sp_sweep_job *what, const part *parts, size_t count,
                          const sp_score *joint, sp_status status, sp_error *error) {
    if (what->count > 1)
        add_joint(job, parts, count, joint);
    job->no_safe_choice |= !joint->found && status == SP_OK;
    if (!joint->found)
        return status;
    job->threshold = joint->candidates[joint->chosen].value;
    job->has_threshold = true;
    static const sp_device_info replayed = {
        .identity = {"default", "replay", "", "replay"}, .name = "replay", .vendor = "replay"};
    sp_section section =
        sp_section_start(job->info ? job->info : &replayed, job->precision, SP_SWITCH_FAMILY,
                         sp_kernel_find(SP_SWITCH_KERNEL)->tuned);
    if (what->host)
        sp_section_put_own(&section, "host", cJSON_CreateArray());
    for (size_t i = 0; i < count && status == SP_OK && job->info; i++)
        status = follow_up(job, what, &parts[i], sp_section_own(&section, "host"),
                           i == 0 && what->patterns->routine == SP_GEMM, error);
    sp_status added = fill_section(&section, what, joint, error);
    if (added == SP_OK)
        added = sp_db_add(&job->sections, &section, error);
    sp_section_free(&section);
    return added == SP_OK ? status : added;
}

void sp_sweep_job_use(sp_sweep_job *what, const sp_sweep *grid) {
    what->grid = grid;
    what->from = grid->points[0].size;
    what->step = grid->count > 1 ? grid->points[1].size - what->from : 1;
    what->to = grid->points[grid->count - 1].size + what->step;
}

sp_status sp_job_sweep(sp_job *job, const sp_sweep_job *what, sp_error *error) {
    part *parts = calloc(what->count, sizeof *parts);
    const sp_score **scores = calloc(what->count, sizeof(const sp_score *));
    sp_status status = parts && scores ? SP_OK : sp_fail_memory(error);
    size_t started = 0, scored = 0;
    for (; started < what->count && status == SP_OK; started++) {
        status = sweep_part(job, what, &what->patterns[started], &parts[started], error);
        if (status == SP_OK || parts[started].score.found)
            scores[scored++] = &parts[started].score;
    }
    sp_score joint = {0};
    if (scored) {
        sp_status joined = sp_score_join(scores, scored, job->search.objective, &joint, error);
        status =
            joined == SP_OK ? conclude(job, what, parts, scored, &joint, status, error) : joined;
    }
    sp_score_free(&joint);
    for (size_t i = 0; i < started; i++) {
        sp_sweep_free(&parts[i].sweep);
        sp_score_free(&parts[i].score);
    }
    free(parts);
    free(scores);
    return status;
}
