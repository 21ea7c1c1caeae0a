/* A product on a GPU, in which A has at most WORK_M rows. B is then nearly all of the data, and is
 * read once, straight into registers. The team shares a slab of A in local memory.
 *
 * A work-item reads squares of B that are one run wide. It has one run of columns, and shares their
 * k with others. Neighbours follow B's lines, so they have the next columns if B lies by rows, and
 * otherwise the next k. At the end, the shares of each sum are added in their order. */

/* The k of a slab. */
#define SLAB (RUN * TEAM)

/* Gives the rows of a square of B. A complex row is followed by i times itself, which the imaginary
 * part of A's element multiplies. */
INLINE void read_square(real4 *x, input b, bool by_rows, int depth, int columns) {
    real4 lines[RUN];
    int2 size = by_rows ? (int2)(depth, columns) : (int2)(columns, depth);
    b = by_rows ? b : transposed(b);
    UNROLLED(q, RUN) {
        lines[q] = read_run(b, q < size.x ? size.y : 0);
        b.at += b.down;
    }
#if COMPLEX
    x[0] = by_rows ? lines[0] : (real4)(lines[0].lo, lines[1].lo);
    x[2] = by_rows ? lines[1] : (real4)(lines[0].hi, lines[1].hi);
    x[1] = (real4)(times_i(x[0].lo), times_i(x[0].hi));
    x[3] = (real4)(times_i(x[2].lo), times_i(x[2].hi));
#else
    x[0] = by_rows ? lines[0] : (real4)(lines[0].x, lines[1].x, lines[2].x, lines[3].x);
    x[1] = by_rows ? lines[1] : (real4)(lines[0].y, lines[1].y, lines[2].y, lines[3].y);
    x[2] = by_rows ? lines[2] : (real4)(lines[0].z, lines[1].z, lines[2].z, lines[3].z);
    x[3] = by_rows ? lines[3] : (real4)(lines[0].w, lines[1].w, lines[2].w, lines[3].w);
#endif
}

/* `given.block` is the team's columns, and a power of two. thin.c computes the size of the memory.
 */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    bool by_rows = lies_by_rows(b.down, b.right);
    int rows = m, columns = n, block = given.block, across = block / RUN, shares = TEAM / across,
        j = (by_rows ? ITEM % across : ITEM / shares) * RUN,
        share = by_rows ? ITEM / across : ITEM % shares;
    __local real4 *runs = (__local real4 *)memory;
    real4 sums[WORK_M];
    UNROLLED(r, WORK_M)
        sums[r] = 0;
    /* Neither matrix is symmetric. Saying so saves many registers. */
    a.triangle = b.triangle = 0;
    long p = 0;
    do {
        int depth = clamp(k - p, 0L, (long)SLAB);
        for (int r = 0; r < rows; r++)
            runs[r * TEAM + ITEM] = read_run(input_at(a, r, p + ITEM * RUN), depth - ITEM * RUN);
        BARRIER;
        for (int q = share * RUN; q < depth; q += shares * RUN) {
            real4 x[4];
            read_square(x, input_at(b, p + q, j), by_rows, depth - q, columns - j);
            UNROLLED_TO(r, rows, WORK_M) {
                real4 factors = runs[r * TEAM + q / RUN];
                sums[r] +=
                    factors.x * x[0] + factors.y * x[1] + factors.z * x[2] + factors.w * x[3];
            }
        }
        BARRIER;
    } while ((p += SLAB) < given.slab);
    /* An odd pitch puts the shares of a sum into different banks. */
    int pitch = rows * block * PARTS + 1;
    UNROLLED_TO(r, rows, WORK_M)
        vstore4(sums[r], 0, memory + share * pitch + (r * block + j) * PARTS);
    BARRIER;
    bool c_by_rows = lies_by_rows(c.down, c.right);
    for (int e = ITEM; e < rows * columns; e += TEAM) {
        int r = c_by_rows ? e / columns : e % rows, s = c_by_rows ? e % columns : e / rows;
        real2 sum = 0;
        for (int from = 0; from < shares; from++)
            sum += get(memory + from * pitch + (r * block + s) * PARTS);
        put_element(output_at(c, r, s), sum);
    }
}
