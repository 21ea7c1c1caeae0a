/* X = alpha T X, or the X that solves T X = alpha X, on a GPU. T is the matrix A, and has at most
 * ORDER reals in a row. X is both B and C.
 *
 * A team copies T and GROUP_N columns of X into local memory. A work-item has one column and every
 * GROUP_M-th row, whose sums it keeps in registers. The rows are finished in their order. The owner
 * of each publishes it as the pivot, and all work-items then add its multiples to their later rows.
 * For a solve that is substitution, so no block is inverted.
 *
 * The code is written for a lower triangle. An upper one is the same from its last row and column
 * backwards. */
#define MOST (ORDER / PARTS)
#define OWNED ((MOST + GROUP_M - 1) / GROUP_M)
#define PITCH ((GROUP_N + 1) * PARTS)

/* T is packed by rows. */
INLINE int packed(int row, int column) {
    return (row * (row + 1) / 2 + column) * PARTS;
}

/* The row and column of the e-th element of a block of MOST rows, along the matrix's lines. */
INLINE int2 along_lines(int e, int columns, bool by_rows) {
    return by_rows ? (int2)(e / columns, e % columns) : (int2)(e % MOST, e / MOST);
}

/* halving.c computes the size of the memory. */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    __local real *t = memory, *x = t + packed(MOST, 0), *pivots = x + MOST * PITCH;
    bool solves = given.operation == SOLVES, by_rows = lies_by_rows(b.down, b.right);
    int order = m, column = ITEM % GROUP_N, row = ITEM / GROUP_N;
    if (a.triangle > 0) {
        a = input_at(a, m - 1, m - 1);
        a = (input){a.at, a.end, -a.down, -a.right, 0, a.sign, -1, a.fill};
        b = input_at(b, m - 1, 0);
        b.down = -b.down;
        c = output_at(c, m - 1, 0);
        c.down = -c.down;
    }
    for (int e = ITEM; e < order * MOST; e += TEAM) {
        int2 at = along_lines(e, MOST, lies_by_rows(a.down, a.right));
        if (at.y <= at.x && at.x < order)
            set(t + packed(at.x, at.y), element(input_at(a, at.x, at.y)));
    }
    for (int e = ITEM; e < MOST * GROUP_N; e += TEAM) {
        int2 at = along_lines(e, GROUP_N, by_rows);
        set(x + at.x * PITCH + at.y * PARTS,
            at.x < order && at.y < n ? element(input_at(b, at.x, at.y)) : 0);
    }
    real2 alpha = c.alpha, sums[OWNED];
    c.alpha = (real2)(1, 0);
    UNROLLED(q, OWNED)
        sums[q] = 0;
    BARRIER;
    /* The pivots take turns between two places, so that one barrier serves a row. The first of the
     * sums is always that of the work-item's next row. */
    int p = 0;
    do {
        __local real *pivot = pivots + (p % 2 * GROUP_N + column) * PARTS;
        if (p == row) {
            __local real *own = x + p * PITCH + column * PARTS;
            real2 old = get(own), diagonal = get(t + packed(p, p)),
                  result = solves ? divided(times(alpha, old) - sums[0], diagonal)
                                  : times(alpha, sums[0] + times(diagonal, old));
            set(own, result);
            set(pivot, solves ? result : old);
            UNROLLED(q, OWNED)
                sums[q] = q + 1 < OWNED ? sums[(q + 1) % OWNED] : 0;
            row += GROUP_M;
        }
        BARRIER;
        real2 value = get(pivot);
        UNROLLED(q, OWNED)
            if (row + q * GROUP_M < order)
                sums[q] += times(get(t + packed(row + q * GROUP_M, p)), value);
    } while (++p < given.slab);
    for (int e = ITEM; e < MOST * GROUP_N; e += TEAM) {
        int2 at = along_lines(e, GROUP_N, by_rows);
        if (at.x < order && at.y < n)
            put_element(output_at(c, at.x, at.y), get(x + at.x * PITCH + at.y * PARTS));
    }
}
