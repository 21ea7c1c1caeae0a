/* A product on a CPU, in tiles of ROWS rows by VECTORS vectors that are summed in registers. The
 * rows of C lie along memory.
 *
 * A block of B is copied into panels that are one tile wide, and stays in the second-level cache.
 * A strip of A that is one tile high stays in the first, and meets each panel in turn. Both are at
 * most DEPTH reals deep. The copies also undo transposes, conjugation and half precision, so there
 * is one inner loop for every call.
 *
 * That loop is real. For a complex product, each row of a panel is followed by i times itself,
 * which the imaginary part of A's element then multiplies. */
#define PANEL (VECTORS * LANES)
/* Rows that lie a power of two apart would compete for a few sets of the cache. */
#define PITCH (DEPTH + 16)
/* The rows of A that are copied together where it lies by columns. Fewer would use only a part of
 * each cache line. */
#define BAND (192 / (int)sizeof(real) / ROWS * ROWS)
/* The rows of C whose sums are kept in single precision from one slab of k to the next. */
#define KEPT_ROWS (2 * BAND)

/* Where a tile overhangs, the copies have zeros. What was there before could be subnormal, and
 * would then slow the tile down. */
INLINE void copy_panels(__local real *to, input b, int depth, int columns) {
    /* A matrix that lies by rows is read a few whole rows at a time. */
    int step = b.right == PARTS && !b.triangle ? 8 : depth, width = PANEL / PARTS;
    for (int p = 0; p < depth; p += step) {
        for (int j = 0; j < columns; j += width) {
            __local real *panel = to + (j * depth * PARTS + p * PANEL) * PARTS;
            int rows = min(step, depth - p);
            if (j + width > columns)
                clear(panel, PANEL * PARTS, rows, PANEL);
            if (b.triangle)
                copy_triangle(panel, PANEL * PARTS, input_at(b, p, j), rows,
                              min(width, columns - j));
            else if (j + width <= columns)
                copy(panel, PANEL * PARTS, input_at(b, p, j), rows, width);
            else
                copy(panel, PANEL * PARTS, input_at(b, p, j), rows, columns - j);
            for (int q = 0; COMPLEX && q < rows; q++) {
                __local vector *row = (__local vector *)panel + 2 * q * VECTORS;
                UNROLLED(v, VECTORS)
                    row[VECTORS + v] = times_i(row[v]);
            }
        }
    }
}

/* Where a tile's sums go: into C, or into local memory if `sums` is set. */
typedef struct {
    output c;
    __local real *sums;
    int pitch;
    bool adds; /* to the sums that are there */
} target;

/* `rows` and `vectors` are constants, so that the sums stay in registers. */
INLINE void multiply_tile(const __local real *a, const __local real *b, int depth, target to,
                          int rows, int vectors) {
    vector sums[ROWS][VECTORS];
    UNROLLED_TO(r, rows, ROWS)
        UNROLLED_TO(v, vectors, VECTORS)
            sums[r][v] = 0;
#pragma unroll 4
    for (long p = 0; p < depth; p++)
        UNROLLED_TO(r, rows, ROWS)
            UNROLLED_TO(v, vectors, VECTORS)
                sums[r][v] += a[r * PITCH + p] * ((const __local vector *)b)[p * VECTORS + v];
    if (!to.sums) {
        UNROLLED_TO(r, rows, ROWS)
            UNROLLED_TO(v, vectors, VECTORS)
                put_vector(output_at(to.c, r, v * WIDTH), sums[r][v]);
        return;
    }
    UNROLLED_TO(r, rows, ROWS)
        UNROLLED_TO(v, vectors, VECTORS) {
            __local vector *sum = (__local vector *)(to.sums + r * to.pitch) + v;
            *sum = HALF && to.adds ? *sum + sums[r][v] : sums[r][v];
        }
}

/* A strip of A times all panels. A tile that overhangs C or its triangle is summed into `edge`, and
 * only its part of C is finished. */
INLINE void multiply_strip(const __local real *a, const __local real *panels, int rows, int columns,
                           int depth, target to, __local real *edge) {
    for (int j = 0; j < columns; j += PANEL / PARTS) {
        const __local real *b = panels + j * PARTS * depth;
        int width = min(PANEL / PARTS, columns - j);
        /* How far the tile's corners lie inside of the triangle. */
        long left = (to.c.diagonal + j - (rows - 1)) * to.c.triangle,
             right = (to.c.diagonal + j + width - 1) * to.c.triangle;
        if (max(left, right) < 0)
            continue;
        bool overhangs = !to.sums && (rows < ROWS || width < PANEL / PARTS ||
                                      (to.c.triangle && min(left, right) <= 0));
        target tile = {output_at(to.c, 0, j), to.sums ? to.sums + j : 0, to.pitch, to.adds};
        if (overhangs)
            tile = (target){tile.c, edge, PANEL, false};
        if (width * PARTS <= PANEL / 2 && VECTORS > 1)
            multiply_tile(a, b, depth, tile, ROWS, (VECTORS + 1) / 2);
        else if (rows <= ROWS / 2)
            multiply_tile(a, b, depth, tile, ROWS / 2, VECTORS);
        else
            multiply_tile(a, b, depth, tile, ROWS, VECTORS);
        if (overhangs)
            put(tile.c, edge, PANEL, rows, width);
    }
}

/* All rows of A times the block of B that has been copied. */
INLINE void multiply_block(input a, const __local real *panels, long m, int columns, int depth,
                           target to, __local real *band, __local real *edge) {
    int step = a.right == PARTS && !a.triangle ? ROWS : BAND;
    for (long i = 0; i < m; i += step) {
        int rows = min((long)step, m - i);
        if (a.triangle)
            copy_triangle(band, PITCH, input_at(a, i, 0), rows, depth);
        else
            copy(band, PITCH, input_at(a, i, 0), rows, depth);
        clear(band + rows * PITCH, PITCH, (ROWS - rows % ROWS) % ROWS, depth * PARTS);
        for (int r = 0; r < rows; r += ROWS) {
            target strip = {output_at(to.c, i + r, 0), to.sums ? to.sums + (i + r) * to.pitch : 0,
                            to.pitch, to.adds};
            multiply_strip(band + r * PITCH, panels, min(ROWS, rows - r), columns, depth * PARTS,
                           strip, edge);
        }
    }
}

/* After the first slab of k, the later ones add to C. Half precision would round at each, so there
 * the sums wait in local memory. tiled.c computes the size of that memory. */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    int slab = given.slab, block = given.block;
    __local real *edge = memory, *band = edge + ROWS * PANEL, *panels = band + BAND * PITCH,
                 *kept = HALF && (k > slab || c.partial) ? panels + slab * block : 0;
    long height = kept ? KEPT_ROWS : m;
    c.right = PARTS;
    for (long j = 0; j < n; j += block) {
        int columns = min((long)block, n - j);
        /* These rows have a part of C's triangle in the block. */
        long first = c.triangle < 0 ? max(c.diagonal + j, 0L) : 0,
             end = c.triangle > 0 ? min(c.diagonal + j + columns, m) : m;
        for (long i = first; i < end; i += height) {
            long rows = min(height, end - i);
            target to = {output_at(c, i, j), kept, block, false};
            for (long p = 0; p < k; p += slab) {
                int depth = min((long)slab, k - p);
                copy_panels(panels, input_at(b, p, j), depth, columns);
                multiply_block(input_at(a, i, p), panels, rows, columns, depth, to, band, edge);
                to.c.beta = (real2)(1, 0);
                to.adds = true;
            }
            if (kept)
                put(output_at(c, i, j), kept, block, rows, columns);
        }
    }
}
