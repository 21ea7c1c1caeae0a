/* The stage that ends a tuning of kernels. It times calls on stock CLBlast and under the saved
 * result, and a routine that is not faster is left to stock CLBlast. A kernel is searched on one
 * routine, and others launch it in other ways: TRSV runs GEMV's kernels on narrow blocks.
 *
 * A winner's own times flatter it, since it was chosen for them. So these are taken anew, in turns,
 * and never come from the store. Each is a median, so that one lucky call decides nothing. */
#include "base/text.h"
#include "pipeline/stages.h"
#include "workload/condense.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ROUNDS = 3, ROUNDS = 9, MOST_ROUNDS = 27, PROGRAM_CALLS = 16 };
/* A long call needs fewer rounds, and one whose times are within this factor gets more. Past the
 * time limit, one round settles a gain of the last factor. */
static const double ENOUGH_MS = 600, CLOSE = 1.25, FAR = 2;
/* No driver takes this long to load what it has compiled before. */
static const double COMPILE_MS = 1000;
static const double HOST_MS = 3000;

#define R SP_ROUTINE
/* The calls that stand for each routine, where there is no program. */
static const struct {
    sp_routine_set routines;
    sp_problem call;
} typical[] = {
    {R(SP_GEMM), {.m = 1000, .n = 1000, .k = 1000}},
    {R(SP_GEMM), {.m = 100, .n = 100, .k = 100}},
    {R(SP_SYRK) | R(SP_SYR2K) | R(SP_HERK) | R(SP_HER2K), {.m = 512, .k = 512}},
    {R(SP_TRSM), {.m = 256, .n = 256}},
    {R(SP_OMATCOPY), {.m = 1024, .n = 1024}},
    {R(SP_OMATCOPY), {.m = 1024, .n = 1024, .transa = SP_TRANSPOSED}},
    {R(SP_GEMV_ROUTINE), {.m = 2048, .k = 2048}},
    {R(SP_GEMV_ROUTINE), {.m = 2048, .k = 2048, .layout = SP_COLUMN_MAJOR}},
    {R(SP_GEMV_ROUTINE), {.m = 1000, .k = 1000}},
    {R(SP_TRSV) | R(SP_SYMV) | R(SP_HEMV) | R(SP_TRMV), {.m = 1024}},
    {R(SP_GER) | R(SP_SYR) | R(SP_SYR2) | R(SP_HER) | R(SP_HER2), {.m = 1024, .n = 1024}},
    {R(SP_AXPY) | R(SP_COPY) | R(SP_SCAL) | R(SP_SWAP) | R(SP_HAD), {.n = 4194304}},
    {R(SP_AXPY_BATCHED), {.n = 262144, .batch = 8}},
    {SP_REDUCING, {.n = 2097152}},
    {R(SP_IM2COL) | R(SP_COL2IM) | R(SP_CONVGEMM), {.m = 64, .n = 32, .k = 32, .batch = 4}},
};

enum { STOCK, TUNED, SIDES };

typedef struct comparer {
    const sp_stages *stages;
    sp_configuration tuned;
    sp_setup stock;
    sp_guard guards[SIDES];
    sp_settings is_assigned;
    sp_sampler samplers[SIDES]; /* of the current call */
    sp_series series[SIDES];
    double first_ms[SIDES];
    bool as_program;
    double end_ms, call_end_ms; /* for all calls, and for the current one */
    double load_ms[SP_ROUTINES][SIDES];
    sp_routine_set shares_kernels; /* some tuned call runs on those that stock's has loaded */
} comparer;

static sp_request request_of(comparer *c, int side, const sp_problem *problem) {
    uint32_t threshold = c->stages->info->threshold[problem->precision];
    sp_request request = {*problem, sp_path_stock(problem, threshold), .purpose = SP_CHECK};
    if (side == TUNED) {
        sp_assignment assigned = sp_policy_assign(&c->tuned.policy, problem);
        request.path =
            sp_variant_path(assigned.decision.variant, problem, threshold, &c->is_assigned);
    }
    return request;
}

static double median_of(sp_series *series) {
    return sp_series_usable(series) && series->good == series->count
               ? sp_median(series->ms, series->count)
               : 0;
}

static bool is_decided(const sp_rival *rivals, size_t rounds, void *context) {
    comparer *c = context;
    /* The worker is new, so a first sample loads kernels as a program does. It makes one call more
     * than the second. */
    for (int side = 0; side < SIDES && rounds <= 2; side++) {
        double second_ms = c->samplers[side].device_ms - c->first_ms[side];
        if (rounds == 1)
            c->first_ms[side] = c->samplers[side].device_ms;
        else
            c->load_ms[rivals->problem.routine][side] +=
                fmax(c->first_ms[side] - second_ms - c->series[side].least, 0);
    }
    double stock = median_of(&c->series[STOCK]), tuned = median_of(&c->series[TUNED]);
    bool close = stock < CLOSE * tuned && tuned < CLOSE * stock;
    return (!close && rounds >= ROUNDS) ||
           (rounds >= LEAST_ROUNDS && (stock * (double)rounds > ENOUGH_MS * (close ? 3 : 1) ||
                                       sp_clock_ms() > c->call_end_ms)) ||
           (stock > FAR * tuned && sp_clock_ms() > c->end_ms);
}

static sp_status compare(comparer *c, struct sp_comparison *row, sp_tuning *tuning,
                         const sp_listener *listener, sp_error *error) {
    sp_rival rivals[SIDES];
    for (int side = 0; side < SIDES; side++) {
        sp_request r = request_of(c, side, &row->problem);
        bool faulty =
            sp_guard_fault(c->guards[side].setup, &r.problem, sp_path_index(&r.path, &r.problem));
        c->series[side] = (sp_series){0};
        c->samplers[side] = (sp_sampler){.timer = &c->guards[side].timer,
                                         .listener = listener,
                                         .tolerant = true,
                                         .as_program = c->as_program};
        /* Stock runs first, so that it loads the kernels which both sides use. */
        rivals[side == STOCK] =
            (sp_rival){r.problem, r.path, faulty ? NULL : &c->series[side], &c->samplers[side]};
        if (side == TUNED && sp_path_index(&r.path, &r.problem) < SP_PATHS &&
            !sp_settings_kernels(r.path.settings))
            c->shares_kernels |= R(r.problem.routine);
    }
    sp_status status = sp_sampler_rounds(NULL, rivals, SIDES,
                                         (sp_stopping_rule){MOST_ROUNDS, is_decided, c}, error);
    for (int side = 0; side < SIDES; side++) {
        tuning->wrong |= c->samplers[side].wrong > 0;
        row->ms[side] = median_of(&c->series[side]);
        sp_series_free(&c->series[side]);
    }
    return status;
}

/* A user should know if the calls would be faster without the device. A host that needs long to
 * show that has lost. */
static sp_status time_host(sp_timer *timer, bool as_program, sp_tuning *tuning, sp_error *error) {
    const sp_path host = {.engine = SP_ON_HOST, .settings = &sp_no_settings};
    double end_ms = sp_clock_ms() + HOST_MS;
    for (size_t i = 0;
         i < tuning->comparison_count && tuning->precision != SP_HALF && sp_clock_ms() < end_ms;
         i++) {
        struct sp_comparison *row = &tuning->comparisons[i];
        sp_sample sample = {0};
        SP_TRY(timer->sample(timer, &(sp_request){row->problem, host, .as_program = as_program},
                             &sample, error));
        row->host_ms = sample.outcome == SP_PASSED ? sample.ms : 0;
    }
    return SP_OK;
}

/* Puts them into the result's rows, and returns how many they are. */
static size_t list_typical(const sp_stages *s, unsigned kernels, sp_tuning *tuning) {
    size_t count = 0;
    for (size_t i = 0; i < SP_COUNT(typical); i++) {
        for (uint32_t routine = 0; routine < SP_ROUTINES && count < SP_MOST_COMPARED; routine++) {
            sp_problem problem = typical[i].call;
            problem.routine = routine;
            problem.precision = s->precision;
            sp_problem_normalize(&problem);
            unsigned reaching =
                sp_kernels_reaching(routine, SP_DIRECT) | sp_kernels_reaching(routine, SP_INDIRECT);
            if (typical[i].routines & R(routine) && kernels & reaching &&
                sp_problem_exists(&problem) && !sp_fault_unavoidable(&problem) &&
                sp_device_check_memory(s->info, &problem, NULL) == SP_OK)
                tuning->comparisons[count++].problem = problem;
        }
    }
    return count;
}

/* Every routine gets at least one call. */
static size_t list_of_program(const sp_workload *workload, sp_tuning *tuning) {
    sp_call calls[PROGRAM_CALLS];
    size_t count = sp_workload_condense(workload, tuning->precision, PROGRAM_CALLS, calls);
    sp_routine_set listed = 0;
    for (size_t i = 0; i < count; i++) {
        tuning->comparisons[i].problem = calls[i].problem;
        listed |= R(calls[i].problem.routine);
    }
    for (size_t i = 0; i < workload->count && count < SP_MOST_COMPARED; i++) {
        const sp_problem *problem = &workload->calls[i].problem;
        if (problem->precision != tuning->precision || listed & R(problem->routine))
            continue;
        tuning->comparisons[count++].problem = *problem;
        listed |= R(problem->routine);
    }
    return count;
}

static sp_status compare_all(comparer *c, size_t count, sp_tuning *tuning,
                             const sp_listener *listener, sp_error *error) {
    sp_request stock[SP_MOST_COMPARED] = {0};
    for (size_t i = 0; i < count; i++)
        stock[i] = request_of(c, STOCK, &tuning->comparisons[i].problem);
    /* A check is not held to the limit on one call, so it is made only where there is none. A
     * program has had its own calls compiled. */
    sp_timer *timer = &c->guards[STOCK].timer;
    if (c->guards[STOCK].limit_ms == 0 && !c->as_program)
        SP_TRY(timer->prepare(timer, stock, count, error));
    for (size_t i = 0; i < count; i++) {
        sp_progress(listener, "stock against tuned", (double)i / (double)count);
        double now = sp_clock_ms();
        c->call_end_ms = now + (c->end_ms - now) / (double)(count - i + 1);
        SP_TRY(compare(c, &tuning->comparisons[i], tuning, listener, error));
        tuning->comparison_count++;
    }
    return SP_OK;
}

static bool is_timed(const struct sp_comparison *row) {
    return row->ms[STOCK] > 0 && row->ms[TUNED] > 0;
}

static void judge(sp_tuning *tuning, uint32_t routine, double speedup) {
    tuning->speedups[routine] = fmax(sp_text_round(speedup, 3), 0.001);
    tuning->not_faster |= sp_speedup_is_too_small(tuning->speedups[routine]) ? R(routine) : 0;
}

/* Adds calls that take `ms` on stock CLBlast, and that gain as the compared call does. */
static void add_like(sp_total *total, const struct sp_comparison *row, double calls, double ms) {
    bool has_host = row->host_ms > 0 && (total->calls == 0 || total->host_ms > 0);
    *total = (sp_total){total->calls + calls, total->stock_ms + ms,
                        total->tuned_ms + ms * row->ms[TUNED] / row->ms[STOCK],
                        has_host ? total->host_ms + ms * row->host_ms / row->ms[STOCK] : 0};
}

static void list_total(sp_tuning *tuning, uint32_t routine, sp_total total) {
    total.tuned_ms = tuning->not_faster & R(routine) ? total.stock_ms : total.tuned_ms;
    tuning->totals[routine] = total;
    tuning->listed |= R(routine);
}

/* A few calls say nothing of what the switch surface gains on the others. So the routines that it
 * covers are not judged here. Their kernels have beaten stock's in the search. */
static void judge_typical(sp_tuning *tuning) {
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        sp_total total = {0};
        double logs = 0;
        for (size_t i = 0; i < tuning->comparison_count; i++) {
            const struct sp_comparison *row = &tuning->comparisons[i];
            if (row->problem.routine != routine || !is_timed(row))
                continue;
            logs += log(row->ms[STOCK] / row->ms[TUNED]);
            add_like(&total, row, 1, row->ms[STOCK]);
        }
        if (total.calls > 0 && routine >= SP_TRSM)
            judge(tuning, routine, exp(logs / total.calls));
        if (total.calls > 0)
            list_total(tuning, routine, total);
    }
}

static const struct sp_comparison *nearest_to(const sp_tuning *tuning, const sp_problem *problem) {
    const struct sp_comparison *nearest = NULL;
    double least = HUGE_VAL;
    for (size_t i = 0; i < tuning->comparison_count; i++) {
        const struct sp_comparison *row = &tuning->comparisons[i];
        double distance = sp_problem_distance(problem, &row->problem);
        if (problem->routine == row->problem.routine && is_timed(row) && distance < least) {
            least = distance;
            nearest = row;
        }
    }
    return nearest;
}

/* A driver without a cache compiles in every run of the program, and a short run does not repay
 * more of that. */
static void judge_routine(const comparer *c, uint32_t routine, const sp_total *total, bool recorded,
                          sp_tuning *tuning) {
    const double *own = c->load_ms[routine];
    double load[SIDES] = {own[STOCK],
                          own[TUNED] + (c->shares_kernels & R(routine) ? own[STOCK] : 0)},
           more = load[TUNED] - load[STOCK];
    judge(tuning, routine,
          total->stock_ms / (total->tuned_ms + (recorded && more > COMPILE_MS ? more : 0)));
    tuning->load_ms[STOCK] += load[STOCK];
    tuning->load_ms[TUNED] += load[tuning->not_faster & R(routine) ? STOCK : TUNED];
}

/* A call keeps the time that was recorded for it, and gains as the nearest compared call does. Only
 * the comparison's ratio is used, since the machine's speed may have changed since the recording.
 * A routine that could not be timed on both sides has only its recorded time. */
static void judge_program(const comparer *c, const sp_workload *workload, sp_tuning *tuning) {
    sp_total totals[SP_ROUTINES] = {0};
    for (const sp_call *call = workload->calls; call < workload->calls + workload->count; call++) {
        if (call->problem.precision != tuning->precision)
            continue;
        const struct sp_comparison *nearest = nearest_to(tuning, &call->problem);
        sp_total *total = &totals[call->problem.routine];
        double count = (double)call->count, ms = call->ms > 0 || !nearest
                                                     ? call->ms
                                                     : nearest->ms[STOCK] *
                                                           sp_problem_flops(&call->problem) /
                                                           sp_problem_flops(&nearest->problem);
        if (nearest)
            add_like(total, nearest, count, count * ms);
        else
            *total =
                (sp_total){.calls = total->calls + count, .stock_ms = total->stock_ms + count * ms};
    }
    tuning->listed = 0;
    for (uint32_t routine = 0; routine < SP_ROUTINES; routine++) {
        if (totals[routine].tuned_ms > 0)
            judge_routine(c, routine, &totals[routine], workload->calls->ms > 0, tuning);
        if (totals[routine].calls > 0)
            list_total(tuning, routine, totals[routine]);
    }
}

/* Each section keeps the figures of the routines that launch its kernel, so that they lapse when
 * it is replaced. */
static sp_status save(sp_stages *s, sp_tuned *tuned, sp_error *error) {
    for (size_t i = 0; i < tuned->sections.count; i++) {
        sp_section *section = &tuned->sections.sections[i];
        const sp_kernel *kernel = sp_kernel_find(section->family);
        sp_routine_set reached = kernel ? sp_kernel_routines(kernel) : 0;
        for (uint32_t routine = 0; routine < SP_ROUTINES; routine++)
            if (reached & R(routine) || (sp_section_is_switch(section) && sp_switches(routine)))
                section->extras.speedups[routine] = tuned->tuning.speedups[routine];
    }
    sp_changes none;
    return sp_stages_commit(s, &tuned->sections, &none, error);
}

sp_status sp_stages_compare(sp_stages *s, const sp_workload *workload, double end_ms,
                            sp_timer *timer, const sp_listener *listener, sp_tuned *tuned,
                            sp_error *error) {
    sp_tuning *tuning = &tuned->tuning;
    comparer *c = calloc(1, sizeof *c);
    if (!c)
        return sp_fail_memory(error);
    sp_target applying = sp_stages_applying(s);
    sp_status status = sp_db_resolve(&s->pipeline->db, &applying, NULL, &c->tuned, error);
    c->stages = s;
    c->end_ms = end_ms;
    c->as_program = workload != NULL;
    c->tuned.policy.table.on_stock = 0;
    c->stock = c->tuned.setup;
    c->stock.overrides.count = c->stock.fallback.count = 0;
    for (int side = 0; side < SIDES; side++) {
        c->guards[side] = s->guard;
        c->guards[side].setup = side == STOCK ? &c->stock : &c->tuned.setup;
        c->guards[side].inner = timer;
    }
    size_t count = workload ? list_of_program(workload, tuning)
                            : list_typical(s, sp_db_kernels(&tuned->sections), tuning);
    if (status == SP_OK)
        status = compare_all(c, count, tuning, listener, error);
    if (status == SP_OK)
        status = time_host(timer, c->as_program, tuning, error);
    if (status == SP_OK && workload)
        judge_program(c, workload, tuning);
    else if (status == SP_OK)
        judge_typical(tuning);
    sp_configuration_free(&c->tuned);
    free(c);
    SP_TRY(status);
    return save(s, tuned, error);
}
