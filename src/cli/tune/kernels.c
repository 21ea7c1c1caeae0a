/* The options of `tune` that concern the kernel search. */
#include "base/text.h"
#include "cli/terminal.h"
#include "cli/tune/tune.h"
#include "input/space_csv.h"
#include "search/plans/run.h"

#include <string.h>

static sp_status parse_kernels(const char *text, unsigned *kernels, sp_error *error) {
    const char *names[SP_KERNELS + 2] = {[SP_KERNELS] = "all"};
    char list[1024];
    for (size_t i = 0; i < SP_KERNELS; i++)
        names[i] = sp_kernels[i]->name;
    if (!sp_text_copy(list, sizeof list, text))
        return sp_fail(error, SP_BAD_INPUT, "the list of --kernel is too long");
    for (char *rest = list; rest;) {
        const char *name = sp_text_trim(strsep(&rest, ","));
        const sp_kernel *kernel = sp_kernel_find(name);
        uint32_t index;
        SP_TRY(sp_words_parse(names, "kernel", kernel ? kernel->name : name, &index, error));
        *kernels |= index == SP_KERNELS ? SP_EVERY_KERNEL : 1U << index;
    }
    return SP_OK;
}

static sp_status load_space(tune_options *t, sp_error *error) {
    const sp_kernel *kernel = sp_kernels[__builtin_ctz(t->kernels)];
    sp_problem pattern;
    if (t->kernels & (t->kernels - 1) || !kernel->budget)
        return sp_fail(error, SP_BAD_INPUT,
                       "--replay searches the space of one kernel, such as --kernel Xgemm");
    SP_TRY(selection_single(t->args, &pattern, error));
    t->grid.pattern = pattern;
    t->folder = t->args->values[OPT_OUT_FOLDER];
    t->request.space = &t->space;
    SP_TRY(tune_options_kernel_plan(t, pattern.precision, error));
    return sp_space_csv_read(t->args->values[OPT_REPLAY], kernel, &terminal, &t->space, error);
}

sp_status tune_options_kernel_plan(tune_options *t, uint32_t precision, sp_error *error) {
    sp_plan *plan = &t->plans[precision];
    SP_TRY(
        sp_plan_for_kernels(t->kernels, precision, t->limit_s > 0 && !t->for_calls, plan, error));
    if (plan->count || plan->tunes_trsv)
        return SP_OK;
    sp_plan_free(plan);
    t->chosen.values[SP_F_PRECISION] &= ~(UINT64_C(1) << precision);
    if (!t->chosen.values[SP_F_PRECISION])
        return sp_fail(error, SP_BAD_INPUT, "no routine launches %.80s in precision %s",
                       t->args->values[OPT_KERNEL], sp_precision_names[precision]);
    sp_note(&terminal, "left out precision %s, in which no routine launches those kernels",
            sp_precision_names[precision]);
    return SP_OK;
}

sp_status tune_options_kernels(tune_options *t, sp_error *error) {
    const arguments *args = t->args;
    SP_TRY(option_count(args, OPT_BUDGET, 1, SP_BUDGET_MAX, &t->request.search.budget, error));
    SP_TRY(option_count(args, OPT_SEED, 0, UINT32_MAX, &t->request.search.seed, error));
    if (args->operand_count && !args->values[OPT_KERNEL] && !args->values[OPT_PLAN])
        t->kernels = SP_EVERY_KERNEL;
    if (!t->kernels && !args->values[OPT_KERNEL] && !args->values[OPT_PLAN] &&
        (args->values[OPT_BUDGET] || args->values[OPT_SEED]))
        return sp_fail(error, SP_BAD_INPUT, "--budget and --seed need --kernel or --plan");
    if (!args->values[OPT_KERNEL])
        return SP_OK;
    SP_TRY(option_excludes(args, OPT_KERNEL,
                           (option[]){OPT_PLAN, t->for_calls ? OPT_END : OPT_ROUTINE, OPT_END},
                           error));
    SP_TRY(option_excludes(args, OPT_REPLAY, (option[]){OPT_DRY_RUN, OPT_END}, error));
    SP_TRY(parse_kernels(args->values[OPT_KERNEL], &t->kernels, error));
    return args->values[OPT_REPLAY] ? load_space(t, error) : SP_OK;
}
