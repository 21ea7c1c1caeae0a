#include "clblast/setup.h"

const sp_parameters *sp_setup_find(const sp_setup *setup, const char *kernel) {
    return sp_settings_overlay(&setup->overrides, &setup->stock_settings, kernel);
}

sp_tiling sp_setup_tiling(const sp_setup *setup, const sp_settings *settings) {
    return sp_tiling_of(sp_settings_overlay(settings, &setup->stock_settings, SP_XGEMM),
                        setup->clblast);
}

sp_tiling sp_setup_fallback_tiling(const sp_setup *setup) {
    return setup->fallback.count ? sp_tiling_of(&setup->fallback, setup->clblast)
                                 : sp_setup_tiling(setup, &sp_no_settings);
}

bool sp_setup_for_call(const sp_setup *setup, const sp_settings *wanted, const sp_problem *problem,
                       int path, sp_settings *settings) {
    unsigned launched = path == SP_GEMV ? sp_kernels_reaching(problem->routine, SP_GEMV)
                                        : sp_kernels_reaching(problem->routine, SP_DIRECT) |
                                              sp_kernels_reaching(problem->routine, SP_INDIRECT);
    settings->count = 0;
    for (unsigned i = 0; i < SP_KERNELS; i++) {
        const sp_parameters *parameters =
            launched >> i & 1
                ? sp_settings_overlay(wanted, i < SP_GEMM_KERNELS ? NULL : &setup->overrides,
                                      sp_kernels[i]->name)
                : NULL;
        if (parameters)
            sp_settings_put(settings, parameters, NULL);
    }
    sp_call_shape shape = sp_problem_shape(problem);
    if (sp_misfits_gemv_block(sp_settings_gemv_block(settings), &shape.key))
        settings->count = 0;
    sp_tiling tiling = sp_setup_tiling(setup, settings);
    if (!sp_settings_find(settings, SP_XGEMM) || !sp_tiling_fault(&tiling, problem))
        return false;
    if (setup->fallback.count)
        sp_settings_put(settings, &setup->fallback, NULL);
    else
        sp_settings_remove(settings, SP_XGEMM);
    return true;
}

unsigned sp_setup_changes(const sp_setup *before, const sp_setup *after) {
    unsigned changed =
        sp_parameters_equal(&before->fallback, &after->fallback) ? 0 : 1U << SP_XGEMM_INDEX;
    for (unsigned i = 0; i < SP_KERNELS; i++) {
        const sp_parameters *old = sp_setup_find(before, sp_kernels[i]->name),
                            *new = sp_setup_find(after, sp_kernels[i]->name);
        if (old && new ? !sp_parameters_equal(old, new) : old != new)
            changed |= 1U << i;
    }
    return changed;
}
