/* The order of a command's work. A stage tunes one precision after the other, and each of those is
 * verified and saved by itself. So the work that gains most is safe before the rest begins:
 *
 *   first look       Under a time limit, the routines that matter most get quick models, on the
 *                    first parameters of our paths.
 *   for the device   A program's routines are tuned for the device, unless they have been. Its
 *                    profile only refines that, and so the gain holds at other sizes.
 *   as asked         The command's own request follows. The store answers all that it repeats.
 *   hopeful kernels  Plain `tune` searches those of CLBlast's kernels that could still win. */
#include "base/part.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "search/plans/run.h"

#include <math.h>
#include <stdlib.h>

/* These take nearly all the time of most programs. */
static const sp_routine_set COMMON =
    SP_ROUTINE(SP_GEMM) | SP_ROUTINE(SP_GEMV_ROUTINE) | SP_ROUTINE(SP_TRSM) | SP_ROUTINE(SP_SYRK);
/* The share of a program's time limit that the device's results may take. */
static const double FOR_DEVICE_SHARE = 0.75;

typedef struct agenda_task {
    bool due;
    double weight;
    sp_tune_request request;
} agenda_task;

typedef struct agenda {
    const tune_options *options;
    sp_pipeline *pipeline;
    const sp_listener *files;
    tune_findings *findings;
    agenda_task tasks[STAGES][SP_PRECISIONS];
    uint32_t order[SP_PRECISIONS];
    sp_problem patterns[SP_PRECISIONS][PATTERNS_MAX], gemm[SP_PRECISIONS];
    unsigned have_parameters[SP_PRECISIONS]; /* the bit set of the kernels that are tuned already */
    sp_plan hopeful[SP_PRECISIONS];
    double started_ms;
    sp_part part;
} agenda;

/* The square root leaves some time for a precision that the program uses little. */
static double weight_of(const tune_options *t, uint32_t precision) {
    double ms = 0, flops = 0;
    for (size_t i = 0; i < t->recording.count; i++) {
        const sp_recorded *call = &t->recording.calls[i];
        ms += call->key.problem.precision == precision ? sp_recorded_ms(call) : 0;
    }
    for (size_t i = 0; i < t->workload.count; i++)
        if (t->workload.calls[i].problem.precision == precision)
            flops += sp_call_flops(&t->workload.calls[i]);
    return t->for_calls ? sqrt(sp_recording_ms(&t->recording) > 0 ? ms : flops) + 1e-3 : 1;
}

static sp_routine_set routines_of(const sp_workload *workload, uint32_t precision) {
    sp_routine_set routines = 0;
    for (size_t i = 0; i < workload->count; i++)
        if (workload->calls[i].problem.precision == precision)
            routines |= SP_ROUTINE(workload->calls[i].problem.routine);
    return routines & SP_COVERED;
}

/* The request of plain `tune`, for fewer routines. It has the same run in the store. */
static sp_tune_request for_device(agenda *a, uint32_t precision, sp_routine_set routines) {
    sp_tune_request request = a->options->request;
    a->gemm[precision] = (sp_problem){SP_GEMM, .precision = precision};
    sp_problem_normalize(&a->gemm[precision]);
    request.precision = precision;
    request.sweep.patterns = &a->gemm[precision];
    request.sweep.count = 1;
    request.sweep.modelled = routines;
    return request;
}

static sp_status list_tasks(agenda *a, uint32_t precision, sp_error *error) {
    const tune_options *t = a->options;
    agenda_task *look = &a->tasks[FIRST_LOOK][precision],
                *device = &a->tasks[FOR_DEVICE][precision], *asked = &a->tasks[AS_ASKED][precision];
    asked->due = tune_options_request(t, precision, a->patterns[precision], &asked->request);
    asked->weight = asked->request.plan && !t->for_calls ? 10 : 1;
    bool all_kernels = t->kernels == SP_EVERY_KERNEL;
    sp_routine_set wanted = t->for_calls ? routines_of(&t->workload, precision) : COMMON;
    if (!asked->due || !(t->plain || all_kernels) || asked->request.sweep.cubes_only || !wanted)
        return SP_OK;
    sp_standing standing;
    SP_TRY(sp_pipeline_standing(a->pipeline, precision, &standing, error));
    bool lacks = wanted & ~standing.modelled;
    *look = (agenda_task){lacks && t->limit_s > 0, 0.4,
                          t->plain ? asked->request : for_device(a, precision, wanted)};
    look->request.sweep.modelled = wanted;
    look->request.sweep.first_look = true;
    *device = (agenda_task){t->for_calls && (lacks || standing.incomplete || t->request.fresh), 0.7,
                            for_device(a, precision, wanted)};
    a->have_parameters[precision] = standing.kernels;
    return SP_OK;
}

static sp_status list_hopeful(agenda *a, uint32_t precision, sp_error *error) {
    const tune_options *t = a->options;
    unsigned kernels =
        a->findings->of[AS_ASKED][precision].tuned.tuning.hopeful & ~a->have_parameters[precision];
    if (!t->plain || !kernels || t->request.search.effort == SP_QUICK)
        return SP_OK;
    agenda_task *search = &a->tasks[HOPEFUL_KERNELS][precision];
    *search = (agenda_task){true, 1, a->tasks[AS_ASKED][precision].request};
    search->request.plan = &a->hopeful[precision];
    return sp_plan_for_kernels(kernels, precision, false, &a->hopeful[precision], error);
}

/* The weight of the tasks that have not begun, from that stage on. */
static double weight_left(const agenda *a, tune_stage first) {
    double weight = 0;
    for (tune_stage stage = first; stage < STAGES; stage++)
        for (uint32_t p = 0; p < SP_PRECISIONS; p++)
            if (a->tasks[stage][p].due && !a->findings->of[stage][p].begun)
                weight += a->tasks[stage][p].weight;
    return weight;
}

/* A program's own stage plans its time, and the others are stopped when theirs is over. */
static void set_time(const agenda *a, tune_stage stage, agenda_task *task) {
    const tune_options *t = a->options;
    bool plans = t->for_calls && stage == AS_ASKED;
    double end_ms =
               a->started_ms + 1e3 * t->limit_s * (t->for_calls && !plans ? FOR_DEVICE_SHARE : 1),
           left_s = fmax((end_ms - sp_clock_ms()) / 1e3, 1e-3);
    if (t->limit_s > 0 && plans)
        task->request.seconds = left_s * task->weight / weight_left(a, stage);
    else if (t->limit_s > 0)
        task->request.deadline_ms = end_ms;
    terminal_stop_at(task->request.deadline_ms);
}

/* Writes what was found, even if the work did not finish. */
static sp_status run_task(agenda *a, tune_stage stage, uint32_t precision, sp_error *error) {
    agenda_task *task = &a->tasks[stage][precision];
    struct tune_finding *found = &a->findings->of[stage][precision];
    set_time(a, stage, task);
    a->part.from = a->part.reached;
    a->part.to = a->part.from + (1 - a->part.from) * task->weight / weight_left(a, stage);
    found->begun = true;
    sp_status status = sp_pipeline_tune(a->pipeline, &task->request, &found->tuned, error);
    found->finished = status == SP_OK;
    found->tuned.header_only = stage == HOPEFUL_KERNELS;
    bool own_result = stage >= AS_ASKED || !a->options->for_calls;
    if (a->options->folder && own_result && (status == SP_OK || status == SP_INTERRUPTED))
        SP_TRY(sp_pipeline_write(a->pipeline, &found->tuned, a->options->folder, a->files, error));
    return status == SP_OK && stage == AS_ASKED ? list_hopeful(a, precision, error) : status;
}

static void name_unreached(const agenda_task *task, const sp_tuning *tuning, char *text,
                           size_t size) {
    const sp_tune_request *r = &task->request;
    size_t steps = 0;
    for (const sp_result *result = tuning->results.first; result; result = result->next)
        steps += result->kind == SP_STEP_RESULT && result->complete;
    sp_routine_set routines = tuning->unreached ? tuning->unreached
                              : r->plan || r->workload || r->sweep.cubes_only || !r->sweep.open
                                  ? 0
                                  : r->sweep.modelled;
    const char *before = *text ? "; " : "";
    for (size_t i = steps; r->plan && !routines && i < r->plan->count; i++, before = ", ")
        sp_text_append(text, size, "%s%s", before, r->plan->steps[i].name);
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        if (!(routines & SP_ROUTINE(routine)) ||
            !sp_problem_exists(&(sp_problem){routine, .precision = r->precision}))
            continue;
        sp_text_append(text, size, "%s%s", before, sp_routine_names[routine]);
        before = ", ";
    }
    sp_text_append(text, size, "%s%s in precision %s", *before == ',' ? "" : before,
                   *before == ',' ? ""
                   : r->workload  ? "the calls"
                                  : "the switch point",
                   sp_precision_names[r->precision]);
}

static sp_status run_stages(agenda *a, sp_error *error) {
    const tune_options *t = a->options;
    tune_findings *f = a->findings;
    for (tune_stage stage = 0; stage < STAGES; stage++) {
        if (stage == AS_ASKED && t->for_calls)
            SP_TRY(sp_pipeline_enter(a->pipeline, &t->profile, error));
        for (size_t i = 0; i < SP_PRECISIONS; i++) {
            uint32_t p = a->order[i];
            const agenda_task *task = &a->tasks[stage][p];
            if (task->due && (!f->out_of_time || (t->for_calls && stage == AS_ASKED))) {
                sp_status status = run_task(a, stage, p, error);
                if (status != SP_OK && (status != SP_INTERRUPTED || terminal_signalled()))
                    return status;
                f->out_of_time |= status != SP_OK;
            }
            if (task->due && !f->of[stage][p].finished && stage != FIRST_LOOK)
                name_unreached(task, &f->of[stage][p].tuned.tuning, f->unreached,
                               sizeof f->unreached);
        }
    }
    return SP_OK;
}

/* The clock shows the progress if it is further on. It does not claim the last tenth, since the end
 * cannot be cut short. */
static void progress(void *context, const char *doing, double fraction) {
    const agenda *a = context;
    double limit_s = a->options->limit_s, spent_s = (sp_clock_ms() - a->started_ms) / 1e3;
    sp_progress(&terminal, doing,
                limit_s > 0 ? fmax(fraction, fmin(spent_s / limit_s, 0.9)) : fraction);
}

static sp_status plan_and_run(agenda *a, sp_error *error) {
    const tune_options *t = a->options;
    for (uint32_t p = 0; p < SP_PRECISIONS; p++) {
        size_t at = p;
        for (; at > 0 && weight_of(t, a->order[at - 1]) < weight_of(t, p); at--)
            a->order[at] = a->order[at - 1];
        a->order[at] = p;
        SP_TRY(list_tasks(a, p, error));
    }
    double all = 0, count = 0;
    for (uint32_t p = 0; p < SP_PRECISIONS; p++) {
        all += a->tasks[AS_ASKED][p].due ? weight_of(t, p) : 0;
        count += a->tasks[AS_ASKED][p].due;
    }
    for (uint32_t p = 0; p < SP_PRECISIONS; p++)
        a->tasks[AS_ASKED][p].weight *= count * weight_of(t, p) / all;
    return run_stages(a, error);
}

sp_status tune_agenda_run(const tune_options *t, sp_pipeline *pipeline, const sp_listener *files,
                          tune_findings *findings, sp_error *error) {
    agenda *a = calloc(1, sizeof *a);
    if (!a)
        return sp_fail_memory(error);
    a->options = t;
    a->pipeline = pipeline;
    a->files = files;
    a->findings = findings;
    a->started_ms = sp_clock_ms();
    const sp_listener whole = {terminal.note, progress, terminal.poll, terminal.resume, a};
    sp_part_open(&a->part, &whole);
    pipeline->listener = &a->part.listener;
    sp_status status = plan_and_run(a, error);
    pipeline->listener = &terminal;
    terminal_end_progress();
    for (size_t p = 0; p < SP_PRECISIONS; p++)
        sp_plan_free(&a->hopeful[p]);
    free(a);
    return status;
}
