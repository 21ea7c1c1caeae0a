/* The field is the variants that a job times. */
#include "search/surface/knobs.h"

static sp_status add(sp_job *job, int path, const sp_settings *settings, const uint32_t *values,
                     sp_variants *field, sp_error *error) {
    char text[SP_SETTINGS_TEXT];
    sp_variant variant =
        sp_variant_of(path, settings, &job->setup.stock_settings, job->precision, text);
    for (size_t i = 0; values && variant.path->parameters[i].name; i++)
        if (variant.path->parameters[i].count)
            variant.values[i] = values[i];
    return sp_variants_add(field, &variant, NULL, error);
}

/* A workload takes the path's variants in force, where the device has been tuned. */
static sp_status add_path(sp_job *job, int path, double volume, sp_variants *field,
                          sp_error *error) {
    const sp_path_kind *kind = sp_path_kinds[path];
    const sp_variants *earlier = job->variants;
    size_t before = field->count;
    for (size_t i = 0; earlier && i < earlier->count && volume == 0 && kind->typical; i++)
        if (earlier->items[i].path == kind)
            SP_TRY(sp_variants_add(field, &earlier->items[i], NULL, error));
    sp_knobs knobs = {0};
    if (field->count == before)
        SP_TRY(sp_job_search_path(job, kind, volume, &knobs, error));
    for (size_t i = 0; i < knobs.count; i++)
        SP_TRY(add(job, path, &job->setup.overrides, knobs.values[i], field, error));
    return SP_OK;
}

/* Of the variants in force, a user's kernels come again. Those of CLBlast's paths come only if the
 * job has the parameters that they were timed beside. */
static sp_status add_earlier(sp_job *job, sp_variants *field, sp_error *error) {
    const sp_variants *earlier = job->variants;
    bool same = !job->earlier || !sp_setup_changes(job->earlier, &job->setup);
    for (size_t i = 0; earlier && i < earlier->model_count; i++) {
        sp_variant variant = earlier->items[earlier->models[i].variant];
        variant.default_for = 0;
        if (earlier->models[i].margin > 0 &&
            (variant.source[0] || (variant.path->uses < SP_PATHS && same)))
            SP_TRY(sp_variants_add(field, &variant, NULL, error));
    }
    return SP_OK;
}

sp_status sp_job_widen_field(sp_job *job, sp_routine_set routines, double volume,
                             sp_variants *field, sp_error *error) {
    for (int path = 0; path < SP_PATH_KINDS; path++) {
        const sp_path_kind *kind = sp_path_kinds[path];
        bool is_new = kind->uses == SP_OUR_KERNELS && kind->routines & routines;
        for (size_t i = 0; i < field->count; i++)
            is_new &= field->items[i].path != kind;
        if (is_new)
            SP_TRY(add_path(job, path, volume, field, error));
    }
    return SP_OK;
}

sp_status sp_job_field(sp_job *job, sp_variants *field, sp_error *error) {
    const sp_setup *setup = &job->setup;
    for (int path = 0; path < SP_PATH_KINDS; path++)
        if (sp_path_kinds[path]->uses < SP_PATHS || sp_path_kinds[path]->uses == SP_BY_THRESHOLD)
            SP_TRY(add(job, path, &sp_no_settings, NULL, field, error));
    SP_TRY(sp_variants_add_defaults(field, setup, job->precision, SP_STOCK_THRESHOLD, error));
    for (int path = 0; path < SP_PATH_KINDS; path++)
        if (sp_path_kinds[path]->uses < SP_CLBLAST_PATHS)
            SP_TRY(add_path(job, path, 0, field, error));
    for (size_t i = 0; i < job->candidate_count; i++) {
        sp_settings settings = setup->overrides;
        const sp_kernel *kernel = sp_kernel_find(job->candidates[i].kernel);
        SP_TRY(sp_settings_put(&settings, &job->candidates[i], error));
        SP_TRY(add(job, kernel->direct ? SP_DIRECT : SP_INDIRECT, &settings, NULL, field, error));
    }
    SP_TRY(sp_variants_add_all(field, &job->offered, error));
    return add_earlier(job, field, error);
}

bool sp_job_may_time(const sp_job *job, const sp_variant *variant, uint32_t routine) {
    int uses = variant->path->uses;
    if (!(variant->path->routines & SP_ROUTINE(routine)) ||
        sp_failures_rule_out(job->failures, variant, &job->setup, SP_BROKE))
        return false;
    if (uses == SP_BY_THRESHOLD)
        return variant->default_for & SP_ROUTINE(routine);
    /* With tuned kernels, CLBlast's own indirect path is only a yardstick. */
    if (uses == SP_INDIRECT && !*variant->kernels && !variant->default_for &&
        sp_settings_kernels(&job->setup.overrides) & SP_GEMM_KERNEL_SET)
        return false;
    /* Each routine compiles CLBlast's kernels again, so only GEMM tries more than the defaults. */
    return uses >= SP_PATHS || routine == SP_GEMM || variant->default_for ||
           (!*variant->kernels && uses == SP_DIRECT);
}
