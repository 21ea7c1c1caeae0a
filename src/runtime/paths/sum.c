/* DOT, NRM2 and ASUM of real vectors on a CPU device, in one launch of sum.cl. A long one takes a
 * second launch to add the cores' sums. */
#include "kernels/sum.h"
#include "runtime/paths/product.h"

enum { SP_SUM_LANES, SP_SUM_TASKS };
static const sp_path_parameter sp_sum_parameters[] = {
    SP_LANES_PARAMETER, SP_TASKS_PARAMETER, {NULL, 0, {0}}};

SP_SMALL static bool sp_sum_start(const sp_processor *on, unsigned index, uint32_t *v) {
    v[SP_SUM_LANES] = on->vector_bytes / (uint32_t)sp_real_size(on->precision);
    v[SP_SUM_TASKS] = on->cores;
    return on->is_cpu && index == 0 && sp_parts_of(on->precision) == 1;
}

SP_SMALL static sp_obstacle sp_sum_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                            const sp_call_limits *limits) {
    (void)variant, (void)limits;
    return sp_parts_of(call->precision) == 1 ? SP_NO_OBSTACLE : SP_UNSUITED;
}

static void sp_sum_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    double n = call->key.n;
    (void)variant;
    terms[0] = 1;
    terms[1 + (call->padded != 0)] = n;
    terms[3] = n < SP_LAUNCH_WORK ? n : SP_LAUNCH_WORK;
    terms[4] = sp_beyond_caches(n);
}

/* The second is long enough to be split. */
SP_SMALL static bool sp_sum_example(unsigned index, sp_call_key *key) {
    key->m = key->k = 1;
    key->n = index ? 300007 : 1031;
    return index < 2;
}

SP_SMALL static sp_made sp_sum_run(const sp_variant *variant, const sp_live_call *call,
                                   sp_launcher *launcher) {
    static const char *const source[] = {SP_SOURCE_FOR_CPU, SP_KERNEL_SUM, NULL};
    static const int64_t units[SP_SIZES] = {0, 0, 512, 1};
    const uint32_t *v = variant->values, routine = call->given->routine;
    sp_product_launch l;
    sp_begin_product(&l, call, launcher, sp_kernel_named("sum", source, SP_SUM_TASKS), false);
    sp_set_operands(&l, sp_transposed(call->views[SP_A]),
                    call->views[routine == SP_DOT ? SP_B : SP_A], call->views[SP_C]);
    l.product.operation = routine == SP_DOT    ? SP_MULTIPLIES
                          : routine == SP_NRM2 ? SP_TAKES_ROOT
                                               : SP_ADDS_MAGNITUDES;
    sp_divide_product(&l, v[SP_SUM_LANES], v[SP_SUM_TASKS], units);
    /* The kernel needs no local memory, but OpenCL has no such argument of size 0. */
    sp_launch_product(&l, 1);
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_sum_path = {
    "sum", SP_REDUCING,     SP_OUR_KERNELS, sp_sum_parameters, sp_sum_start,
    NULL,  sp_sum_obstacle, sp_sum_terms,   sp_sum_example,    sp_sum_run};
