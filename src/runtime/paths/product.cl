/* The kernel for C = alpha A B + beta C on a CPU device, which is called NAME. The file that
 * follows this one defines its `multiply`.
 *
 * A work-group has one work-item, and stands for a thread. It computes a task: a block of C over a
 * part of k, for some items of the batch. The vectors are written out, and local memory holds the
 * copies that are to stay in the core's caches. */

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
    long slab, block; /* the k and the columns that are copied at a time */
    long operation;
} settings;

enum { MULTIPLIES, SOLVES, ADDS_MAGNITUDES, TAKES_ROOT };

typedef struct {
    long m, n, k, batch;
    long rows, columns, depth, items; /* of a task */
    settings given;
    long is_listed; /* the scratch buffer has a batch_item for each item */
    long only_adds; /* this launch adds up the sums that the parts of k left in that buffer */
    placement of[3];
    batch_item first;
} product;

APART void multiply(input a, input b, output c, long m, long n, long k, settings given,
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
INLINE void add_parts(output c, const __global real *parts, long m, long n, long count) {
    for (long i = 0; i < m; i++) {
        for (long j = 0; j < n; j++) {
            real2 sum = 0;
            for (long part = 0; part < count && (j - i) * c.triangle >= 0; part++) {
                const __global real *at = parts + ((part * m + i) * n + j) * PARTS;
                sum += (real2)(at[0], at[COMPLEX]);
            }
            put_element(output_at(c, i, j), sum);
        }
    }
}

/* Takes the next coordinate off a task's number, and gives where its piece of `size` starts. */
INLINE long start_of(uint *task, long size, long piece) {
    if (piece >= size)
        return 0;
    uint count = (size + piece - 1) / piece, index = *task % count;
    *task /= count;
    return index * piece;
}

/* Moves a row on which tasks part, so that they get equal shares of a triangle. */
INLINE long fair_row(long row, long m, int triangle) {
    if (!triangle || row <= 0 || row >= m)
        return min(row, m);
    return triangle < 0 ? min((long)sqrt((float)(row * m)), m)
                        : max(m - (long)sqrt((float)((m - row) * m)), 0L);
}

/* Only every second work-group has a task. PoCL gives a thread one work-group more than its share,
 * and so would run two tasks on one core while the other idles. */
__kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(vector))) void
NAME(product p, const __global STORED *a, const __global STORED *b, __global STORED *c,
     __global real *scratch, __local vector *memory) {
    uint task = get_group_id(0) / 2;
    if (get_num_groups(0) > 1 && get_group_id(0) % 2 == 0)
        return;
    long row = start_of(&task, p.m, p.rows), column = start_of(&task, p.n, p.columns),
         inner = start_of(&task, p.k, p.depth), first = task * p.items;
    long end = fair_row(row + p.rows, p.m, p.of[2].triangle);
    row = fair_row(row, p.m, p.of[2].triangle);
    for (long i = first; i < min(first + p.items, p.batch); i++) {
        batch_item item = p.first;
        UNROLLED(operand, 3)
            item.offsets[operand] += i * p.of[operand].stride;
        if (p.is_listed)
            item = ((const __global batch_item *)scratch)[i];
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
            add_parts(z, scratch, p.m, p.n, (p.k + p.depth - 1) / p.depth);
            return;
        }
        if (p.depth < p.k) {
            __global real *part = scratch + inner / p.depth * p.m * p.n * PARTS;
            z = (output){
                (__global STORED *)part, p.n * PARTS, PARTS, 0, z.triangle, SYMMETRIC, false,
                (real2)(1, 0),           0,           part};
        }
        multiply(input_at(input_of(a + item.offsets[0] * PARTS, p.of[0], p.m, p.k), row, inner),
                 input_at(input_of(b + item.offsets[1] * PARTS, p.of[1], p.k, p.n), inner, column),
                 output_at(z, row, column), end - row, min(p.columns, p.n - column),
                 min(p.depth, p.k - inner), p.given, (__local real *)memory);
    }
}
