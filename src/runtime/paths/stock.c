/* CLBlast makes the call as it was given, and chooses its own way by T. Without overrides this is
 * stock CLBlast. With them it serves the routines that have one way only, and TRSM, whose inner
 * products have many sizes. */
#include "runtime/paths/clblast.h"

static const sp_path_parameter sp_stock_parameters[] = {{NULL, 0, {0}}};

SP_SMALL static sp_obstacle sp_stock_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                              const sp_call_limits *limits) {
    uint32_t routine = call->key.routine;
    if (sp_misfits_gemv_block(variant->gemv_block, &call->key))
        return SP_KNOWN_FAULT;
    if (routine != SP_TRSM && !sp_is_rank_update(routine))
        return SP_NO_OBSTACLE;
    sp_tiling tiling = sp_tiling_under(variant, limits->stock);
    return sp_obstacle_of_copies(&tiling, call, limits);
}

SP_SMALL static void sp_stock_terms(const sp_variant *variant, const sp_call_shape *call,
                                    double *terms) {
    (void)variant;
    sp_general_terms(call, terms);
}

SP_SMALL static bool sp_stock_example(unsigned index, sp_call_key *key) {
    key->layout = index;
    return index < 2;
}

SP_SMALL static sp_made sp_stock_run(const sp_variant *variant, const sp_live_call *call,
                                     sp_launcher *launcher) {
    if (sp_is_rank_update(call->shape.key.routine))
        return sp_forward_with_copies(variant, call, launcher);
    return SP_FORWARDED;
}

SP_SHARED const sp_path_kind sp_stock_path = {
    "stock", SP_EVERY_ROUTINE,  SP_BY_THRESHOLD, sp_stock_parameters, NULL,
    NULL,    sp_stock_obstacle, sp_stock_terms,  sp_stock_example,    sp_stock_run};
