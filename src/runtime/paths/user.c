/* A user's own kernel, which a plan has tuned. It computes C = A B for packed row-major matrices,
 * and so also the transposed product of column-major ones. docs/plans.md has its signature. */
#include "runtime/path.h"

enum { SP_USER_SOURCE, SP_USER_GROUP_N, SP_USER_GROUP_M, SP_USER_WORK_N, SP_USER_WORK_M };
static const sp_path_parameter sp_user_parameters[] = {
    {"SOURCE", SP_ANY_VALUE, {0}}, {"GROUP_N", SP_ANY_VALUE, {0}}, {"GROUP_M", SP_ANY_VALUE, {0}},
    {"WORK_N", SP_ANY_VALUE, {0}}, {"WORK_M", SP_ANY_VALUE, {0}},  {NULL, 0, {0}}};

/* Only a plan makes such a variant. */
SP_SMALL static bool sp_user_start(const sp_processor *on, unsigned index, uint32_t *values) {
    (void)on, (void)index;
    *values = 0;
    return false;
}

/* The size of C that a work-group covers, in that dimension of the launch. */
static uint64_t sp_user_tile(const sp_variant *variant, int dimension) {
    return (uint64_t)variant->values[SP_USER_GROUP_N + dimension] *
           variant->values[SP_USER_WORK_N + dimension];
}

static uint32_t sp_user_side(const sp_call_key *key, int dimension) {
    return dimension == (key->layout == SP_ROW_MAJOR) ? key->m : key->n;
}

/* Nothing is known of whether the kernel reads C. */
SP_SMALL static sp_obstacle sp_user_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                             const sp_call_limits *limits) {
    if (!variant->source[0] || !sp_user_tile(variant, 0) || !sp_user_tile(variant, 1) ||
        call->scaled || !call->beta_zero || call->displaced || call->padded || call->key.transa ||
        call->key.transb || limits->huge)
        return SP_UNSUITED;
    return limits->write_only ? SP_READS_OUTPUT : SP_NO_OBSTACLE;
}

static void sp_user_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    const sp_call_key *key = &call->key;
    double columns = sp_padded(sp_user_side(key, 0), sp_user_tile(variant, 0)),
           rows = sp_padded(sp_user_side(key, 1), sp_user_tile(variant, 1)), k = key->k;
    terms[0] = 1;
    terms[1] = rows * columns * k;
    terms[2] = rows * columns;
    terms[3] = rows * k;
    terms[4] = columns * k;
    terms[5] = k;
    terms[6] = sp_beyond_caches(columns * k) * rows;
}

SP_SMALL static bool sp_user_example(unsigned index, sp_call_key *key) {
    key->layout = index;
    key->n = 129;
    return index < 2;
}

SP_SMALL static sp_made sp_user_run(const sp_variant *variant, const sp_live_call *call,
                                    sp_launcher *launcher) {
    const sp_call_key *key = &call->shape.key;
    const int32_t sizes[] = {(int32_t)sp_user_side(key, 1), (int32_t)sp_user_side(key, 0),
                             (int32_t)key->k};
    const int turned = key->layout != SP_ROW_MAJOR,
              operands[] = {SP_A + turned, SP_B - turned, SP_C};
    sp_kernel_call kernel = sp_kernel_named("user", variant->source, 1);
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_kernel_argument size = {sizeof *sizes, &sizes[i]},
                                 buffer = {sizeof(sp_buffer), &call->views[operands[i]].buffer};
        kernel.arguments[i] = size;
        kernel.arguments[SP_OPERANDS + i] = buffer;
    }
    for (int i = 0; i < 2; i++) {
        kernel.group[i] = variant->values[SP_USER_GROUP_N + i];
        kernel.groups[i] = (size_t)((sp_user_side(key, i) - 1) / sp_user_tile(variant, i) + 1);
    }
    launcher->launch(launcher, &kernel);
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_user_path = {
    "user", SP_ROUTINE(SP_GEMM), SP_OUR_KERNELS, sp_user_parameters, sp_user_start,
    NULL,   sp_user_obstacle,    sp_user_terms,  sp_user_example,    sp_user_run};
