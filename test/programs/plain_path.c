/* A path that exists only in the tests; see test/full/new_path.sh. It gives each element of a small
 * single-precision C one work-item, and so costs less than a call of CLBlast. */
#include "runtime/path.h"

static const sp_path_parameter sp_plain_parameters[] = {{"UNROLL", 2, {1, 4}}, {NULL, 0, {0}}};

static sp_obstacle sp_plain_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                     const sp_call_limits *limits) {
    (void)variant;
    bool suits =
        call->precision == SP_SINGLE && call->key.k <= 256 && !limits->huge && !limits->write_only;
    return suits ? SP_NO_OBSTACLE : SP_UNSUITED;
}

static void sp_plain_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    (void)variant;
    terms[0] = 1;
    terms[1] = (double)call->key.m * call->key.n;
    terms[2] = terms[1] * call->key.k;
}

static bool sp_plain_example(unsigned index, sp_call_key *key) {
    key->transa = index;
    return index < 2;
}

static sp_made sp_plain_run(const sp_variant *variant, const sp_live_call *call,
                            sp_launcher *launcher) {
    static const char *const source[] = {
        "#define AT(o, i, j) (p[3 * o] + i * p[3 * o + 1] + j * p[3 * o + 2])\n"
        "typedef struct { int p[10]; } places;\n"
        "__kernel void NAME(__global const float *a, __global const float *b, __global float *c,\n"
        "                   places all, float alpha, float beta) {\n"
        "    int *p = all.p, i = get_global_id(0), j = get_global_id(1);\n"
        "    float sum = 0;\n"
        "    #pragma unroll UNROLL\n"
        "    for (int q = 0; q < p[9]; q++) sum += a[AT(0, i, q)] * b[AT(1, q, j)];\n"
        "    c[AT(2, i, j)] = alpha * sum + (beta == 0 ? 0 : beta * c[AT(2, i, j)]);\n"
        "}\n",
        NULL};
    sp_kernel_call kernel = sp_kernel_named("plain", source, 1);
    int32_t places[10];
    (void)variant;
    for (size_t i = 0; i < SP_OPERANDS; i++) {
        const sp_kernel_argument buffer = {sizeof(sp_buffer), &call->views[i].buffer};
        kernel.arguments[i] = buffer;
        places[3 * i] = (int32_t)call->views[i].offset;
        places[3 * i + 1] = (int32_t)sp_step_down(&call->views[i]);
        places[3 * i + 2] = (int32_t)sp_step_right(&call->views[i]);
    }
    places[9] = (int32_t)call->shape.key.k;
    const sp_kernel_argument others[] = {{sizeof places, places},
                                         {sizeof(float), call->given->gemm.alpha},
                                         {sizeof(float), call->given->gemm.beta}};
    memcpy(&kernel.arguments[SP_OPERANDS], others, sizeof others);
    kernel.groups[0] = call->shape.key.m;
    kernel.groups[1] = call->shape.key.n;
    launcher->launch(launcher, &kernel);
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_plain_path = {
    "plain", SP_ROUTINE(SP_GEMM), SP_OUR_KERNELS, sp_plain_parameters, NULL,
    NULL,    sp_plain_obstacle,   sp_plain_terms, sp_plain_example,    sp_plain_run};
