/* GEMV, and a GEMM or a batch whose C has few rows or few columns, in one launch of thin.cl on a
 * CPU and of thin_gpu.cl on a GPU. */
#include "kernels/thin.h"
#include "kernels/thin_gpu.h"
#include "runtime/paths/teams.h"

/* On a CPU, SPAN is the kilobytes that are reused while B's lines go by. Those are the sums if B
 * lies by rows, and the slab of A if it lies by columns. The other of the two has SP_THIN_ACROSS
 * reals in a row. On a GPU, GROUP_N work-items follow a line of B, and a task has WORK_M rows. */
enum { SP_THIN_WORK_M = SP_GROUP_N + 1, SP_THIN_SPAN, SP_THIN_TASKS };
enum { SP_THIN_MOST_ROWS = 16, SP_THIN_ACROSS = 128, SP_THIN_SHORT = 6 };
static const sp_path_parameter sp_thin_parameters[] = {SP_FORM_PARAMETERS,
                                                       {"WORK_M", 5, {0, 1, 2, 4, 8}},
                                                       {"SPAN", 6, {0, 8, 16, 32, 64, 128}},
                                                       SP_TASKS_PARAMETER,
                                                       {NULL, 0, {0}}};

/* The rows of A are the short side of C. If both sides are short, B is the matrix that lies along
 * k, since only that fills the vectors. */
static sp_product_form sp_thin_form(const sp_call_key *key) {
    bool a_along_k = sp_by_rows(key, key->transa), b_along_k = !sp_by_rows(key, key->transb),
         is_small = key->m <= SP_THIN_MOST_ROWS && key->n <= SP_THIN_MOST_ROWS &&
                    key->k > SP_THIN_MOST_ROWS;
    sp_product_form form =
        sp_form_of(key, is_small && a_along_k != b_along_k ? a_along_k : key->n < key->m);
    form.by_rows[SP_B] &= form.n > 1;
    return form;
}

/* The bytes of local memory, if the sums and the slab together have `length` reals in a row. */
static int64_t sp_thin_memory(uint32_t precision, int64_t rows, int64_t length) {
    return sp_real_size(precision) * rows * (length + 2 * 16);
}

/* The bytes of local memory for a team's slab of A, and later for the shares of its sums. */
static int64_t sp_thin_team_memory(const uint32_t *v, uint32_t precision) {
    return sp_real_size(precision) * sp_team_of(v) * (4 * v[SP_THIN_WORK_M] + 1);
}

/* Shapes the team so that few of its work-items idle, however short n or k may be. */
SP_SMALL static void sp_thin_for_teams(const uint32_t *v, uint32_t precision, bool by_rows,
                                       sp_product *p) {
    const int64_t team = sp_team_of(v), run = 4 / sp_parts_of(precision),
                  length = p->sizes[by_rows ? SP_OVER_N : SP_OVER_K],
                  lines = p->sizes[by_rows ? SP_OVER_K : SP_OVER_N];
    int64_t on_line = v[SP_GROUP_N];
    while (on_line > 1 && on_line / 2 * run >= length)
        on_line /= 2;
    while (on_line < team && team / on_line / 2 * run >= lines)
        on_line *= 2;
    sp_tile_product(p, v[SP_THIN_WORK_M], run * (by_rows ? on_line : team / on_line), run * team,
                    v[SP_THIN_TASKS]);
}

/* A GPU hides the latency of its memory behind several teams on each core. */
SP_SMALL static bool sp_thin_start(const sp_processor *on, unsigned index, uint32_t *v) {
    if (on->is_cpu) {
        v[SP_LANES] = on->vector_bytes / (uint32_t)sp_real_size(on->precision);
        v[SP_THIN_SPAN] = on->offers.local_bytes < 64 << 10 ? 8 : 32;
        v[SP_THIN_TASKS] = on->cores;
    } else {
        v[SP_GROUP_M] = on->offers.group < 128 || sp_real_size(on->precision) == 8 ? 2 : 4;
        v[SP_GROUP_N] = 32;
        v[SP_THIN_WORK_M] = 4;
        v[SP_THIN_TASKS] = 4 * on->cores;
    }
    return index == 0;
}

SP_SMALL static sp_obstacle sp_thin_obstacle(const sp_variant *variant, const sp_call_shape *call,
                                             const sp_call_limits *limits) {
    const uint32_t *v = variant->values;
    int64_t memory = sp_team_of(v)
                         ? sp_thin_team_memory(v, call->precision)
                         : (int64_t)v[SP_THIN_SPAN] * 1024 +
                               sp_thin_memory(call->precision, SP_THIN_MOST_ROWS, SP_THIN_ACROSS);
    if (call->key.m > SP_THIN_MOST_ROWS && call->key.n > SP_THIN_MOST_ROWS)
        return SP_UNSUITED;
    if (!sp_team_fits(v, memory, call->precision, &limits->stock->offers))
        return SP_CANNOT_LAUNCH;
    return sp_obstacle_of_output(call, limits, true);
}

static void sp_thin_terms(const sp_variant *variant, const sp_call_shape *call, double *terms) {
    sp_product_form form = sp_thin_form(&call->key);
    if (sp_team_of(variant->values)) {
        sp_product p;
        sp_size_product(&p, &call->key, &form);
        sp_thin_for_teams(variant->values, call->precision, form.by_rows[SP_B], &p);
        sp_team_terms(&p, &form, variant->values, variant->values[SP_THIN_TASKS], terms);
        return;
    }
    uint32_t lanes = variant->values[SP_LANES],
             width = lanes / (uint32_t)sp_parts_of(call->precision);
    bool adds_rows = form.by_rows[SP_B];
    double batch = call->key.batch, m = form.m, n = form.n, k = call->key.k;
    terms[0] = 1;
    terms[1] = batch;
    terms[2 + adds_rows] = batch * m *
                           (adds_rows ? sp_padded(form.n, width) * k
                                      : sp_padded(form.n, 4) * sp_padded(call->key.k, width));
    terms[4 + adds_rows] = batch * n * k;
    terms[6 + adds_rows] = batch * m * (adds_rows ? k : sp_padded(form.n, 4));
    terms[8 + (form.by_rows[SP_C] && form.n >= width)] = batch * m * n;
    terms[10 + form.by_rows[SP_A]] = batch * m * k;
    terms[12 + adds_rows] = sp_beyond_caches(batch * n * k);
    terms[14] = sp_work_alone(call, lanes);
    terms[15] = batch * (adds_rows ? k : n);
    /* Short columns are gathered, which costs about as much as their dot products at the longest.
     */
    if (!adds_rows && call->key.k < SP_THIN_SHORT) {
        double share = k / (int)SP_THIN_SHORT;
        terms[2] *= share;
        terms[6] *= share;
        terms[15] *= share;
    }
}

/* There is one kernel. These calls go through both of its ways, and a k that is split. */
SP_SMALL static bool sp_thin_example(unsigned index, sp_call_key *key) {
    *(index ? &key->n : &key->m) = 5;
    key->k = index == 2 ? 30011 : 531;
    key->m = index == 2 ? 7 : key->m;
    *(key->routine == SP_GEMV_ROUTINE ? &key->transa : &key->transb) =
        index == 1 ? SP_CONJUGATED : SP_PLAIN;
    return index < 3;
}

static const sp_call_key sp_thin_typical[] = {{SP_GEMM, 1, 1500, 1100, 1, 0, 0, 0, 0, 0, 0},
                                              {SP_GEMM, 7, 2500, 600, 1, 0, 0, 0, 0, 0, 0},
                                              {SP_GEMM, 600, 6, 2500, 1, 0, 0, 0, 0, 0, 0},
                                              {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}};

SP_SMALL static sp_made sp_thin_run(const sp_variant *variant, const sp_live_call *call,
                                    sp_launcher *launcher) {
    static const char *const on_cpu[] = {SP_SOURCE_FOR_CPU, SP_KERNEL_THIN, NULL},
                             *const on_gpu[] = {SP_SOURCE_FOR_GPU, SP_KERNEL_THIN_GPU, NULL};
    const uint32_t *v = variant->values, precision = call->shape.precision;
    sp_product_form form = sp_thin_form(&call->shape.key);
    const int64_t units[SP_SIZES] = {0, 16, 16, 1}, parts = sp_parts_of(precision),
                  across = SP_THIN_ACROSS / parts,
                  along =
                      (int64_t)v[SP_THIN_SPAN] * 1024 / (sp_real_size(precision) * parts * form.m);
    sp_product_launch l;
    sp_product *p = &l.product;
    sp_begin_product(&l, call, launcher,
                     sp_kernel_named("thin", sp_team_of(v) ? on_gpu : on_cpu, SP_THIN_SPAN),
                     form.turned);
    sp_set_operands(&l, call->views[SP_A], call->views[SP_B], call->views[SP_C]);
    if ((l.team = sp_team_of(v))) {
        sp_thin_for_teams(v, precision, form.by_rows[SP_B], p);
        sp_launch_product(&l, sp_thin_team_memory(v, precision));
        return sp_made_by(launcher);
    }
    sp_divide_product(&l, v[SP_LANES], v[SP_THIN_TASKS], units);
    p->slab = sp_even_piece(p->task[SP_OVER_K], form.by_rows[SP_B] ? across : along, 16);
    p->block = sp_even_piece(p->task[SP_OVER_N], form.by_rows[SP_B] ? along : across, 16);
    sp_launch_product(&l, sp_thin_memory(precision, form.m, (p->slab + p->block) * parts));
    return sp_made_by(launcher);
}

SP_SHARED const sp_path_kind sp_thin_path = {
    "thin",           SP_GEMM_ROUTINES | SP_ROUTINE(SP_GEMV_ROUTINE),
    SP_OUR_KERNELS,   sp_thin_parameters,
    sp_thin_start,    sp_thin_typical,
    sp_thin_obstacle, sp_thin_terms,
    sp_thin_example,  sp_thin_run};
