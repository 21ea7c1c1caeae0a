/* A kernel is worth the time of the calls that launch it. A call that has several paths counts for
 * the kernel of each, and for less the further that path is behind the fastest. The steps change
 * which path is the fastest, so this is worked out again before each of them. */
#include "search/workloads/weighing.h"

#include "workload/condense.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 2, MOST_PROBLEMS = 4, USUAL_BLOCK = 32 };
/* A longer call is made smaller, or a search would get through few candidates. */
static const double LONGEST_MS = 250;
static const double CLEAR_GAIN = 1.5;

sp_status sp_weighing_open(sp_weighing *weighing, const sp_workload *workload, sp_error *error) {
    weighing->count =
        sp_workload_condense(workload, weighing->job->precision, SP_WEIGHED_CALLS, weighing->calls);
    return weighing->count ? SP_OK : sp_fail_memory(error);
}

static bool is_long(const sp_rival *rival, size_t rounds, void *context) {
    (void)rounds, (void)context;
    return rival->series->least >= LONGEST_MS;
}

/* The time is infinite if the call failed. */
static sp_status time_of(sp_weighing *weighing, const sp_problem *problem, int path,
                         const sp_settings *settings, double *ms, sp_error *error) {
    sp_job *job = weighing->job;
    sp_settings launched = *settings;
    sp_settings_keep(&launched, sp_kernels_reaching(problem->routine, path));
    uint64_t key = sp_problem_hash(sp_settings_hash(&launched) + (uint64_t)path, problem);
    for (size_t i = 0; i < weighing->timed; i++) {
        *ms = weighing->timings[i].ms;
        if (weighing->timings[i].key == key)
            return SP_OK;
    }
    sp_tiling tiling = sp_setup_tiling(&job->setup, settings);
    bool faulty = path == SP_INDIRECT && sp_tiling_ignores_strides(&tiling, problem);
    sp_series series = {0};
    sp_status status = sp_sampler_rounds(
        &job->sampler, &(sp_rival){*problem, sp_path_of(path, settings), &series, NULL}, 1,
        (sp_stopping_rule){faulty ? 0 : SAMPLES, is_long, NULL}, error);
    *ms = sp_series_usable(&series) ? series.least : HUGE_VAL;
    sp_series_free(&series);
    if (weighing->timed < SP_WEIGHED_TIMINGS)
        weighing->timings[weighing->timed++] = (struct sp_weighing_timing){key, *ms};
    return status;
}

static void add(sp_stakes *stakes, const char *name, sp_call call) {
    size_t kernel = sp_kernel_index(sp_kernel_find(name));
    struct sp_stake *stake = &stakes->of[kernel];
    if (isinf(call.ms) || stake->count == SP_COUNT(stake->calls))
        return;
    stakes->shares[kernel] += call.ms * (double)call.count;
    stake->calls[stake->count++] = call;
}

/* CLBlast's fast kernels take whole blocks of a matrix that starts its buffer. */
static bool is_regular(const sp_problem *p, uint32_t rows, uint32_t columns) {
    return !(sp_problem_traits(p) & SP_HAS_OFFSETS) && rows % USUAL_BLOCK == 0 &&
           columns % USUAL_BLOCK == 0;
}

static void add_gemv(sp_stakes *stakes, sp_call call) {
    const sp_problem *p = &call.problem;
    bool by_rows = (p->layout == SP_ROW_MAJOR) == (p->transa == SP_PLAIN);
    add(stakes,
        !is_regular(p, p->m, p->k) ? "Xgemv"
        : by_rows                  ? "XgemvFastRot"
                                   : "XgemvFast",
        call);
}

/* One of the GEMV calls that the path makes, as runtime/gemv.c chooses them. */
static void add_as_gemv(sp_stakes *stakes, sp_call call) {
    const sp_problem p = call.problem;
    bool by_columns = p.n <= p.m;
    uint32_t calls = by_columns ? p.n : p.m;
    call.problem = (sp_problem){SP_GEMV_ROUTINE,
                                p.precision,
                                .m = by_columns ? p.m : p.n,
                                .k = p.k,
                                .layout = p.layout,
                                .transa = (by_columns ? p.transa != SP_PLAIN : p.transb == SP_PLAIN)
                                              ? SP_TRANSPOSED
                                              : SP_PLAIN,
                                .offset = p.offset};
    sp_problem_normalize(&call.problem);
    call.count *= calls;
    call.ms /= calls;
    add_gemv(stakes, call);
}

static void add_copy(sp_stakes *stakes, sp_call call) {
    static const char *const names[2][2] = {{"Pad", "Copy"}, {"Padtranspose", "Transpose"}};
    const sp_problem *p = &call.problem;
    add(stakes, names[p->transa != SP_PLAIN][is_regular(p, p->m, p->n) && !p->pad], call);
}

/* The indirect path copies each operand that is not whole tiles in the order that Xgemm wants. Each
 * copy is timed by itself, as an OMATCOPY. */
static sp_status add_copies(sp_weighing *weighing, const sp_settings *settings, sp_stakes *stakes,
                            sp_call call, sp_error *error) {
    const sp_problem *p = &call.problem;
    sp_tiling tiling = sp_setup_tiling(&weighing->job->setup, settings);
    const uint32_t tiles[SP_OPERANDS][2] = {
        {tiling.mwg, tiling.kwg}, {tiling.kwg, tiling.nwg}, {tiling.mwg, tiling.nwg}};
    sp_extent extents[SP_OPERANDS];
    sp_problem_extents(p, extents);
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_extent *e = &extents[i];
        bool by_rows = (p->layout == SP_ROW_MAJOR) != e->transposed,
             turns = by_rows != (i == SP_B || tiling.rotated),
             whole = tiling.known && e->rows % tiles[i][0] == 0 && e->columns % tiles[i][1] == 0 &&
                     !p->offset && !p->pad;
        if (!e->rows || (whole && !turns))
            continue;
        /* Results are copied out, and batches in, by the general kernels alone. */
        bool fast = whole && i != SP_C && p->batch == 1;
        sp_call copy = {
            .problem = {SP_OMATCOPY, p->precision, (uint32_t)e->rows, (uint32_t)e->columns,
                        .transa = turns ? SP_TRANSPOSED : SP_PLAIN, .offset = fast ? 0 : 16},
            .count = call.count * p->batch * (i == SP_C && p->beta != SP_ZERO ? 2 : 1)};
        sp_problem_normalize(&copy.problem);
        SP_TRY(time_of(weighing, &copy.problem, SP_INDIRECT, settings, &copy.ms, error));
        add_copy(stakes, copy);
    }
    return SP_OK;
}

static sp_status add_path(sp_weighing *weighing, const sp_settings *settings, sp_stakes *stakes,
                          sp_call call, int path, sp_error *error) {
    uint32_t routine = call.problem.routine;
    unsigned kernels = sp_kernels_reaching(routine, path);
    if (path == SP_DIRECT) {
        add(stakes, "XgemmDirect", call);
    } else if (path == SP_GEMV) {
        add_as_gemv(stakes, call);
    } else if (kernels >> SP_XGEMM_INDEX & 1) {
        add(stakes, SP_XGEMM, call);
        return add_copies(weighing, settings, stakes, call, error);
    } else if (routine == SP_GEMV_ROUTINE) {
        add_gemv(stakes, call);
    } else if (routine == SP_OMATCOPY) {
        add_copy(stakes, call);
    } else if (routine == SP_TRSV) {
        add(stakes, "Xgemv", call);
        add(stakes, sp_kernels[SP_TRSV_INDEX]->name, call);
    } else {
        add(stakes, sp_kernels[__builtin_ctz(kernels)]->name, call);
    }
    return SP_OK;
}

/* The time of the call on the kernels of ours that the policy gives it, or else infinite. */
static sp_status time_on_ours(sp_weighing *weighing, const sp_problem *problem, double *ms,
                              sp_error *error) {
    const sp_policy *policy = weighing->job->policy;
    const sp_variant *variant = policy ? sp_policy_assign(policy, problem).decision.variant : NULL;
    sp_settings settings;
    *ms = HUGE_VAL;
    if (!variant || variant->path->uses != SP_OUR_KERNELS)
        return SP_OK;
    sp_path path = sp_variant_path(variant, problem, policy->stock.threshold, &settings);
    return time_of(weighing, problem, path.kind, path.settings, ms, error);
}

sp_status sp_weighing_update(sp_weighing *weighing, const sp_settings *settings, sp_stakes *stakes,
                             sp_error *error) {
    double total = 0;
    memset(stakes, 0, sizeof *stakes);
    for (size_t c = 0; c < weighing->count; c++) {
        const sp_call *call = &weighing->calls[c];
        const bool has[SP_CLBLAST_PATHS] = {sp_routines[call->problem.routine].switches, true,
                                            sp_path_gemv_suits(&call->problem)};
        double ms[SP_CLBLAST_PATHS] = {HUGE_VAL, HUGE_VAL, HUGE_VAL}, best = HUGE_VAL;
        sp_progress(weighing->job->sampler.listener, "weighing the program's calls", 0);
        SP_TRY(time_on_ours(weighing, &call->problem, &best, error));
        /* A search must promise to beat our kernels clearly, and not only to draw level. */
        double ours = best /= CLEAR_GAIN;
        for (int path = 0; path < SP_CLBLAST_PATHS; path++) {
            if (has[path])
                SP_TRY(time_of(weighing, &call->problem, path, settings, &ms[path], error));
            best = fmin(best, ms[path]);
        }
        /* A call that fails on every path needs other parameters more than any that is slow. The
         * direct path has one kernel to mend, where the indirect one has five. */
        if (isinf(best))
            best = ms[has[SP_DIRECT] ? SP_DIRECT : SP_INDIRECT] = LONGEST_MS;
        for (int path = 0; path < SP_CLBLAST_PATHS; path++) {
            double count = ceil((double)call->count * pow(best / ms[path], 3));
            if (ms[path] <= sp_most_gained[path] * best)
                SP_TRY(add_path(weighing, settings, stakes,
                                (sp_call){call->problem, (uint64_t)count, ms[path]}, path, error));
        }
        total += (best == ours ? CLEAR_GAIN * best : best) * (double)call->count;
    }
    for (size_t i = 0; i < SP_KERNELS && total > 0; i++)
        stakes->shares[i] = fmin(stakes->shares[i] / total, 1);
    return SP_OK;
}

/* Halves the batch or else the longest side, and keeps that side's remainder by any tile. */
static bool halve(sp_problem *problem) {
    enum { TILE = 128 };
    sp_field longest = SP_F_BATCH;
    for (sp_field field = SP_F_M; field <= SP_F_K && problem->batch < 4; field++)
        if (sp_problem_uses(problem, field) &&
            sp_problem_get(problem, field) > sp_problem_get(problem, longest))
            longest = field;
    uint32_t size = sp_problem_get(problem, longest),
             less = longest == SP_F_BATCH ? size / 2 : size / 2 / TILE * TILE;
    sp_problem_set(problem, longest, size - less);
    sp_problem_normalize(problem);
    return less > 0;
}

sp_status sp_stake_problems(const struct sp_stake *stake, sp_workload *problems, sp_error *error) {
    sp_call chosen[MOST_PROBLEMS];
    size_t count = sp_calls_condense(stake->calls, stake->count, MOST_PROBLEMS, chosen);
    for (sp_call *call = chosen; call < chosen + count; call++) {
        double flops = sp_problem_flops(&call->problem);
        while (call->ms * sp_problem_flops(&call->problem) > LONGEST_MS * flops &&
               halve(&call->problem))
            continue;
        double calls = round((double)call->count * flops / sp_problem_flops(&call->problem));
        SP_TRY(sp_workload_add(problems, &call->problem, (uint64_t)fmin(calls, 1e15), error));
    }
    sp_workload_sort(problems);
    return count ? SP_OK : sp_fail_memory(error);
}
