/* The plan behind --kernel. */
#include "base/text.h"
#include "clblast/family/family.h"
#include "search/plans/run.h"
#include "workload/cases.h"

#include <stdlib.h>
#include <string.h>

/* A kernel comes after those that its calls also launch, which may have to be mended first. The
 * copies gain least, so a plan that may be cut short starts after them and takes them last. */
enum { COPIES = 4 };
static const char *const order[] = {"Pad",         "Copy",  "Padtranspose", "Transpose",    "Xgemm",
                                    "XgemmDirect", "Xgemv", "XgemvFast",    "XgemvFastRot", "Xger",
                                    "Xaxpy",       "Xdot",  "Invert",       "Xconvgemm"};

static sp_step *add_step(sp_plan *plan, const sp_kernel *kernel) {
    sp_step *step = &plan->steps[plan->count++];
    step->known = kernel;
    step->top = SP_DEFAULT_TOP;
    sp_text_copy(step->name, sizeof step->name, kernel->name);
    sp_text_copy(step->start.kernel, SP_NAME_SIZE, kernel->name);
    return step;
}

sp_status sp_plan_for_kernels(unsigned kernels, uint32_t precision, bool hurried, sp_plan *plan,
                              sp_error *error) {
    *plan = (sp_plan){.name = "kernel", .named_kernels = true};
    if (!(plan->steps = calloc(SP_KERNELS, sizeof *plan->steps)))
        return sp_fail_memory(error);
    if (kernels == SP_EVERY_KERNEL)
        sp_text_append(plan->name, sizeof plan->name, " all");
    for (size_t i = 0; kernels != SP_EVERY_KERNEL && i < SP_KERNELS; i++)
        if (kernels >> i & 1)
            sp_text_append(plan->name, sizeof plan->name, " %s", sp_kernels[i]->name);
    for (size_t i = 0; i < SP_COUNT(order); i++) {
        const sp_kernel *kernel =
            sp_kernel_find(order[(i + (hurried ? COPIES : 0)) % SP_COUNT(order)]);
        sp_problem call;
        sp_family_call(kernel, 0, precision, &call);
        if (!(kernels >> sp_kernel_index(kernel) & 1) || !sp_problem_exists(&call))
            continue;
        sp_step *step = add_step(plan, kernel);
        step->budget = kernel->budget;
        step->by_gflops = true;
        SP_TRY(sp_cases_add_tuned(kernel, precision, &step->problems, error));
    }
    /* T holds only for the GEMM kernels that it was measured with. */
    if (kernels & (SP_GEMM_KERNEL_SET | 1U << SP_SWITCH_INDEX))
        add_step(plan, sp_kernels[SP_SWITCH_INDEX]);
    plan->tunes_trsv = kernels >> SP_TRSV_INDEX & 1 &&
                       sp_problem_exists(&(sp_problem){.routine = SP_TRSV, .precision = precision});
    return SP_OK;
}

sp_status sp_plan_for_profile(sp_plan *plan, sp_error *error) {
    char name[sizeof plan->name];
    sp_text_copy(name, sizeof name, plan->name);
    sp_text_format(plan->name, sizeof plan->name, "%s, for a workload", name);
    for (size_t i = 0; i < plan->count; i++)
        if (!plan->steps[i].known)
            return sp_fail(error, SP_BAD_INPUT,
                           "the step %s has a kernel of your own, which no program's CLBlast call "
                           "launches; run that plan without a workload",
                           plan->steps[i].name);
    return SP_OK;
}
