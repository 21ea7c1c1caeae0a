/* The host's side of the kernels that product.cl starts: how a product is divided into tasks,
 * and its launch. */
#ifndef SP_RUNTIME_PATHS_PRODUCT_H
#define SP_RUNTIME_PATHS_PRODUCT_H

#include "kernels/blocks.h"
#include "kernels/operands.h"
#include "kernels/product.h"
#include "kernels/vectors.h"
#include "runtime/path.h"

#include <stdlib.h>

#define SP_PRODUCT_SOURCE SP_KERNEL_VECTORS, SP_KERNEL_OPERANDS, SP_KERNEL_PRODUCT
#define SP_SOURCE_FOR_CPU SP_PRODUCT_SOURCE, SP_KERNEL_BLOCKS

/* These have their twins in product.cl. */
typedef struct sp_batch_item {
    int64_t offsets[SP_OPERANDS];
    sp_number alpha, beta;
} sp_batch_item;

typedef struct sp_placement {
    int64_t down, right, stride, conjugated, triangle, fill, lies_beside_c;
} sp_placement;

enum { SP_MULTIPLIES, SP_SOLVES, SP_ADDS_MAGNITUDES, SP_TAKES_ROOT };
enum { SP_OVER_M, SP_OVER_N, SP_OVER_K, SP_OVER_BATCH };
typedef struct sp_product {
    int64_t sizes[SP_SIZES], task[SP_SIZES], pieces[SP_SIZES], share;
    int64_t slab, block, operation;
    int64_t is_listed, only_adds;
    sp_placement of[SP_OPERANDS];
    sp_batch_item first;
} sp_product;

/* A product as a kernel sees it. If it is turned, that is C' = B' A'. */
typedef struct sp_product_form {
    bool turned;
    uint32_t m, n;
    bool by_rows[SP_OPERANDS];
} sp_product_form;

/* Every such path has the parameters LANES and TASKS. LANES comes first, and is the reals in a
 * CPU's vector. TASKS is the number of tasks that keep the device busy. */
// clang-format off
#define SP_LANES_PARAMETER {"LANES", 5, {0, 2, 4, 8, 16}}
#define SP_TASKS_PARAMETER \
    {"TASKS", 21, {0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512}}
// clang-format on

/* The work-items of the least work-group on a GPU, as in product.cl. */
enum { SP_LEAST_GROUP = 64 };

/* In vector operations: the least work that is worth a task, and the cost of a second launch. */
#define SP_TASK_WORK 2e4
#define SP_LAUNCH_WORK 1e5

static inline int64_t sp_parts_of(uint32_t precision) {
    return precision >= SP_COMPLEX_SINGLE ? 2 : 1;
}

/* The bytes of the reals in which the kernels compute. */
static inline int64_t sp_real_size(uint32_t precision) {
    return precision == SP_DOUBLE || precision == SP_COMPLEX_DOUBLE ? 8 : 4;
}

static inline int64_t sp_pieces(int64_t size, int64_t piece) {
    return (size + piece - 1) / piece;
}

/* The size of the fewest equal pieces that are at most `most` long. It is a multiple of `unit`, and
 * at least one. */
SP_SMALL static inline int64_t sp_even_piece(int64_t size, int64_t most, int64_t unit) {
    int64_t units = sp_pieces(size, unit), fitting = most > unit ? most / unit : 1;
    return sp_pieces(units, sp_pieces(units, fitting)) * unit;
}

static inline sp_product_form sp_form_of(const sp_call_key *key, bool turned) {
    sp_product_form form = {turned,
                            turned ? key->n : key->m,
                            turned ? key->m : key->n,
                            {sp_by_rows(key, turned ? key->transb : key->transa) != turned,
                             sp_by_rows(key, turned ? key->transa : key->transb) != turned,
                             sp_by_rows(key, SP_PLAIN) != turned}};
    return form;
}

/* A kernel reads no C that is write-only, where it stores each element just once. */
static inline sp_obstacle sp_obstacle_of_output(const sp_call_shape *call,
                                                const sp_call_limits *limits, bool stores_once) {
    bool reads = !stores_once || !call->beta_zero || call->key.routine == SP_GEMM_BATCHED;
    return limits->write_only && reads ? SP_READS_OUTPUT : SP_NO_OBSTACLE;
}

/* Roughly the vector operations of a task, if a vector has `width` elements. Moving an element to
 * or from memory counts as one. */
SP_SMALL static inline double sp_work_of(const int64_t *task, double width, uint32_t precision) {
    double m = (double)task[SP_OVER_M], n = (double)task[SP_OVER_N], k = (double)task[SP_OVER_K];
    return (double)(task[SP_OVER_BATCH] * sp_parts_of(precision)) *
           (200 + m * n * k / width + (m + n) * k + m * n);
}

/* The part of a call's work that is done before a second core joins in. It is a term of a model. */
SP_SMALL static inline double sp_work_alone(const sp_call_shape *call, uint32_t lanes) {
    const int64_t sizes[SP_SIZES] = {call->key.m, call->key.n, call->key.k, call->key.batch};
    double work =
        sp_work_of(sizes, (double)lanes / (double)sp_parts_of(call->precision), call->precision);
    return work < 5 * SP_TASK_WORK ? work : 5 * SP_TASK_WORK;
}

/* A product and its launches. */
typedef struct sp_product_launch {
    const sp_live_call *call;
    sp_launcher *launcher;
    sp_kernel_call kernel;
    sp_view views[SP_OPERANDS];
    bool turned;  /* the views are those of the transposed product */
    int64_t team; /* the work-items that share a task on a GPU; 0 on a CPU */
    sp_product product;
    sp_buffer scratch;
} sp_product_launch;

/* Sets the operands and their sizes, and keeps all else. */
SP_SMALL static inline void sp_set_operands(sp_product_launch *l, sp_view a, sp_view b, sp_view c) {
    l->views[SP_A] = l->turned ? sp_transposed(b) : a;
    l->views[SP_B] = l->turned ? sp_transposed(a) : b;
    l->views[SP_C] = l->turned ? sp_transposed(c) : c;
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_view *v = &l->views[i];
        const sp_placement placement = {
            (int64_t)sp_step_down(v),
            (int64_t)sp_step_right(v),
            (int64_t)l->call->given->strides[l->turned && i != SP_C ? 1 - i : i],
            v->conjugated,
            v->triangle,
            v->fill,
            v->buffer == c.buffer};
        l->product.of[i] = placement;
        l->product.first.offsets[i] = (int64_t)v->offset;
    }
    const int64_t sizes[SP_SIZES] = {(int64_t)l->views[SP_C].rows, (int64_t)l->views[SP_C].columns,
                                     (int64_t)l->views[SP_A].columns, l->call->shape.key.batch};
    memcpy(l->product.sizes, sizes, sizeof sizes);
}

/* Starts with the call's scalars, and with 1 and 0 where it has none. */
SP_SMALL static inline void sp_begin_product(sp_product_launch *l, const sp_live_call *call,
                                             sp_launcher *launcher, sp_kernel_call kernel,
                                             bool turned) {
    memset(l, 0, sizeof *l);
    l->call = call;
    l->launcher = launcher;
    l->kernel = kernel;
    l->turned = turned;
    l->product.first.alpha = sp_scalar_of(call->given, false, 0);
    l->product.first.beta = sp_scalar_of(call->given, true, 0);
}

/* Divides a product for a CPU. For each prime factor of the number of tasks, it cuts the size that
 * leaves a task the least work. A cut falls on a multiple of that size's unit, and a unit of 0
 * keeps the size whole. Cutting k costs a buffer for the parts' sums and a launch to add them, and
 * is done only for a single product. */
SP_SMALL static inline void sp_divide_product(sp_product_launch *l, uint32_t lanes, int64_t tasks,
                                              const int64_t *units) {
    const sp_call_shape *call = &l->call->shape;
    sp_product *p = &l->product;
    const int64_t *sizes = p->sizes;
    double width = (double)lanes / (double)sp_parts_of(call->precision),
           elements = (double)sizes[SP_OVER_M] * (double)sizes[SP_OVER_N];
    memcpy(p->task, sizes, sizeof p->task);
    for (int64_t factor = 2; tasks > 1; factor += tasks % factor != 0) {
        if (tasks % factor)
            continue;
        if (sp_work_of(p->task, width, call->precision) < 2 * SP_TASK_WORK)
            return;
        int64_t best[SP_SIZES];
        double least = 1e300;
        for (int i = SP_OVER_BATCH; i >= 0; i--) {
            int64_t cut[SP_SIZES];
            if (!units[i])
                continue;
            memcpy(cut, p->task, sizeof cut);
            cut[i] = sp_pieces(sp_pieces(cut[i], units[i]), factor) * units[i];
            cut[i] = cut[i] < p->task[i] ? cut[i] : p->task[i];
            double work = sp_work_of(cut, width, call->precision),
                   sums = (double)sp_pieces(sizes[SP_OVER_K], cut[SP_OVER_K]) * elements;
            if (sums > elements)
                work += call->key.batch > 1 || sums > 1e6 ? least : SP_LAUNCH_WORK + 8 * sums;
            if (work < least) {
                least = work;
                memcpy(best, cut, sizeof cut);
            }
        }
        memcpy(p->task, best, sizeof best);
        tasks /= factor;
    }
}

SP_SMALL static inline sp_batch_item sp_item_of(const sp_product_launch *l, size_t index) {
    const sp_call_arguments *x = l->call->given;
    sp_batch_item item = {{0, 0, 0}, sp_scalar_of(x, false, index), sp_scalar_of(x, true, index)};
    for (int i = 0; i < SP_OPERANDS; i++)
        item.offsets[i] = (int64_t)x->offsets[l->turned && i != SP_C ? 1 - i : i][index];
    return item;
}

static inline bool sp_same_items(const sp_batch_item *a, const sp_batch_item *b) {
    return !memcmp(a->offsets, b->offsets, sizeof a->offsets) &&
           !memcmp(a->alpha.bytes, b->alpha.bytes, sizeof a->alpha) &&
           !memcmp(a->beta.bytes, b->beta.bytes, sizeof a->beta);
}

/* A batch with offsets and scalars for each item is nearly always a strided one in disguise. Only
 * if it is not do the kernels get a list of its items. */
SP_SMALL static inline void sp_list_items(sp_product_launch *l) {
    sp_product *p = &l->product;
    size_t count = l->call->given->batch;
    sp_batch_item expected = p->first = sp_item_of(l, 0);
    for (size_t index = 1; index < count && !p->is_listed; index++) {
        sp_batch_item item = sp_item_of(l, index);
        for (int i = 0; i < SP_OPERANDS; i++) {
            p->of[i].stride = index == 1 ? item.offsets[i] - expected.offsets[i] : p->of[i].stride;
            expected.offsets[i] += p->of[i].stride;
        }
        p->is_listed = !sp_same_items(&item, &expected);
    }
    if (!p->is_listed)
        return;
    sp_batch_item *items = (sp_batch_item *)malloc(count * sizeof *items);
    for (size_t index = 0; items && index < count; index++)
        items[index] = sp_item_of(l, index);
    l->launcher->status = items ? 0 : SP_NO_LOAN;
    l->scratch = l->launcher->borrow(l->launcher, count * sizeof *items, items, 0);
    free(items);
}

static inline int64_t sp_group_size(int64_t team) {
    return !team ? 1 : team < SP_LEAST_GROUP ? (int64_t)SP_LEAST_GROUP : team;
}

/* The bytes of local memory for a work-group whose tasks each need so many. A team's part starts at
 * a whole run. */
static inline int64_t sp_group_memory(int64_t team, int64_t bytes, uint32_t precision) {
    int64_t run = 4 * sp_real_size(precision);
    return team ? sp_group_size(team) / team * sp_pieces(bytes, run) * run : bytes;
}

/* Launches a product that has been divided, whose tasks need so much local memory. A later one of
 * the same sizes can follow. */
SP_SMALL static inline void sp_launch_product(sp_product_launch *l, int64_t task_bytes) {
    sp_product *p = &l->product;
    uint32_t precision = l->call->shape.precision;
    int64_t tasks = 1;
    for (int i = 0; i < SP_SIZES; i++)
        tasks *= p->pieces[i] = sp_pieces(p->sizes[i], p->task[i]);
    const int64_t parts = p->pieces[SP_OVER_K],
                  elements = p->sizes[SP_OVER_M] * p->sizes[SP_OVER_N],
                  sums = parts * elements * sp_parts_of(precision), group = sp_group_size(l->team),
                  local_bytes = sp_group_memory(l->team, task_bytes, precision),
                  groups[] = {l->team     ? sp_pieces(tasks * l->team, group)
                              : tasks > 1 ? 2 * tasks
                                          : 1,
                              l->team ? sp_pieces(elements, group) : 1};
    p->share = l->team ? local_bytes * l->team / group / sp_real_size(precision) : 0;
    l->kernel.group[0] = (size_t)group;
    if (l->call->given->routine == SP_GEMM_BATCHED)
        sp_list_items(l);
    if (parts > 1 && !l->scratch)
        l->scratch =
            l->launcher->borrow(l->launcher, (size_t)(sums * sp_real_size(precision)), NULL, 0);
    const sp_kernel_argument arguments[] = {{sizeof *p, p},
                                            {sizeof(sp_buffer), &l->views[SP_A].buffer},
                                            {sizeof(sp_buffer), &l->views[SP_B].buffer},
                                            {sizeof(sp_buffer), &l->views[SP_C].buffer},
                                            {sizeof(sp_buffer), &l->scratch},
                                            {(size_t)local_bytes, NULL}};
    memcpy(l->kernel.arguments, arguments, sizeof arguments);
    for (int step = 0; step <= (parts > 1); step++) {
        p->only_adds = step;
        l->kernel.groups[0] = (size_t)groups[step];
        l->kernel.writes_output = step == (parts > 1);
        l->launcher->launch(l->launcher, &l->kernel);
    }
}

#endif
