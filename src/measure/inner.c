#include "measure/inner.h"

/* A yardstick takes no call here, since the worker has no lanes for CLBlast's paths. */
sp_inner sp_inner_of(const sp_variants *set) {
    sp_inner inner = {0};
    for (size_t i = 0; i < set->model_count && inner.count < SP_INNER_MODELS; i++) {
        sp_model model = set->models[i];
        const sp_variant *variant = &set->items[model.variant];
        bool is_ours = variant->path->uses == SP_OUR_KERNELS && !variant->source[0];
        if (!(model.routines & SP_ROUTINE(SP_GEMM)) || !(is_ours || model.of_incumbent))
            continue;
        model.margin = is_ours ? model.margin : 0;
        model.variant = (uint32_t)inner.count;
        inner.paths[inner.count] = sp_path_number(variant->path);
        memcpy(inner.values[inner.count], variant->values, sizeof variant->values);
        inner.models[inner.count++] = model;
    }
    return inner;
}

sp_dispatch_table sp_inner_table(const sp_inner *inner, sp_variant variants[SP_INNER_MODELS]) {
    for (size_t i = 0; i < inner->count; i++) {
        variants[i] = (sp_variant){sp_path_kinds[inner->paths[i]], .kernels = "",
                                   .threshold = SP_STOCK_THRESHOLD};
        memcpy(variants[i].values, inner->values[i], sizeof variants[i].values);
    }
    return (sp_dispatch_table){variants,
                               inner->count,
                               inner->models,
                               inner->count,
                               .high = SP_THRESHOLD_MAX,
                               .safe_high = SP_THRESHOLD_MAX,
                               .against_stock = SP_ROUTINE(SP_GEMM)};
}
