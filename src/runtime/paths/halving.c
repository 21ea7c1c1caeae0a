/* TRSM, TRMM and TRSV by halving. A triangle is two half triangles and a
 * rectangle. The rectangle is a GEMM, which is dispatched like any call. A triangle of at most
 * ORDER reals is one launch of triangle.cl on a CPU, and of triangle_gpu.cl on a GPU.
 *
 * A triangle on the right is one on the left of the transposed matrices. So only the views differ
 * between the sides, layouts and transposes. Everything happens in place, and nothing waits. */
#include "kernels/triangle.h"
#include "kernels/triangle_gpu.h"
#include "runtime/paths/teams.h"

/* A GPU's form has one task for each GROUP_N columns, and so no TASKS. */
enum { SP_HALVING_ORDER = SP_GROUP_N + 1, SP_HALVING_TASKS };
static const sp_path_parameter sp_halving_parameters[] = {SP_FORM_PARAMETERS,
                                                          {"ORDER", 6, {32, 48, 64, 96, 128, 192}},
                                                          SP_TASKS_PARAMETER,
                                                          {NULL, 0, {0}}};

static int64_t sp_halving_order(const uint32_t *v, uint32_t precision) {
    return v[SP_HALVING_ORDER] / sp_parts_of(precision);
}

/* The bytes of local memory for a triangle of that order. A CPU adds two panels that are two
 * vectors wide. A GPU always has room for the largest triangle, which it packs, and adds its
 * columns and the pivots. */
static int64_t sp_halving_memory(const uint32_t *v, uint32_t precision, int64_t order) {
    const int64_t parts = sp_parts_of(precision), most = sp_halving_order(v, precision),
                  columns = v[SP_GROUP_N];
    return sp_real_size(precision) *
           (sp_team_of(v)
                ? parts * (most * (most + 1) / 2 + most * (columns + 1) + 2 * columns)
                : order * (sp_pieces(order * parts, 16) * 16 + 16 + 4 * parts * v[SP_LANES]));
}

static bool sp_halving_fits(const uint32_t *v, uint32_t precision, const sp_resources *offers) {
    return sp_team_fits(v, sp_halving_memory(v, precision, sp_halving_order(v, precision)),
                        precision, offers);
}

SP_SMALL static bool sp_halving_start(const sp_processor *on, unsigned index, uint32_t *v) {
    if (on->is_cpu) {
        v[SP_LANES] = on->vector_bytes / (uint32_t)sp_real_size(on->precision);
        v[SP_HALVING_ORDER] = on->offers.local_bytes < 256 << 10 ? 32 : 128;
        v[SP_HALVING_TASKS] = on->cores;
    } else {
        v[SP_GROUP_M] = 8;
        v[SP_GROUP_N] = on->offers.group < 128 ? 8 : 16;
        v[SP_HALVING_ORDER] = 64;
        v[SP_HALVING_TASKS] = 0;
        if (!sp_halving_fits(v, on->precision, &on->offers))
            v[SP_HALVING_ORDER] = 32;
    }
    return index == 0;
}

/* No GEMM can conjugate a column-major matrix for a vector with an increment. */
SP_SMALL static sp_obstacle sp_halving_obstacle(const sp_variant *variant,
                                                const sp_call_shape *call,
                                                const sp_call_limits *limits) {
    const sp_call_key *key = &call->key;
    if (key->routine == SP_TRSV && sp_parts_of(call->precision) == 2 &&
        key->transa == SP_CONJUGATED && key->layout == SP_COLUMN_MAJOR && call->padded >> SP_C & 1)
        return SP_UNSUITED;
    if (!sp_halving_fits(variant->values, call->precision, &limits->stock->offers))
        return SP_CANNOT_LAUNCH;
    return limits->write_only ? SP_READS_OUTPUT : SP_NO_OBSTACLE;
}

static void sp_halving_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    const sp_call_key *key = &call->key;
    const uint32_t *v = variant->values,
                   width = sp_team_of(v) ? v[SP_GROUP_N]
                                         : 2 * v[SP_LANES] / (uint32_t)sp_parts_of(call->precision),
                   others = key->side == SP_LEFT ? key->n : key->m;
    int64_t count = sp_pieces(key->k, sp_halving_order(v, call->precision));
    double k = key->k, n = others, blocks = (double)count, columns = sp_padded(others, width),
           levels = 0;
    bool by_rows = (key->layout == SP_ROW_MAJOR) == (key->side == SP_LEFT);
    for (; count > 1; count -= count / 2)
        levels++;
    terms[0] = 1;
    terms[1] = blocks - 1;
    terms[2] = k * k / blocks * columns;
    terms[3] = k * k / blocks;
    terms[4] = k * (k - k / blocks) * n;
    terms[5] = k * (k - k / blocks);
    terms[6 + by_rows] = k * n;
    terms[8] = k * n * levels;
    terms[9] = columns;
    terms[10] = k * columns;
    terms[11] = sp_beyond_caches(k * n) * (1 + levels);
    terms[12] = sp_beyond_caches(k * k);
    /* A GPU goes through the rows one by one, and through the k of each level's products. */
    terms[13] = sp_team_of(v) ? k : 0;
    terms[14] = terms[13] * levels;
    sp_wave_terms(columns / width, k * k / blocks, terms);
}

/* These calls have each side and triangle, and more than one level of halves. */
SP_SMALL static bool sp_halving_example(unsigned index, sp_call_key *key) {
    key->side = key->routine != SP_TRSV && index == 1;
    key->uplo = key->diag = index > 0;
    key->transa = index == 2 ? SP_CONJUGATED : SP_PLAIN;
    *(key->side ? &key->n : &key->m) = 403;
    return index < 3;
}

static const sp_call_key sp_halving_typical[] = {
    {SP_TRSM, 250, 900, 250, 1, 0, 0, 0, SP_LEFT, 1, 0},
    {SP_TRSM, 300, 700, 700, 1, 0, 0, 0, SP_RIGHT, 0, 0},
    {SP_TRMM, 900, 20, 900, 1, 1, 0, 0, SP_LEFT, 1, 0},
    {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}};

/* x = alpha t x, or its solve. */
static void sp_halve(const uint32_t *v, sp_product_launch *l, sp_view t, sp_view x,
                     sp_number alpha) {
    const uint32_t precision = l->call->shape.precision;
    const int64_t order = (int64_t)t.rows, most = sp_halving_order(v, precision),
                  units[SP_SIZES] = {0, 2 * (int64_t)v[SP_LANES], 0, 1};
    if (order <= most) {
        sp_set_operands(l, t, x, x);
        l->product.first.alpha = alpha;
        if ((l->team = sp_team_of(v)))
            sp_tile_product(&l->product, order, v[SP_GROUP_N], order, 1);
        else
            sp_divide_product(l, v[SP_LANES], v[SP_HALVING_TASKS], units);
        sp_launch_product(l, sp_halving_memory(v, precision, order));
        return;
    }
    /* The leading half is the one that needs nothing of the other. */
    size_t top = (size_t)(sp_pieces(order, most) / 2 * sp_even_piece(order, most, 8)),
           rest = t.rows - top, starts[] = {0, top}, sizes[] = {top, rest};
    int leading = t.triangle > 0, trailing = !leading;
    sp_view triangles[2], parts[2],
        rectangle =
            sp_part_of(t, starts[trailing], sizes[trailing], starts[leading], sizes[leading]);
    for (int i = 0; i < 2; i++) {
        triangles[i] = sp_part_of(t, starts[i], sizes[i], starts[i], sizes[i]);
        parts[i] = sp_part_of(x, starts[i], sizes[i], 0, x.columns);
    }
    const bool solves = l->product.operation == SP_SOLVES;
    const sp_number one = sp_unit(precision, false), minus_one = sp_unit(precision, true);
    sp_call_arguments gemm = sp_gemm_of(l->call, rectangle, parts[leading], parts[trailing]);
    gemm.gemm.alpha = solves ? &minus_one : &alpha;
    gemm.gemm.beta = solves ? &alpha : &one;
    sp_halve(v, l, triangles[solves ? leading : trailing], parts[solves ? leading : trailing],
             alpha);
    l->launcher->inner(l->launcher, &gemm);
    sp_halve(v, l, triangles[solves ? trailing : leading], parts[solves ? trailing : leading],
             solves ? one : alpha);
}

SP_SMALL static sp_made sp_halving_run(const sp_variant *variant, const sp_live_call *call,
                                       sp_launcher *launcher) {
    static const char *const on_cpu[] = {SP_SOURCE_FOR_CPU, SP_KERNEL_TRIANGLE, NULL},
                             *const on_gpu[] = {SP_SOURCE_FOR_GPU, SP_KERNEL_TRIANGLE_GPU, NULL};
    const sp_call_key *key = &call->shape.key;
    sp_view t = call->views[SP_A], x = call->views[SP_C];
    sp_product_launch l;
    sp_begin_product(&l, call, launcher,
                     sp_team_of(variant->values)
                         ? sp_kernel_named("halving", on_gpu, SP_HALVING_TASKS)
                         : sp_kernel_named("halving", on_cpu, SP_HALVING_ORDER),
                     false);
    l.product.operation = key->routine == SP_TRMM ? SP_MULTIPLIES : SP_SOLVES;
    if (key->routine == SP_TRSV) {
        x.by_rows = x.ld > 1 || key->layout == SP_ROW_MAJOR;
        x.ld = x.by_rows ? x.ld : x.rows;
    }
    if (key->side == SP_RIGHT)
        sp_halve(variant->values, &l, sp_transposed(t), sp_transposed(x), l.product.first.alpha);
    else
        sp_halve(variant->values, &l, t, x, l.product.first.alpha);
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_halving_path = {
    "halving",          SP_TRIANGULAR_ROUTINES, SP_OUR_KERNELS,      sp_halving_parameters,
    sp_halving_start,   sp_halving_typical,     sp_halving_obstacle, sp_halving_terms,
    sp_halving_example, sp_halving_run};
