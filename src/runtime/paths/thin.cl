/* A product on a CPU, in which A has few rows. B is then nearly all of the data, so it is read
 * once, where it lies, and along its lines. A slab of A is copied, and the sums for a block of
 * columns stay in local memory until all of k is done.
 *
 * If B lies by rows, multiples of them are added to the sums. If it lies by columns, each sum is a
 * dot product with one of them, unless they are too short to fill a vector. */

/* The lines of B that are read side by side. */
#define LINES 4
/* Columns of fewer elements are short. thin.c has the same number. */
#define SHORT 6

/* Adds `lines` rows of B to each row of the sums, over `vectors` vectors. Both are constants. Only
 * `count` reals of the last vector belong to B. */
INLINE void add_rows(const __local real *a, int pitch, int m, input b, __local real *sums,
                     int block, int lines, int vectors, int count) {
    vector x[LINES][2];
    UNROLLED_TO(q, lines / PARTS, LINES / PARTS)
        UNROLLED_TO(v, vectors, 2) {
            const __global STORED *at = b.at + q * b.down + v * LANES;
            x[q * PARTS][v] = count == LANES ? load(b, at) : load_few(b, at, count);
            if (COMPLEX)
                x[q * PARTS + COMPLEX][v] = times_i(x[q * PARTS][v]);
        }
    for (int i = 0; i < m; i++, a += pitch, sums += block) {
        vector sum[2];
        UNROLLED_TO(v, vectors, 2)
            sum[v] = ((__local vector *)sums)[v];
        UNROLLED_TO(q, lines, LINES)
            UNROLLED_TO(v, vectors, 2)
                sum[v] += a[q] * x[q][v];
        UNROLLED_TO(v, vectors, 2)
            ((__local vector *)sums)[v] = sum[v];
    }
}

INLINE void add_whole_rows(const __local real *a, int pitch, int m, input b, int length,
                           __local real *sums, int block, int lines) {
    int j = 0;
    for (; j + 2 * LANES <= length; j += 2 * LANES, b.at += 2 * LANES)
        add_rows(a, pitch, m, b, sums + j, block, lines, 2, LANES);
    for (; j < length; j += LANES, b.at += LANES)
        add_rows(a, pitch, m, b, sums + j, block, lines, 1, min(LANES, length - j));
}

INLINE void add_multiples(const __local real *a, int pitch, int m, input b, int depth, int columns,
                          __local real *sums, int block) {
    int p = 0;
    for (; p + LINES / PARTS <= depth; p += LINES / PARTS)
        add_whole_rows(a + p * PARTS, pitch, m, input_at(b, p, 0), columns * PARTS, sums, block,
                       LINES);
    for (; p < depth; p++)
        add_whole_rows(a + p * PARTS, pitch, m, input_at(b, p, 0), columns * PARTS, sums, block,
                       PARTS);
}

/* Gathers the rows of B from its short columns, a vector at a time. */
INLINE void add_gathered_rows(const __local real *a, int pitch, int m, input b, int depth,
                              int columns, __local real *sums, int block) {
    for (int j = 0; j < columns; j += WIDTH) {
        const __global STORED *at[WIDTH];
        UNROLLED(q, WIDTH)
            at[q] = b.at + min(j + q, columns - 1) * b.right;
        for (int p = 0; p < depth * PARTS; p += PARTS) {
            real row[LANES];
            UNROLLED(q, LANES)
                row[q] = READ_ONE(at[q / PARTS] + p + q % PARTS) * (q % PARTS ? b.sign : 1);
            for (int i = 0; i < m; i++)
                *(__local vector *)(sums + i * block + j * PARTS) +=
                    times((real2)(a[i * pitch + p], a[i * pitch + p + COMPLEX]), LOAD(LANES, row));
        }
    }
}

/* The sums of the lanes of four vectors. */
INLINE real4 totals(const vector *x) {
    real4 parts[4];
    UNROLLED(q, 4) {
#if LANES == 16
        parts[q] = (x[q].lo + x[q].hi).lo + (x[q].lo + x[q].hi).hi;
#elif LANES == 8
        parts[q] = x[q].lo + x[q].hi;
#elif LANES == 4
        parts[q] = x[q];
#else
        parts[q] = (real4)(x[q], 0, 0);
#endif
    }
    real4 ab = (real4)(parts[0].even, parts[1].even) + (real4)(parts[0].odd, parts[1].odd),
          cd = (real4)(parts[2].even, parts[3].even) + (real4)(parts[2].odd, parts[3].odd);
    return (real4)(ab.even, cd.even) + (real4)(ab.odd, cd.odd);
}

/* Adds the dot products of `rows` rows of A with four columns of B to their sums. A complex column
 * x counts as two real ones, since the parts of a x are the dot products of a with conj(x) and with
 * i conj(x). */
INLINE void add_dots(const __local real *a, int pitch, input b, int length, int columns,
                     __local real *sums, int block, int rows) {
    vector dots[3][LINES], x[LINES];
    const __global STORED *at[LINES];
    UNROLLED(q, LINES / PARTS)
        at[q] = b.at + min(q, columns - 1) * b.right;
    UNROLLED_TO(r, rows, 3)
        UNROLLED(q, LINES)
            dots[r][q] = 0;
    b.sign = -b.sign;
#define ADD_VECTORS(loaded)                                                                        \
    UNROLLED(q, LINES / PARTS) {                                                                   \
        x[q * PARTS] = loaded;                                                                     \
        if (COMPLEX)                                                                               \
            x[q * PARTS + COMPLEX] = times_i(x[q * PARTS]);                                        \
    }                                                                                              \
    UNROLLED(q, LINES)                                                                             \
        UNROLLED_TO(r, rows, 3)                                                                    \
            dots[r][q] += *(const __local vector *)(a + r * pitch + p) * x[q];
    long p = 0;
    for (; p + LANES <= length; p += LANES) {
        ADD_VECTORS(load(b, at[q] + p))
    }
    if (p < length) {
        ADD_VECTORS(load_few(b, at[q] + p, length - p))
    }
    UNROLLED_TO(r, rows, 3)
        *(__local real4 *)(sums + r * block) += totals(dots[r]);
}

INLINE void add_dot_products(const __local real *a, int pitch, int m, input b, int depth,
                             int columns, __local real *sums, int block) {
    for (int j = 0; j < columns; j += LINES / PARTS) {
        for (int i = 0, rows; i < m; i += rows) {
            const __local real *from = a + i * pitch;
            __local real *to = sums + i * block + j * PARTS;
            rows = m - i == 4 ? 2 : min(m - i, 3);
            if (rows == 3)
                add_dots(from, pitch, input_at(b, 0, j), depth * PARTS, columns - j, to, block, 3);
            else if (rows == 2)
                add_dots(from, pitch, input_at(b, 0, j), depth * PARTS, columns - j, to, block, 2);
            else
                add_dots(from, pitch, input_at(b, 0, j), depth * PARTS, columns - j, to, block, 1);
        }
    }
}

/* `slab` and `block` are multiples of 16. thin.c computes the size of the memory. */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    int slab = given.slab, block = given.block, pitch = slab * PARTS + 16,
        sum_pitch = block * PARTS + 16;
    __local real *sums = memory + m * pitch;
    for (long j = 0; j < n; j += block) {
        int columns = min((long)block, n - j);
        clear(sums, sum_pitch, m, (columns * PARTS + 3) / 4 * 4);
        for (long p = 0; p < k; p += slab) {
            int depth = min((long)slab, k - p);
            if (j == 0 || k > slab)
                copy(memory, pitch, input_at(a, 0, p), m, depth);
            if (b.right == PARTS && (b.down > PARTS || k == 1))
                add_multiples(memory, pitch, m, input_at(b, p, j), depth, columns, sums, sum_pitch);
            else if (k < SHORT)
                add_gathered_rows(memory, pitch, m, input_at(b, p, j), depth, columns, sums,
                                  sum_pitch);
            else
                add_dot_products(memory, pitch, m, input_at(b, p, j), depth, columns, sums,
                                 sum_pitch);
        }
        put(output_at(c, 0, j), sums, sum_pitch, m, columns);
    }
}
