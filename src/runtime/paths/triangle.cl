/* X = alpha T X, or the X that solves T X = alpha X, for a triangular T that fits in local memory.
 * T is the matrix A, and X is both B and C.
 *
 * The columns of X do not depend on each other. A panel of them is copied, and its rows are
 * finished a tile at a time. Each tile first sums what the rows before it contribute, as in a
 * product. Its own rows then follow one by one, which for a solve is substitution.
 *
 * The code is written for a lower triangle. An upper one is the same from its last row and column
 * backwards. As in tiled.cl, each complex row of the panel is followed by i times itself. */
#define ROWS 6
#define VECTORS 2
#define PANEL (VECTORS * LANES)

/* The distances go forwards or backwards. */
typedef struct {
    const __local real *t;
    long down, right;
    __local vector *x, *results;
    long next; /* the vectors from a row of x or of the results to the next */
} system;

/* Adds element p of a row of T times row p of the panel. */
INLINE void add_row(vector *sums, const __local real *row, system s, long p) {
    UNROLLED(part, PARTS)
        UNROLLED(v, VECTORS)
            sums[v] += row[p * s.right + part] * s.x[p * s.next + part * VECTORS + v];
}

/* The rows past the last repeat it, and are not finished. */
INLINE void finish_tile(system s, int first, int m, real2 alpha, bool solves) {
    vector sums[ROWS][VECTORS];
    const __local real *rows[ROWS];
    UNROLLED(r, ROWS) {
        rows[r] = s.t + min(first + r, m - 1) * s.down;
        UNROLLED(v, VECTORS)
            sums[r][v] = 0;
    }
    for (long p = 0; p < first; p++)
        UNROLLED(r, ROWS)
            add_row(sums[r], rows[r], s, p);
    UNROLLED_TO(r, m - first, ROWS) {
        long i = first + r;
        real2 diagonal = (real2)(rows[r][i * s.right], rows[r][i * s.right + COMPLEX]);
        UNROLLED(v, VECTORS) {
            __local vector *x = s.x + i * s.next + v;
            vector result = solves ? divided(times(alpha, *x) - sums[r][v], diagonal)
                                   : times(alpha, sums[r][v] + times(diagonal, *x));
            s.results[i * s.next + v] = result;
            if (COMPLEX)
                x[VECTORS] = times_i(*x);
        }
        UNROLLED(below, ROWS)
            if (below > r)
                add_row(sums[below], rows[below], s, i);
    }
}

/* A solve puts its results in the place of the panel. halving.c computes the size of the memory. */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    bool solves = given.operation == SOLVES;
    int pitch = (m * PARTS + 15) / 16 * 16 + 16, way = -a.triangle, start = way > 0 ? 0 : m - 1;
    __local real *x = memory + m * pitch, *results = solves ? x : x + m * PANEL * PARTS;
    system s = {memory + start * (pitch + PARTS),
                way * pitch,
                way * PARTS,
                (__local vector *)x + start * VECTORS * PARTS,
                (__local vector *)results + start * VECTORS * PARTS,
                way * VECTORS * PARTS};
    real2 alpha = c.alpha;
    c.alpha = (real2)(1, 0);
    copy_triangle(memory, pitch, a, m, m);
    for (long j = 0; j < n; j += PANEL / PARTS) {
        int columns = min((long)PANEL / PARTS, n - j);
        if (columns < PANEL / PARTS)
            clear(x, PANEL * PARTS, m, PANEL);
        copy(x, PANEL * PARTS, input_at(b, 0, j), m, columns);
        for (int first = 0; first < m; first += ROWS)
            finish_tile(s, first, m, alpha, solves);
        put(output_at(c, 0, j), results, PANEL * PARTS, m, columns);
    }
}
