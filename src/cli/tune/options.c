/* From the command line of `tune` to what it is to measure. */
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "input/plan_file.h"
#include "input/timing_table.h"
#include "input/workload_csv.h"
#include "search/plans/run.h"

/* With the recording before it, that is about three minutes. */
static const double PROGRAM_SECONDS = 150;

static sp_status add_shapes(tune_options *t, const sp_problem *pattern, sp_error *error) {
    const arguments *args = t->args;
    sp_problem problem = *pattern;
    if (pattern->routine == SP_TRSV)
        return sp_fail(error, SP_BAD_INPUT,
                       "trsv has no paths to choose between; tune it without shapes");
    if (!sp_switches(pattern->routine) && !t->for_calls && !args->values[OPT_WORKLOAD])
        return sp_fail(
            error, SP_BAD_INPUT,
            "%s has no switch point, so single shapes are not timed; tune it without shapes",
            sp_routine_names[pattern->routine]);
    for (size_t i = 0; i < args->shape_count; i++) {
        SP_TRY(sp_problem_parse_shape(&problem, args->shapes[i], error));
        SP_TRY(sp_workload_add(&t->workload, &problem, 1, error));
    }
    if (!args->values[OPT_M] && !args->values[OPT_N] && !args->values[OPT_K])
        return SP_OK;
    for (sp_field field = SP_F_M; field <= SP_F_K; field++) {
        if (!args->values[OPT_ROUTINE + field])
            return sp_fail(error, SP_BAD_INPUT, "-m, -n and -k go together; -%s is missing",
                           sp_field_names[field]);
        SP_TRY(sp_problem_parse_field(&problem, field, args->values[OPT_ROUTINE + field], error));
    }
    sp_problem_normalize(&problem);
    return sp_workload_add(&t->workload, &problem, 1, error);
}

static bool names_calls(const arguments *args) {
    return args->values[OPT_WORKLOAD] || args->values[OPT_SHAPE] || args->values[OPT_M] ||
           args->values[OPT_N] || args->values[OPT_K];
}

static void choose_precisions(tune_options *t) {
    t->chosen.values[SP_F_PRECISION] = 0;
    for (size_t i = 0; i < t->workload.count; i++)
        t->chosen.values[SP_F_PRECISION] |= 1U << t->workload.calls[i].problem.precision;
}

/* The selectors fill in what the shapes and the file's rows leave out. */
static sp_status load_workload(tune_options *t, sp_error *error) {
    const char *path = t->args->values[OPT_WORKLOAD];
    sp_problem patterns[PATTERNS_MAX];
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++) {
        size_t count = selection_has(&t->chosen, SP_F_PRECISION, precision)
                           ? selection_patterns(&t->chosen, precision, patterns)
                           : 0;
        for (size_t i = 0; i < count; i++)
            SP_TRY(add_shapes(t, &patterns[i], error));
    }
    if (path) {
        SP_TRY(selection_single(t->args, patterns, error));
        SP_TRY(sp_workload_read(path, patterns, &t->workload, error));
    }
    if (!t->for_calls)
        SP_TRY(sp_workload_keep_switching(&t->workload, error));
    choose_precisions(t);
    return SP_OK;
}

/* TRSV's is of its block size. */
static bool has_sweep(uint32_t routine) {
    return sp_switches(routine) || routine == SP_TRSV;
}

static sp_status load_replay(tune_options *t, sp_error *error) {
    sp_problem pattern;
    SP_TRY(selection_single(t->args, &pattern, error));
    if (!has_sweep(pattern.routine))
        return sp_fail(error, SP_BAD_INPUT, "%s has no switch point to find in a table",
                       sp_routine_names[pattern.routine]);
    SP_TRY(sp_timing_table_read(t->args->values[OPT_REPLAY], &terminal, &t->grid, error));
    t->grid.pattern = pattern;
    sp_sweep_job_use(&t->request.sweep, &t->grid);
    t->folder = t->args->values[OPT_OUT_FOLDER];
    return SP_OK;
}

static sp_status load_plan(tune_options *t, uint32_t precision, const char *device_type,
                           sp_error *error) {
    sp_problem patterns[PATTERNS_MAX];
    const char *name = t->args->values[OPT_PLAN];
    sp_plan_free(&t->plans[precision]);
    if (t->kernels && selection_has(&t->chosen, SP_F_PRECISION, precision))
        return tune_options_kernel_plan(t, precision, error);
    if (!name || !selection_has(&t->chosen, SP_F_PRECISION, precision) ||
        !selection_patterns(&t->chosen, precision, patterns))
        return SP_OK;
    return sp_plan_read(name, (sp_plan_context){NULL, device_type, patterns[0]},
                        &t->plans[precision], error);
}

static sp_status check_program(const arguments *args, sp_error *error) {
    static const option foreign[] = {OPT_WORKLOAD, OPT_SHAPE, OPT_REPLAY,    OPT_DRY_RUN, OPT_FROM,
                                     OPT_TO,       OPT_STEP,  OPT_OBJECTIVE, OPT_HOST};
    for (option which = OPT_ROUTINE; args->operand_count && which <= OPT_DIAG; which++)
        if (args->values[which])
            return sp_fail(error, SP_BAD_INPUT,
                           "--%s cannot be used with a program, whose own calls are tuned",
                           option_table[which].name);
    for (size_t i = 0; args->operand_count && i < SP_COUNT(foreign); i++)
        if (args->values[foreign[i]])
            return sp_fail(error, SP_BAD_INPUT, "--%s cannot be used with a program; leave one out",
                           option_table[foreign[i]].name);
    if (!args->operand_count && (args->values[OPT_RECORD_FOR] || args->values[OPT_RERUN]))
        return sp_fail(error, SP_BAD_INPUT, "--record-for and --rerun need -- PROGRAM");
    SP_TRY(option_excludes(args, OPT_PROFILE, (option[]){OPT_REPLAY, OPT_END}, error));
    return option_excludes(args, OPT_RERUN, (option[]){OPT_RECORD_FOR, OPT_NO_SAVE, OPT_END},
                           error);
}

static sp_status check_modes(const arguments *args, sp_error *error) {
    SP_TRY(check_program(args, error));
    if (args->values[OPT_DRY_RUN] && !args->values[OPT_PLAN] && !args->values[OPT_KERNEL] &&
        !names_calls(args))
        return sp_fail(error, SP_BAD_INPUT,
                       "--dry-run needs --plan, --workload or --shape, or else --kernel");
    static const option shaped[] = {OPT_WORKLOAD, OPT_SHAPE, OPT_M, OPT_N, OPT_K};
    for (size_t i = 0; i < SP_COUNT(shaped); i++)
        SP_TRY(option_excludes(
            args, shaped[i],
            (option[]){OPT_FROM, OPT_TO, OPT_STEP, OPT_HOST, OPT_OBJECTIVE, OPT_REPLAY, OPT_END},
            error));
    return option_excludes(args, OPT_REPLAY,
                           (option[]){OPT_FROM, OPT_TO, OPT_STEP, OPT_HOST, OPT_PLAN, OPT_END},
                           error);
}

/* Whether the command asks for nothing in particular, and so for all that makes the device faster.
 */
static bool is_plain(const arguments *args) {
    static const option particular[] = {OPT_FROM,   OPT_TO,   OPT_STEP,   OPT_ROUTINE,
                                        OPT_KERNEL, OPT_PLAN, OPT_REPLAY, OPT_NO_SURFACE};
    bool plain = !args->operand_count && !names_calls(args);
    for (size_t i = 0; i < SP_COUNT(particular); i++)
        plain &= !args->values[particular[i]];
    return plain;
}

/* A routine without a switch point gets its models after a sweep of GEMM. */
static sp_status choose_modelled(tune_options *t, sp_error *error) {
    uint64_t *routines = &t->chosen.values[SP_F_ROUTINE],
             others = *routines & ~(SP_SWITCHING | SP_ROUTINE(SP_TRSV));
    t->request.sweep.modelled = !*routines || t->chosen.all[SP_F_ROUTINE] ? SP_COVERED : *routines;
    if (!others || names_calls(t->args) || t->args->values[OPT_REPLAY])
        return SP_OK;
    if (t->request.sweep.cubes_only)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s has no switch point, so --no-surface leaves nothing to tune",
                       sp_routine_names[__builtin_ctzll(others)]);
    *routines &= ~others;
    *routines |= *routines & SP_SWITCHING ? 0 : SP_ROUTINE(SP_GEMM);
    return SP_OK;
}

sp_status tune_options_parse(tune_options *t, sp_error *error) {
    const arguments *args = t->args;
    sp_tune_choices choices = {.effort = args->values[OPT_EFFORT],
                               .objective = args->values[OPT_OBJECTIVE]};
    double limit_s = 0;
    t->for_calls = args->operand_count ||
                   (names_calls(args) && (args->values[OPT_KERNEL] || args->values[OPT_PLAN]));
    bool apart = t->for_calls || args->values[OPT_PROFILE];
    t->folder = args->values[OPT_OUT_FOLDER] ? args->values[OPT_OUT_FOLDER] : apart ? NULL : ".";
    t->limit_s = t->for_calls && !args->values[OPT_PLAN] ? PROGRAM_SECONDS : 0;
    SP_TRY(check_modes(args, error));
    SP_TRY(selection_parse(args, &t->chosen, error));
    SP_TRY(option_count(args, OPT_FROM, 1, SP_THRESHOLD_MAX, &choices.from, error));
    SP_TRY(option_count(args, OPT_TO, 1, SP_THRESHOLD_MAX, &choices.to, error));
    SP_TRY(option_count(args, OPT_STEP, 1, SP_THRESHOLD_MAX, &choices.step, error));
    SP_TRY(option_count(args, OPT_RUNS, 1, SP_RUNS_MAX, &choices.runs, error));
    SP_TRY(option_seconds(args, OPT_CALL_LIMIT, &limit_s, error));
    choices.call_limit_ms = limit_s * 1e3;
    SP_TRY(sp_tune_request_begin(&choices, &t->grid, &t->request, error));
    SP_TRY(option_seconds(args, OPT_TIME_LIMIT, &t->limit_s, error));
    SP_TRY(option_seconds(args, OPT_TIMEOUT, &t->request.timeout_s, error));
    t->request.sweep.host = args->values[OPT_HOST];
    t->request.sweep.cubes_only = args->values[OPT_NO_SURFACE];
    t->plain = is_plain(args);
    SP_TRY(choose_modelled(t, error));
    t->request.fresh = args->values[OPT_FRESH];
    t->request.save_incomplete = args->values[OPT_SAVE_INCOMPLETE];
    SP_TRY(tune_options_kernels(t, error));
    if (args->values[OPT_REPLAY])
        return t->kernels ? SP_OK : load_replay(t, error);
    if (names_calls(args))
        SP_TRY(load_workload(t, error));
    if (apart)
        SP_TRY(tune_program_choose_profile(t, error));
    if (names_calls(args) && !t->for_calls)
        return SP_OK;
    if (!t->for_calls)
        SP_TRY(selection_keep_tunable(&t->chosen, error));
    if (!t->for_calls && args->values[OPT_PLAN] && selection_has(&t->chosen, SP_F_ROUTINE, SP_TRSV))
        return sp_fail(error, SP_BAD_INPUT, "a plan cannot tune trsv; do that by itself");
    /* A mistake in the plan is reported even where there is no device. */
    for (uint32_t precision = 0; precision < SP_PRECISIONS; precision++)
        SP_TRY(load_plan(t, precision, NULL, error));
    return sp_sweep_grid(&t->grid, t->request.sweep.from, t->request.sweep.to,
                         t->request.sweep.step, error);
}

/* A file's precisions are those of its rows, so one that the device lacks only leaves rows out. */
static sp_status fit_workload(tune_options *t, const sp_device_info *info, sp_error *error) {
    if (t->recording.count) {
        SP_TRY(tune_program_take_calls(t, info, error));
        choose_precisions(t);
    } else if (!t->args->values[OPT_WORKLOAD])
        SP_TRY(selection_fit(&t->chosen, info, error));
    sp_workload_sort(&t->workload);
    unsigned wanted = (unsigned)t->chosen.values[SP_F_PRECISION];
    SP_TRY(sp_workload_fit(&t->workload, info, wanted, error));
    choose_precisions(t);
    t->chosen.values[SP_F_PRECISION] &= wanted;
    for (uint32_t precision = 0; t->for_calls && precision < SP_PRECISIONS; precision++) {
        SP_TRY(load_plan(t, precision, sp_device_is_host(info) ? "CPU" : "GPU", error));
        SP_TRY(sp_plan_for_profile(&t->plans[precision], error));
    }
    return SP_OK;
}

sp_status tune_options_fit(tune_options *t, const sp_device_info *info, sp_error *error) {
    if (t->workload.count || t->recording.count)
        return fit_workload(t, info, error);
    if (t->plain && !t->args->values[OPT_PRECISION] && info->supports[SP_DOUBLE])
        t->chosen.values[SP_F_PRECISION] = 1U << SP_SINGLE | 1U << SP_DOUBLE;
    SP_TRY(selection_fit(&t->chosen, info, error));
    sp_problem patterns[PATTERNS_MAX];
    for (uint32_t precision = 0; precision < SP_PRECISIONS && t->grid.count; precision++) {
        size_t count = selection_has(&t->chosen, SP_F_PRECISION, precision)
                           ? selection_patterns(&t->chosen, precision, patterns)
                           : 0;
        SP_TRY(load_plan(t, precision, sp_device_is_host(info) ? "CPU" : "GPU", error));
        if (count > 1 && patterns[count - 2].routine == SP_TRSV)
            return sp_fail(error, SP_BAD_INPUT,
                           "trsv is tuned for one layout, triangle and transpose, not a list");
    }
    return SP_OK;
}

bool tune_options_request(const tune_options *t, uint32_t precision,
                          sp_problem patterns[PATTERNS_MAX], sp_tune_request *request) {
    *request = t->request;
    request->precision = precision;
    request->sweep.patterns = patterns;
    request->sweep.count = selection_patterns(&t->chosen, precision, patterns);
    request->workload = t->workload.count ? &t->workload : NULL;
    request->recorded = t->recording.count ? &t->recorded : NULL;
    request->sweep.cubes_only |= sp_recording_failed(&t->recording) > 0;
    request->plan =
        t->plans[precision].count || t->kernels || t->for_calls ? &t->plans[precision] : NULL;
    return selection_has(&t->chosen, SP_F_PRECISION, precision) &&
           (request->workload || request->sweep.count);
}

void tune_options_free(tune_options *t) {
    sp_sweep_free(&t->grid);
    sp_space_table_free(&t->space);
    sp_workload_free(&t->workload);
    sp_workload_free(&t->recorded);
    sp_recording_free(&t->recording);
    launch_clean(&t->launched);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        sp_plan_free(&t->plans[i]);
}
