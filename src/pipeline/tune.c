/* Tuning one precision. A round resolves, measures and verifies. If verifying finds a failure that
 * the choice did not allow for, the next round chooses again: the store answers all that was timed
 * before, so that costs only the new samples. */
#include "base/part.h"
#include "base/text.h"
#include "measure/replay.h"
#include "measure/sums.h"
#include "measure/watchdog.h"
#include "pipeline/stages.h"
#include "report/result_json.h"
#include "report/workload_json.h"
#include "search/plans/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROUNDS = 16 };

typedef struct tuner {
    sp_pipeline *pipeline;
    const sp_tune_request *request;
    sp_stages *stages;
    sp_listener listener; /* the pipeline's, without the notes that later rounds would repeat */
    sp_part part;         /* over that, so that the stages have one progress */
    uint64_t *told;
    sp_index told_index;
    sp_target target;
    sp_configuration start, earlier; /* without and with the results of the same plan */
    sp_bounds limits;
    sp_schedule schedule;
    sp_job job;
    sp_verification verification;
    sp_sums sums;
    sp_run run;
} tuner;

static void note_once(void *context, const char *text) {
    tuner *t = context;
    uint64_t key = sp_hash(SP_HASH_START, text, strlen(text));
    size_t at, count = t->told_index.count;
    uint64_t *grown = sp_index_obtain(&t->told_index, t->told, &key, &at);
    if (grown)
        t->told = grown;
    if (at == count)
        sp_note(t->pipeline->listener, "%s", text);
}

static void pass_progress(void *context, const char *doing, double fraction) {
    sp_progress(((tuner *)context)->pipeline->listener, doing, fraction);
}

static sp_status pass_poll(void *context) {
    return sp_poll(((tuner *)context)->pipeline->listener, NULL);
}

static sp_status open_tuner(sp_pipeline *p, const sp_tune_request *request, bool speaks,
                            tuner **opened, sp_error *error) {
    tuner *t = *opened = calloc(1, sizeof *t);
    if (!t)
        return sp_fail_memory(error);
    t->pipeline = p;
    t->request = request;
    t->schedule.started_ms = sp_clock_ms();
    t->schedule.seconds = request->seconds;
    t->listener = (sp_listener){speaks ? note_once : NULL, pass_progress, pass_poll, NULL, t};
    sp_part_open(&t->part, &t->listener);
    t->told_index = (sp_index){.item_size = sizeof *t->told, .key_size = sizeof *t->told};
    t->limits = (sp_bounds){0, SP_THRESHOLD_MAX};
    for (size_t i = 0; request->plan && i < request->plan->count; i++)
        sp_workload_explain(&request->plan->steps[i].problems, &t->listener);
    return sp_stages_open(p, request->precision, &t->listener, &t->stages, error);
}

static void end_round(tuner *t) {
    sp_job_free(&t->job);
    sp_configuration_free(&t->start);
    sp_configuration_free(&t->earlier);
}

/* Moves the job's results out, and with `accepted` its sections too. */
static void hand_over(sp_job *job, bool accepted, sp_tuned *tuned) {
    tuned->tuning.precision = job->precision;
    tuned->tuning.results = job->results;
    job->results = (sp_results){0};
    if (!accepted)
        return;
    tuned->sections = job->sections;
    tuned->single_size = job->single_size;
    job->sections = job->single_size = (sp_db){0};
}

static void close_tuner(tuner *t) {
    if (!t)
        return;
    end_round(t);
    sp_run_close(&t->run);
    sp_stages_close(t->stages);
    sp_index_free(&t->told_index);
    free(t->told);
    free(t);
}

static bool has_one_size(const sp_workload *workload) {
    size_t products = 0;
    for (size_t i = 0; workload && i < workload->count; i++)
        products += sp_switches(workload->calls[i].problem.routine);
    return products == 1;
}

/* A plan does not start from its own earlier results, or no rerun would repeat a candidate. */
static sp_status resolve(tuner *t, sp_error *error) {
    sp_stages *s = t->stages;
    end_round(t);
    t->target = sp_stages_measuring(s);
    SP_TRY(sp_db_resolve(&s->known, &t->target, NULL, &t->earlier, error));
    t->target.ignored_plan = t->request->plan ? t->request->plan->name : NULL;
    s->replaced_plan = t->pipeline->profile ? t->target.ignored_plan : NULL;
    if (s->replaced_plan)
        sp_db_drop_plan(&s->known, &(sp_db_filter){.precision = -1}, s->replaced_plan);
    s->workload = t->request->workload;
    s->recorded = t->request->recorded;
    SP_TRY(sp_stages_resolve(s, &t->target, &t->listener, &t->start, error));
    char changes[2];
    uint32_t before_look = t->pipeline->so_far[s->precision].previous;
    t->job =
        (sp_job){.sampler = {.timer = &s->guard.timer, .listener = &t->part.listener},
                 .search = t->request->search,
                 .info = s->info,
                 .precision = s->precision,
                 .setup = t->start.setup,
                 .earlier = &t->earlier.setup,
                 .shared = !t->pipeline->profile,
                 .previous = before_look ? before_look : s->saved.policy.threshold,
                 .keeps_previous = s->saved.tuned && s->saved.swept &&
                                   !sp_configuration_stale(&t->earlier, 1U << SP_SWITCH_INDEX,
                                                           s->info, changes, sizeof changes),
                 .failures = &s->known.failures,
                 .limits = &t->limits,
                 .policy = &s->saved.policy,
                 .guide = t->pipeline->guide.precision == s->precision ? NULL : &t->pipeline->guide,
                 .keeps_unfinished = t->request->save_incomplete,
                 .inner = &t->pipeline->backend->inner[s->precision]};
    const sp_workload *calls = t->pipeline->profile ? t->request->workload : NULL;
    for (size_t i = 0; calls && i < calls->count; i++)
        if (calls->calls[i].problem.precision == s->precision)
            t->job.only_for |= SP_ROUTINE(calls->calls[i].problem.routine);
    /* A profile's new sections take the place of those that held its T and its surface. */
    const sp_section *source = s->saved.sources[SP_SWITCH_INDEX];
    t->job.keeps_previous &= !(s->replaced_plan && source && source->extras.in_profile);
    t->job.variants =
        t->job.keeps_previous || !t->pipeline->profile ? &s->saved.policy.variants : NULL;
    s->guard.setup = &t->job.setup;
    s->guard.one_size = has_one_size(t->request->workload);
    /* The user's program makes the calls of a workload anyway. */
    bool chosen = t->request->search.limit_ms > 0 || t->request->workload;
    s->guard.limit_ms = chosen ? t->request->search.limit_ms : sp_watchdog_default_ms(s->info);
    t->job.search.limit_ms = s->guard.limit_ms;
    t->job.search.steady = !sp_device_is_host(s->info);
    return SP_OK;
}

enum { MEASURING, VERIFYING, COMPILING, COMPARING, PLAN_STAGES };

/* Gives the stage its share of the progress, and returns the seconds of all stages of a plan. */
static double begin_stage(tuner *t, size_t stage) {
    const sp_plan *plan = t->request->plan;
    if (!plan) {
        static const double ends[] = {0, 0.95, 0.98, 1, 1};
        t->part.from = ends[stage];
        t->part.to = ends[stage + 1];
        return 0;
    }
    double ends[PLAN_STAGES] = {1 + sp_plan_estimate_s(plan, plan->count, &t->job)};
    double verifying = t->request->workload ? ends[MEASURING] / 5 : sp_plan_verifying_s(plan);
    ends[VERIFYING] = ends[MEASURING] + verifying;
    ends[COMPILING] = ends[VERIFYING] + verifying / 4;
    ends[COMPARING] = ends[COMPILING] + (t->request->workload  ? verifying
                                         : plan->named_kernels ? verifying / 3
                                                               : 0);
    t->part.from = stage ? ends[stage - 1] / ends[COMPARING] : 0;
    t->part.to = ends[stage] / ends[COMPARING];
    return ends[COMPARING];
}

static sp_status measure(const sp_tune_request *request, sp_schedule *schedule, sp_job *job,
                         sp_error *error) {
    if (request->plan && request->workload)
        return sp_plan_run_for(request->plan, request->workload, schedule, job, &request->sweep,
                               error);
    if (request->plan)
        return sp_plan_run(request->plan, job, &request->sweep, error);
    if (request->workload)
        return sp_job_workload(job, request->workload, error);
    sp_sweep_job sweep = request->sweep;
    const sp_problem *last = &sweep.patterns[sweep.count - 1];
    bool trsv = job->info && last->routine == SP_TRSV;
    sweep.count -= trsv;
    if (sweep.count)
        SP_TRY(sp_job_sweep(job, &sweep, error));
    return trsv ? sp_job_trsv(job, last, error) : SP_OK;
}

static sp_status verify(tuner *t, sp_tuning *tuning, sp_error *error) {
    sp_verification *v = &t->verification;
    SP_TRY(sp_job_stamp(&t->job, NULL, t->pipeline->profile != NULL, error));
    sp_status status = sp_stages_verify(t->stages, &t->job, &t->target, &t->start.setup, v, error);
    tuning->verified = status == SP_OK && v->safe && t->job.sections.count;
    /* A plan's candidate that proves wrong is only a candidate that loses. */
    tuning->wrong |= t->job.sampler.wrong && !(t->request->plan && v->kernels_to_blame);
    if (status == SP_OK && !v->kernels_to_blame)
        t->limits = sp_bounds_meet(t->limits, v->bounds);
    return status;
}

static bool is_out_of_time(const tuner *t) {
    return t->request->deadline_ms > 0 && sp_clock_ms() >= t->request->deadline_ms;
}

/* Moves the time limit, unless the user has interrupted the work. With 0 there is none. */
static void set_deadline(const tuner *t, double ms) {
    const sp_listener *listener = t->pipeline->listener;
    if (t->request->deadline_ms > 0 && listener && listener->resume &&
        (is_out_of_time(t) || sp_poll(listener, NULL) == SP_OK))
        listener->resume(listener->context, ms);
}

/* Returns SP_INTERRUPTED for a result that is incomplete, verified or not. */
static sp_status run_rounds(tuner *t, sp_tuning *tuning, sp_error *error) {
    const sp_listener *listener = t->pipeline->listener;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (round > 0)
            SP_TRY(resolve(t, error));
        sp_run_rewind(&t->run);
        begin_stage(t, MEASURING);
        sp_status status = measure(t->request, &t->schedule, &t->job, error);
        bool wanted = status == SP_INTERRUPTED && t->job.sections.count &&
                      (t->request->save_incomplete || is_out_of_time(t));
        if (status != SP_OK && !wanted) {
            tuning->wrong |= t->job.sampler.wrong > 0;
            return status;
        }
        if (t->job.out_of_reach)
            return sp_fail(error, SP_FAILED,
                           "no size could be timed within the limit on one call; raise it with "
                           "--call-limit");
        /* The time limit does not cut verifying short, or the work before it would be lost. */
        set_deadline(t, 0);
        if (wanted && listener && listener->resume)
            listener->resume(listener->context, 0);
        begin_stage(t, VERIFYING);
        SP_TRY(verify(t, tuning, error));
        if (status != SP_OK)
            return sp_fail(error, status, "interrupted");
        if (t->verification.safe)
            break;
    }
    tuning->unsolved = t->job.no_safe_choice || !t->verification.safe;
    return SP_OK;
}

/* Confirms that CLBlast switches at the new T. */
static sp_status apply(tuner *t, sp_tuning *tuning, sp_error *error) {
    const sp_setup *setup = &t->verification.setup;
    sp_tiling tiling = sp_setup_tiling(setup, &setup->overrides);
    uint32_t stock_threshold = t->stages->info->threshold[tuning->precision],
             threshold = t->job.threshold;
    tuning->fault = sp_tiling_any_fault(&tiling);
    tuning->fault_is_ours = sp_settings_find(&setup->overrides, SP_XGEMM) != NULL;
    sp_path path = sp_path_clblast(threshold ? threshold : stock_threshold, &setup->overrides);
    sp_backend *backend = t->pipeline->backend;
    SP_TRY(backend->apply(backend, tuning->precision, &path, error));
    tuning->applied = threshold != 0;
    return SP_OK;
}

/* A replay that changes nothing leaves the result as it was first stored, with its gain. */
static sp_status store_result(tuner *t, const sp_tuning *tuning, bool complete, sp_error *error) {
    /* Nor does work that was not saved replace the command's first look. */
    if (!tuning->listed && t->pipeline->so_far[tuning->precision].previous && !t->request->plan)
        return SP_OK;
    bool repeated = t->run.taken == 0 && t->run.reused > 0 && t->job.previous == t->job.threshold;
    if (complete && repeated && t->run.had_result)
        return SP_OK;
    char *text = sp_tuning_print(tuning, t->stages->info);
    sp_status status =
        text ? sp_run_save_result(&t->run, text, complete, error) : sp_fail_memory(error);
    free(text);
    return status;
}

static void total_workload(const sp_workload_result *workload, sp_tuning *tuning) {
    for (const sp_shape *s = workload->shapes; s < workload->shapes + workload->count; s++) {
        const struct sp_timed *winner = sp_choice_winner(&s->choice);
        sp_total *total = &tuning->totals[s->call.problem.routine];
        double count = (double)s->call.count;
        if (!winner || s->stock_ms == 0)
            continue;
        *total = (sp_total){total->calls + count, total->stock_ms + count * s->stock_ms,
                            total->tuned_ms + count * winner->ms, 0};
        tuning->listed |= SP_ROUTINE(s->call.problem.routine);
    }
}

/* A routine that the job has not reached keeps the figures of the command's earlier tunings, whose
 * models stay in force. */
static sp_status gather(tuner *t, bool accepted, sp_tuning *tuning, sp_error *error) {
    struct sp_so_far *so_far = &t->pipeline->so_far[tuning->precision];
    sp_guide *guide = &t->pipeline->guide;
    for (const sp_result *r = t->job.results.first; r; r = r->next) {
        const sp_surface_result *surface = r->kind == SP_SWEEP_RESULT ? &r->sweep.surface : NULL;
        if (r->kind == SP_WORKLOAD_RESULT && accepted && !t->request->plan)
            total_workload(&r->workload, tuning);
        tuning->unreached |= surface ? surface->unreached : 0;
        if (!surface || !accepted || t->request->workload)
            continue;
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            if (surface->learnt & SP_ROUTINE(routine))
                so_far->totals[routine] = surface->totals[routine];
        so_far->listed |= surface->learnt;
        so_far->previous = t->request->sweep.first_look && surface->learnt ? t->job.previous : 0;
        tuning->hopeful |= surface->hopeful;
        if (!t->request->sweep.first_look && !guide->variants.count) {
            guide->precision = tuning->precision;
            SP_TRY(sp_variants_add_all(&guide->variants, &surface->variants, error));
        }
    }
    if (accepted && !t->request->workload && !tuning->listed) {
        memcpy(tuning->totals, so_far->totals, sizeof tuning->totals);
        tuning->listed = so_far->listed;
    }
    return SP_OK;
}

/* Whatever `status` says, the wrong results are committed and the results are handed over. */
static sp_status conclude(tuner *t, sp_status status, sp_tuned *tuned, sp_error *error) {
    sp_tuning *tuning = &tuned->tuning;
    bool accepted = tuning->verified && !(tuning->wrong && t->request->refuse_after_wrong);
    if (status == SP_OK && accepted)
        status = apply(t, tuning, error);
    bool complete = status == SP_OK && !t->request->sweep.first_look;
    accepted &= status == SP_OK || status == SP_INTERRUPTED;
    if (complete) {
        sp_run_finish(&t->run);
        sp_text_copy(tuning->measured_at, sizeof tuning->measured_at, t->run.finished);
    }
    if (status == SP_INTERRUPTED && !accepted && (t->job.sections.count || t->job.left_unfinished))
        sp_note(&t->listener,
                t->request->save_incomplete
                    ? "the incomplete result was not saved, since it was not verified"
                    : "the incomplete result was not saved; --save-incomplete saves it");
    tuning->run = t->run.id;
    tuning->reused = t->run.reused;
    tuning->threshold = t->job.threshold;
    tuning->verified_calls = t->verification.calls - t->verification.failed;
    tuning->unverified_calls = t->verification.failed;
    tuning->verified_exact = t->verification.exact;
    tuning->verified_routines = t->verification.routines;
    sp_error later;
    sp_status kept = gather(t, accepted, tuning, &later);
    if (kept == SP_OK)
        kept = sp_job_stamp(&t->job, complete ? t->run.finished : NULL,
                            t->pipeline->profile != NULL, &later);
    hand_over(&t->job, accepted && kept == SP_OK, tuned);
    if (kept == SP_OK)
        kept = sp_stages_commit(t->stages, &tuned->sections, &tuning->changes, &later);
    tuning->saved = kept == SP_OK && accepted && t->pipeline->saves && t->pipeline->database;
    sp_status stored = store_result(t, tuning, complete, kept == SP_OK ? &later : NULL);
    kept = kept == SP_OK ? stored : kept;
    bool failed_before = status != SP_OK && status != SP_INTERRUPTED;
    return kept == SP_OK || failed_before ? status : sp_fail(error, kept, "%s", later.message);
}

static sp_status begin(tuner *t, sp_error *error) {
    sp_stages *s = t->stages;
    t->sums = sp_sums_over(t->pipeline->backend);
    SP_TRY(sp_stages_recall(s, error));
    SP_TRY(
        sp_stages_recheck(s, t->request->fresh, t->request->plan != NULL, &t->sums.timer, error));
    SP_TRY(resolve(t, error));
    s->guard.inner = &t->run.timer;
    return sp_stages_open_run(s, t->request, &t->job.setup, &t->sums.timer, &t->run, error);
}

/* The result is saved by now, so the time limit may end this without any loss. */
static sp_status precompile(tuner *t, sp_tuning *tuning, sp_error *error) {
    begin_stage(t, COMPILING);
    set_deadline(t, t->request->deadline_ms);
    sp_status status =
        sp_stages_precompile(t->stages, t->request, t->job.sampler.listener, tuning, error);
    set_deadline(t, 0);
    return status == SP_INTERRUPTED && is_out_of_time(t) ? SP_OK : status;
}

sp_status sp_pipeline_tune(sp_pipeline *p, const sp_tune_request *request, sp_tuned *tuned,
                           sp_error *error) {
    tuner *t;
    *tuned = (sp_tuned){.tuning = {.precision = request->precision,
                                   .profile = p->profile ? p->profile->name : NULL}};
    sp_status status = open_tuner(p, request, true, &t, error);
    if (status == SP_OK)
        status = begin(t, error);
    if (status == SP_OK)
        status = conclude(t, run_rounds(t, &tuned->tuning, error), tuned, error);
    tuned->posts_kernels = request->plan && request->plan->named_kernels && !request->workload;
    if (status == SP_OK && tuned->tuning.saved && p->backend->compiles &&
        !request->sweep.first_look)
        status = precompile(t, &tuned->tuning, error);
    /* Kernels that were saved when the time ran out must still prove faster than stock's. */
    bool cut = status == SP_INTERRUPTED && t && is_out_of_time(t);
    if ((status == SP_OK || cut) && request->plan && (request->workload || tuned->posts_kernels) &&
        tuned->sections.count) {
        begin_stage(t, COMPARING);
        double end_ms = t->schedule.started_ms + request->seconds * 1e3;
        status = sp_stages_compare(t->stages, request->workload,
                                   request->seconds > 0 || cut ? end_ms : HUGE_VAL, &t->sums.timer,
                                   &t->part.listener, tuned, error);
        if (status == SP_OK)
            status = store_result(t, &tuned->tuning, !cut, error);
        if (status == SP_OK && cut)
            status = sp_fail(error, SP_INTERRUPTED, "interrupted");
    }
    close_tuner(t);
    return status;
}

static sp_status check_memory(const sp_device_info *info, const sp_tune_request *request,
                              sp_error *error) {
    for (size_t i = 0; request->workload && i < request->workload->count; i++)
        SP_TRY(sp_device_check_memory(info, &request->workload->calls[i].problem, error));
    const sp_sweep *grid = request->sweep.grid;
    for (size_t i = 0; !request->workload && i < request->sweep.count; i++) {
        uint32_t size = grid->points[request->sweep.open ? 0 : grid->count - 1].size;
        sp_problem needed = sp_problem_square(&request->sweep.patterns[i], size);
        SP_TRY(sp_device_check_memory(info, &needed, error));
    }
    return SP_OK;
}

sp_status sp_pipeline_check(sp_pipeline *p, const sp_tune_request *request, sp_tuned *preview,
                            sp_error *error) {
    SP_TRY(check_memory(p->backend->info, request, error));
    tuner *t;
    sp_status status = open_tuner(p, request, preview != NULL, &t, error);
    if (status == SP_OK && request->plan)
        status = resolve(t, error);
    if (status == SP_OK && request->plan && !request->workload)
        status = sp_plan_preview(request->plan, &t->job, error);
    if (status == SP_OK && preview) {
        preview->tuning.estimated_s = begin_stage(t, MEASURING);
        hand_over(&t->job, false, preview);
    }
    close_tuner(t);
    return status;
}

static sp_status replay_space(const sp_pipeline *p, const sp_tune_request *request, sp_tuned *tuned,
                              sp_error *error) {
    sp_job job = {.sampler.listener = p->listener,
                  .search = request->search,
                  .precision = request->precision};
    sp_status status = sp_plan_replay(request->plan->steps, request->space, &job, error);
    hand_over(&job, false, tuned);
    sp_job_free(&job);
    return status;
}

sp_status sp_pipeline_replay(sp_pipeline *p, const sp_tune_request *request, sp_tuned *tuned,
                             sp_error *error) {
    sp_replay replay;
    *tuned = (sp_tuned){0};
    if (request->space)
        return replay_space(p, request, tuned, error);
    SP_TRY(sp_replay_open(&replay, request->sweep.grid, error));
    sp_job job = {.sampler = {.timer = &replay.timer, .listener = p->listener},
                  .search = request->search,
                  .precision = request->precision};
    sp_status status = measure(request, NULL, &job, error);
    if (status == SP_OK)
        status = sp_job_stamp(&job, NULL, false, error);
    if (status == SP_OK)
        status = sp_db_add_measured(&p->db, &job.sections, error);
    tuned->tuning.unsolved = job.no_safe_choice;
    hand_over(&job, status == SP_OK, tuned);
    sp_job_free(&job);
    sp_replay_close(&replay);
    return status;
}
