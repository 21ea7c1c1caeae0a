/* GEMM and its batches, in one launch of tiled.cl on a CPU and of tiled_gpu.cl on a GPU. SYMM and
 * HEMM are a product whose copies fill in the other triangle. A rank update is one or two that skip
 * the other triangle of C. */
#include "kernels/tiled.h"
#include "kernels/tiled_gpu.h"
#include "runtime/paths/teams.h"

/* On a CPU, a tile is ROWS by VECTORS. DEPTH is the most reals of k in a slab, and BLOCK the
 * kilobytes of B that are copied at a time. tiled_gpu.cl describes WORK_M, WORK_N and STEP. */
enum {
    SP_TILED_WORK_M = SP_GROUP_N + 1,
    SP_TILED_WORK_N,
    SP_TILED_STEP,
    SP_TILED_ROWS,
    SP_TILED_VECTORS,
    SP_TILED_DEPTH,
    SP_TILED_BLOCK,
    SP_TILED_TASKS
};
static const sp_path_parameter sp_tiled_parameters[] = {
    SP_FORM_PARAMETERS,
    {"WORK_M", 3, {0, 4, 8}},
    {"WORK_N", 3, {0, 4, 8}},
    {"STEP", 5, {0, 4, 8, 16, 32}},
    {"ROWS", 6, {0, 4, 6, 8, 12, 14}},
    {"VECTORS", 5, {0, 1, 2, 3, 4}},
    {"DEPTH", 6, {0, 64, 128, 256, 384, 512}},
    {"BLOCK", 8, {0, 16, 64, 128, 192, 256, 384, 768}},
    SP_TASKS_PARAMETER,
    {NULL, 0, {0}}};

/* The bytes of local memory for a team's two slabs. */
static int64_t sp_tiled_slabs(const uint32_t *v, uint32_t precision) {
    return sp_real_size(precision) * v[SP_TILED_STEP] *
           (v[SP_GROUP_M] * v[SP_TILED_WORK_M] + v[SP_GROUP_N] * v[SP_TILED_WORK_N] + 8);
}

static void sp_tiled_for_teams(const uint32_t *v, uint32_t precision, sp_product *p) {
    int64_t parts = sp_parts_of(precision);
    sp_tile_product(p, (int64_t)v[SP_GROUP_M] * v[SP_TILED_WORK_M] / parts,
                    (int64_t)v[SP_GROUP_N] * v[SP_TILED_WORK_N] / parts, v[SP_TILED_STEP],
                    v[SP_TILED_TASKS]);
}

/* The tiles have sides of 64, 128, 32 and 8 reals, as far as the device can launch them. The last
 * is for batches of tiny matrices. Doubles take twice the registers, so a work-item has fewer. */
SP_SMALL static bool sp_tiled_start_on_gpu(const sp_processor *on, unsigned index, uint32_t *v) {
    static const uint32_t tiles[][3] = {{16, 4, 16}, {16, 8, 8}, {8, 4, 8}, {2, 4, 4}};
    for (size_t i = 0; i < sizeof tiles / sizeof *tiles; i++) {
        bool is_double = sp_real_size(on->precision) == 8;
        v[SP_GROUP_M] = v[SP_GROUP_N] = tiles[i][0];
        v[SP_TILED_WORK_M] = v[SP_TILED_WORK_N] = tiles[i][1];
        v[SP_TILED_STEP] = tiles[i][2];
        v[SP_TILED_TASKS] = 2 * on->cores;
        if (!(is_double && tiles[i][1] > 4) &&
            sp_team_fits(v, sp_tiled_slabs(v, on->precision), on->precision, &on->offers) &&
            index-- == 0)
            return true;
    }
    return false;
}

/* The rows of A that are copied together, as in tiled.cl. */
static int64_t sp_tiled_band(const uint32_t *v, uint32_t precision) {
    return 192 / sp_real_size(precision) / v[SP_TILED_ROWS] * v[SP_TILED_ROWS];
}

/* The reals that a column of the block takes. Half precision may keep its sums beside it. */
static int64_t sp_tiled_column(const uint32_t *v, uint32_t precision, int64_t slab) {
    return slab * sp_parts_of(precision) * sp_parts_of(precision) +
           (precision == SP_HALF ? 2 * sp_tiled_band(v, precision) : 0);
}

/* The bytes of local memory, for a block of so many reals. */
static int64_t sp_tiled_memory(const uint32_t *v, uint32_t precision, int64_t block) {
    return sp_real_size(precision) *
           ((int64_t)v[SP_TILED_ROWS] * v[SP_TILED_VECTORS] * v[SP_LANES] +
            sp_tiled_band(v, precision) * (v[SP_TILED_DEPTH] + 16) + block);
}

static int64_t sp_tiled_capacity(const uint32_t *v, uint32_t precision) {
    return (int64_t)v[SP_TILED_BLOCK] * 1024 / sp_real_size(precision);
}

/* The columns of a tile. */
static int64_t sp_tiled_width(const uint32_t *v, uint32_t precision) {
    return (int64_t)v[SP_TILED_VECTORS] * v[SP_LANES] / sp_parts_of(precision);
}

/* A tile must leave a register for each vector of B and one for A. AVX2 and SSE have 16 registers,
 * and AVX-512 and NEON have 32. The blocks are the largest that the local memory holds. */
SP_SMALL static bool sp_tiled_start(const sp_processor *on, unsigned index, uint32_t *v) {
    static const struct {
        uint32_t vector_bytes, rows, vectors;
    } tiles[] = {{16, 8, 3}, {16, 6, 2}, {16, 4, 3}, {32, 6, 2},
                 {32, 4, 3}, {64, 6, 4}, {64, 8, 3}, {64, 12, 2}};
    static const uint32_t blocks[][2] = {{256, 256}, {256, 192}, {64, 16}};
    if (!on->is_cpu)
        return sp_tiled_start_on_gpu(on, index, v);
    size_t at = 0;
    while (at < sizeof tiles / sizeof *tiles &&
           (tiles[at].vector_bytes != on->vector_bytes || index-- > 0))
        at++;
    if (at == sizeof tiles / sizeof *tiles)
        return false;
    v[SP_LANES] = on->vector_bytes / (uint32_t)sp_real_size(on->precision);
    v[SP_TILED_ROWS] = tiles[at].rows;
    v[SP_TILED_VECTORS] = tiles[at].vectors;
    v[SP_TILED_TASKS] = on->cores;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        v[SP_TILED_DEPTH] = blocks[i][0];
        v[SP_TILED_BLOCK] = blocks[i][1];
        if (sp_tiled_memory(v, on->precision, sp_tiled_capacity(v, on->precision)) <=
            on->offers.local_bytes)
            break;
    }
    return true;
}

/* The most local memory that a task needs. */
SP_SMALL static int64_t sp_tiled_most_memory(const uint32_t *v, uint32_t precision) {
    if (sp_team_of(v))
        return sp_tiled_slabs(v, precision);
    int64_t capacity = sp_tiled_capacity(v, precision),
            panel = sp_tiled_width(v, precision) *
                    sp_tiled_column(v, precision, v[SP_TILED_DEPTH] / sp_parts_of(precision));
    return sp_tiled_memory(v, precision, panel > capacity ? panel : capacity);
}

SP_SMALL static sp_obstacle sp_tiled_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                              const sp_call_limits *limits) {
    const uint32_t *v = variant->values, precision = call->precision, routine = call->key.routine;
    if (!sp_team_fits(v, sp_tiled_most_memory(v, precision), precision, &limits->stock->offers))
        return SP_CANNOT_LAUNCH;
    /* BLAS has only one kind of transpose for a complex update. */
    if (sp_is_rank_update(routine) && sp_parts_of(precision) == 2 &&
        call->key.transa == (sp_is_hermitian(routine) ? SP_TRANSPOSED : SP_CONJUGATED))
        return SP_UNSUITED;
    return sp_obstacle_of_output(
        call, limits,
        !sp_writes_in_steps(routine) &&
            (sp_team_of(v) || call->key.k * sp_parts_of(precision) <= v[SP_TILED_DEPTH]));
}

static void sp_tiled_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    const uint32_t *v = variant->values, parts = (uint32_t)sp_parts_of(call->precision),
                   width = (uint32_t)sp_tiled_width(v, call->precision);
    sp_call_key key = call->key;
    key.transb = sp_is_rank_update(key.routine) ? key.transa == SP_PLAIN : key.transb;
    sp_product_form form = sp_form_of(&key, key.layout == SP_COLUMN_MAJOR);
    /* Which of the two is the symmetric one counts for more than how they lie. */
    if (key.routine == SP_SYMM || key.routine == SP_HEMM)
        form.by_rows[SP_A] = !(form.by_rows[SP_B] = (key.side == SP_LEFT) != form.turned);
    if (sp_team_of(v)) {
        sp_product p;
        sp_size_product(&p, &key, &form);
        sp_tiled_for_teams(v, call->precision, &p);
        sp_team_terms(&p, &form, v, v[SP_TILED_TASKS], terms);
        return;
    }
    double batch = call->key.batch, m = form.m, n = form.n, k = call->key.k,
           rows = sp_padded(form.m, v[SP_TILED_ROWS] / 2),
           columns = sp_padded(form.n, (width + 1) / 2),
           slabs = (double)sp_pieces((int64_t)call->key.k * parts, v[SP_TILED_DEPTH]),
           blocks = n * k / slabs * parts * parts / (double)sp_tiled_capacity(v, call->precision);
    blocks = blocks > 1 ? blocks : 1;
    terms[0] = 1;
    terms[1] = batch;
    terms[2] = batch * rows * columns * k;
    terms[3] = sp_work_alone(call, v[SP_LANES]);
    terms[4 + form.by_rows[SP_A]] = batch * m * k * blocks;
    terms[6 + form.by_rows[SP_B]] = batch * k * n;
    terms[8] = batch * m * n * slabs;
    terms[9] = batch * m * (form.n % (v[SP_LANES] / parts)) * slabs;
    terms[10] = batch * m * slabs * blocks;
    terms[11] = batch * k;
    terms[12] = sp_beyond_caches(batch * (m + n) * k);
    terms[13] = sp_beyond_caches(batch * m * n);
    terms[14] = batch * sp_padded(form.m, v[SP_TILED_ROWS]) * sp_padded(form.n, width) * k;
    terms[15] = batch * n * slabs;
}

/* There is one kernel. These calls go through its edges, its copies of either kind, several slabs,
 * both sides and triangles, and a k that is split. */
SP_SMALL static bool sp_tiled_example(unsigned index, sp_call_key *key) {
    bool is_symmetric = key->routine == SP_SYRK || key->routine == SP_SYR2K;
    key->transa = key->transb = index != 1     ? SP_PLAIN
                                : is_symmetric ? SP_TRANSPOSED
                                               : SP_CONJUGATED;
    key->side = index == 1;
    key->uplo = index > 0;
    key->k = index == 1 ? 531 : index == 2 ? 6007 : key->k;
    if (index == 2)
        key->m = key->n = 19;
    return index < 3;
}

static const sp_call_key sp_tiled_typical[] = {
    {SP_GEMM, 700, 760, 720, 1, 0, 0, 0, 0, 0, 0},
    {SP_GEMM, 1500, 170, 300, 1, 0, SP_TRANSPOSED, 0, 0, 0, 0},
    {SP_GEMM, 90, 1300, 600, 1, 0, 0, SP_TRANSPOSED, 0, 0, 0},
    {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}};

/* The operands of a rank update, which multiplies one matrix by the transpose of another. */
SP_SMALL static void sp_tiled_set_update(sp_product_launch *l, int left, int right) {
    const sp_view *v = l->call->views;
    sp_view transposed = sp_transposed(v[right]);
    transposed.conjugated ^= sp_is_hermitian(l->call->given->routine);
    sp_set_operands(l, v[left], transposed, v[SP_C]);
}

/* Divides the product, and returns the local memory that a task needs. */
SP_SMALL static int64_t sp_tiled_divide(const uint32_t *v, sp_product_launch *l) {
    const uint32_t precision = l->call->shape.precision;
    sp_product *p = &l->product;
    if ((l->team = sp_team_of(v))) {
        sp_tiled_for_teams(v, precision, p);
        return sp_tiled_slabs(v, precision);
    }
    const int64_t width = sp_tiled_width(v, precision),
                  units[SP_SIZES] = {v[SP_TILED_ROWS], p->of[SP_C].triangle ? 0 : width, 16, 1};
    sp_divide_product(l, v[SP_LANES], v[SP_TILED_TASKS], units);
    p->slab = sp_even_piece(p->task[SP_OVER_K], v[SP_TILED_DEPTH] / sp_parts_of(precision), 16);
    int64_t column = sp_tiled_column(v, precision, p->slab);
    p->block = sp_even_piece(p->task[SP_OVER_N], sp_tiled_capacity(v, precision) / column, width);
    return sp_tiled_memory(v, precision, p->block * column);
}

SP_SMALL static sp_made sp_tiled_run(const sp_variant *variant, const sp_live_call *call,
                                     sp_launcher *launcher) {
    static const char *const on_cpu[] = {SP_SOURCE_FOR_CPU, SP_KERNEL_TILED, NULL},
                             *const on_gpu[] = {SP_SOURCE_FOR_GPU, SP_KERNEL_TILED_GPU, NULL};
    const uint32_t *v = variant->values, precision = call->shape.precision,
                   routine = call->given->routine;
    const bool updates = sp_is_rank_update(routine), on_right = call->shape.key.side == SP_RIGHT;
    sp_product_launch l;
    sp_product *p = &l.product;
    sp_begin_product(&l, call, launcher,
                     sp_kernel_named("tiled", sp_team_of(v) ? on_gpu : on_cpu, SP_TILED_BLOCK),
                     !call->views[SP_C].by_rows);
    if (updates)
        sp_tiled_set_update(&l, SP_A, sp_has_b(routine) ? SP_B : SP_A);
    else
        sp_set_operands(&l, call->views[on_right ? SP_B : SP_A],
                        call->views[on_right ? SP_A : SP_B], call->views[SP_C]);
    const int64_t memory = sp_tiled_divide(v, &l);
    sp_launch_product(&l, memory);
    if (updates && sp_has_b(routine)) {
        sp_tiled_set_update(&l, SP_B, SP_A);
        p->first.beta = sp_unit(precision, false);
        if (routine == SP_HER2K && precision == SP_COMPLEX_SINGLE)
            p->first.alpha.floats[1] *= -1;
        else if (routine == SP_HER2K)
            p->first.alpha.doubles[1] *= -1;
        sp_launch_product(&l, memory);
    }
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_tiled_path = {
    "tiled",           (SP_ROUTINE(SP_HER2K + 1) - 1) & ~SP_TRIANGULAR_ROUTINES,
    SP_OUR_KERNELS,    sp_tiled_parameters,
    sp_tiled_start,    sp_tiled_typical,
    sp_tiled_obstacle, sp_tiled_terms,
    sp_tiled_example,  sp_tiled_run};
