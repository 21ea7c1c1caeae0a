/* The kernel for C = alpha A B + beta C, which is called NAME. The file that follows this one
 * defines its `multiply`, which computes a task: a block of C over a part of k, for some items of
 * the batch.
 *
 * On a CPU, a work-group has one work-item and stands for a thread. The vectors are written out,
 * and local memory holds the copies that are to stay in the core's caches.
 *
 * On a GPU, a team of GROUP_M by GROUP_N work-items shares a task and a part of local memory. Small
 * teams share a work-group, so that a batch of tiny matrices still fills the hardware's waves. All
 * teams must then reach the same barriers, whatever the size of their own task.
 *
 * No barrier may be skipped, not even by a whole work-group, since PoCL then miscompiles the
 * branches after it. So a loop with a barrier runs at least once, and a team with nothing to do
 * computes an empty task. */
#if ON_GPU
#define TEAM (GROUP_M * GROUP_N)
#define GROUP (TEAM < 64 ? 64 : TEAM)
/* The work-item's number in its team. */
#define ITEM ((int)get_local_id(0) % TEAM)
#define MULTIPLY INLINE
#else
#define MULTIPLY APART
#endif

/* These types have their twins in product.h. Their sizes and distances count elements. */
typedef union {
    ulong bytes[2];
    real parts[2];
    ushort half_bits;
} scalar;

typedef struct {
    long offsets[3];
    scalar alpha, beta;
} batch_item;

typedef struct {
    long down, right, stride, conjugated;
    long triangle, fill; /* as in sp_view */
    long lies_beside_c;
} placement;

typedef struct {
    long slab, block; /* the k and the columns that are done at a time */
    long operation;
} settings;

enum { MULTIPLIES, SOLVES, ADDS_MAGNITUDES, TAKES_ROOT };

typedef struct {
    long m, n, k, batch;
    long rows, columns, depth, items; /* of a task */
    long pieces[4];                   /* into which the tasks cut each size */
    long share;                       /* the reals of local memory that a task has */
    settings given;
    long is_listed; /* the scratch buffer has a batch_item for each item */
    long only_adds; /* this launch adds up the sums that the parts of k left in that buffer */
    placement of[3];
    batch_item first;
} product;

MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory);

INLINE real2 value_of(scalar s) {
#if HALF
    return (real2)(vload_half(0, (const half *)&s.half_bits), 0);
#else
    return (real2)(s.parts[0], COMPLEX ? s.parts[1] : 0);
#endif
}

/* No vector may reach past a line of a matrix whose neighbours another task may be writing. */
INLINE input input_of(const __global STORED *at, placement p, long rows, long columns) {
    long span = p.lies_beside_c ? 0 : (rows - 1) * p.down + (columns - 1) * p.right + 1;
    return (input){at, at + span * PARTS,     p.down * PARTS, p.right * PARTS,
                   0,  p.conjugated ? -1 : 1, p.triangle,     p.fill};
}

/* The parts are added in their order, so that a call gives the same bits every time. */
INLINE void add_parts(output c, const __global real *parts, uint m, uint n, uint count) {
    for (uint e = get_global_id(0); e < m * n; e += get_global_size(0)) {
        output to = output_at(c, e / n, e % n);
        real2 sum = 0;
        for (uint part = 0; part < count && to.diagonal * to.triangle >= 0; part++) {
            const __global real *at = parts + (part * m * n + e) * PARTS;
            sum += (real2)(at[0], at[COMPLEX]);
        }
        put_element(to, sum);
    }
}

/* Takes the next coordinate off a task's number. */
INLINE long next_index(uint *task, uint pieces) {
    uint index = *task % pieces;
    *task /= pieces;
    return index;
}

/* Where a task lies in the product. */
typedef struct {
    long row, rows, column, columns, part, item;
} place;

INLINE place place_of(product p, uint task) {
    long row = next_index(&task, p.pieces[0]) * p.rows,
         column = next_index(&task, p.pieces[1]) * p.columns, part = next_index(&task, p.pieces[2]);
    return (place){row,  min(p.rows, p.m - row), column, min(p.columns, p.n - column),
                   part, task * p.items};
}

INLINE void run_task(product p, place at, const __global STORED *a, const __global STORED *b,
                     __global STORED *c, __global real *scratch, __local real *memory) {
    batch_item item = p.first;
    UNROLLED(operand, 3)
        item.offsets[operand] += at.item * p.of[operand].stride;
    if (p.is_listed)
        item = ((const __global batch_item *)scratch)[at.item];
    output z = {c + item.offsets[2] * PARTS,
                p.of[2].down * PARTS,
                p.of[2].right * PARTS,
                0,
                p.of[2].triangle,
                p.of[2].fill,
                p.given.operation == TAKES_ROOT,
                value_of(item.alpha),
                value_of(item.beta),
                0};
    if (p.only_adds) {
        add_parts(z, scratch, p.m, p.n, p.pieces[2]);
        if (!ON_GPU)
            return;
        at.rows = at.columns = p.depth = p.given.slab = 0;
    }
    if (p.pieces[2] > 1) {
        __global real *part = scratch + at.part * p.m * p.n * PARTS;
        z = (output){(__global STORED *)part, p.n * PARTS, PARTS, 0, z.triangle, SYMMETRIC, false,
                     (real2)(1, 0),           0,           part};
    }
    long inner = at.part * p.depth;
    multiply(input_at(input_of(a + item.offsets[0] * PARTS, p.of[0], p.m, p.k), at.row, inner),
             input_at(input_of(b + item.offsets[1] * PARTS, p.of[1], p.k, p.n), inner, at.column),
             output_at(z, at.row, at.column), at.rows, at.columns, min(p.depth, p.k - inner),
             p.given, memory);
}

#if ON_GPU
/* A team past the last task repeats that task with no columns. */
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
NAME(product p, const __global STORED *a, const __global STORED *b, __global STORED *c,
     __global real *scratch, __local real4 *memory) {
    uint team = TEAM < GROUP ? get_local_id(0) / TEAM : 0,
         task = get_group_id(0) * (GROUP / TEAM) + team,
         last = p.pieces[0] * p.pieces[1] * p.pieces[2] * p.pieces[3] - 1;
    place at = place_of(p, min(task, last));
    at.columns = task <= last ? at.columns : 0;
    run_task(p, at, a, b, c, scratch, (__local real *)(memory + team * (uint)(p.share / 4)));
}
#else
/* Moves a row on which tasks part, so that they get equal shares of a triangle. */
INLINE long fair_row(long row, long m, int triangle) {
    if (!triangle || row <= 0 || row >= m)
        return row;
    return triangle < 0 ? min((long)sqrt((float)(row * m)), m)
                        : max(m - (long)sqrt((float)((m - row) * m)), 0L);
}

/* Only every second work-group has a task. PoCL gives a thread one work-group more than its share,
 * and so would run two tasks on one core while the other idles. */
__kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(vector))) void
NAME(product p, const __global STORED *a, const __global STORED *b, __global STORED *c,
     __global real *scratch, __local vector *memory) {
    if (get_num_groups(0) > 1 && get_group_id(0) % 2 == 0)
        return;
    place at = place_of(p, get_group_id(0) / 2);
    long end = fair_row(at.row + at.rows, p.m, p.of[2].triangle);
    at.row = fair_row(at.row, p.m, p.of[2].triangle);
    at.rows = end - at.row;
    for (long past = min(at.item + p.items, p.batch); at.item < past; at.item++)
        run_task(p, at, a, b, c, scratch, (__local real *)memory);
}
#endif
