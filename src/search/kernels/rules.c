#include "search/kernels/rules.h"

#include "base/text.h"
#include "clblast/family/family.h"

#include <string.h>

static bool check_user_kernel(const sp_parameters *p, const sp_device_info *device, char *reason) {
    const double group[] = {sp_value(p, "GROUP_N"), sp_value(p, "GROUP_M")};
    if (group[0] * group[1] * sp_value(p, "WORK_M") * sp_value(p, "WORK_N") == 0)
        return sp_reject(reason, "a work-group size or work per item is 0");
    return sp_group_fits(group, (const char *[]){"GROUP_N", "GROUP_M"}, device, reason);
}

bool sp_rules_allow(const sp_parameters *p, const sp_device_info *device, uint32_t precision,
                    char reason[SP_REASON_SIZE]) {
    const sp_kernel *family = sp_kernel_find(p->kernel);
    return family ? sp_family_allows_on(family, p, device, precision, reason)
                  : check_user_kernel(p, device, reason);
}

/* The runtime keeps other calls from a fault, so only those of plain GEMM count. */
static bool check_faults(const sp_parameters *p, const sp_job *job, char *reason) {
    sp_tiling tiling = sp_tiling_of(p, job->setup.clblast);
    return sp_parameters_fault_free(p) || !sp_tiling_breaks_gemm(&tiling) ||
           sp_reject(reason,
                     "this CLBlast computes wrongly with GEMMK = 1 and unequal MWG and NWG");
}

/* On Intel's GPUs, CLBlast's Xgemm then shuffles within subgroups that it takes to be 8 wide. The
 * compiler is free to make them wider, and the result is then wrong. */
static bool check_subgroups(const sp_parameters *p, const sp_job *job, char *reason) {
    bool shuffles = !sp_device_is_host(job->info) &&
                    strcmp(job->info->identity.vendor, "Intel") == 0 &&
                    (job->precision == SP_SINGLE || job->precision == SP_HALF) &&
                    strcmp(p->kernel, SP_XGEMM) == 0 && sp_value(p, "GEMMK") == 1 &&
                    sp_value(p, "NWG") == 8 * sp_value(p, "NDIMC") && sp_value(p, "MDIMC") >= 8;
    return !shuffles || sp_reject(reason, "it assumes subgroups of 8 work-items on Intel's GPUs");
}

/* A fast kernel that none of the step's calls launches would be judged by another kernel's times.
 */
static bool check_launch(const sp_parameters *p, const sp_step *step, char *reason) {
    const sp_kernel *family = sp_kernel_find(p->kernel);
    uint64_t block = family ? (uint64_t)family->demands(p).block : 0;
    if (block == 0)
        return true;
    for (size_t i = 0; i < step->problems.count; i++) {
        const sp_problem *call = &step->problems.calls[i].problem;
        uint32_t side = sp_problem_uses(call, SP_F_M) ? call->m : call->n;
        if (call->routine != family->calls->routine || side % block == 0)
            return true;
    }
    return sp_reject(reason,
                     "none of the step's sizes is a multiple of its block, so it never runs");
}

bool sp_rules_allow_in_step(const sp_parameters *p, const sp_step *step, const sp_job *job,
                            char reason[SP_REASON_SIZE]) {
    return sp_rules_allow(p, job->info, job->precision, reason) && check_faults(p, job, reason) &&
           check_subgroups(p, job, reason) && check_launch(p, step, reason);
}

bool sp_rules_lose_a_call(const sp_parameters *p, const sp_step *step, const sp_job *job) {
    if (step->known != sp_kernels[SP_XGEMM_INDEX])
        return false;
    sp_tiling own = sp_tiling_of(p, job->setup.clblast),
              stock = sp_setup_tiling(&job->setup, &sp_no_settings);
    for (size_t i = 0; i < step->problems.count; i++) {
        const sp_problem *call = &step->problems.calls[i].problem;
        if (sp_tiling_ignores_strides(&own, call) && !sp_tiling_fault(&own, call) &&
            !sp_tiling_ignores_strides(&stock, call))
            return true;
    }
    return false;
}
