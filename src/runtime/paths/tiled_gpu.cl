/* A product on a GPU. A team computes a tile of C, and each of its work-items sums WORK_M by WORK_N
 * reals of that tile in registers.
 *
 * The team copies slabs of A and B that are STEP deep into local memory. There both lie along the
 * tile's sides, so one inner loop serves every layout. While it multiplies one pair of slabs, the
 * loads of the next pair are already under way.
 *
 * That loop is real. For a complex product it sums the four products of the parts separately, and
 * they are combined at the end. */
#define SIDE_M (GROUP_M * WORK_M)
#define SIDE_N (GROUP_N * WORK_N)
/* The padding spreads the stores of a transposed slab over the banks of local memory. */
#define PITCH(side) ((side) + 4)
/* The runs of a slab that one work-item copies. */
#define RUNS(side) (((side)*STEP / 4 + TEAM - 1) / TEAM)
#define MOST_RUNS RUNS(SIDE_M > SIDE_N ? SIDE_M : SIDE_N)

/* A work-item's part of a slab, on its way from global to local memory. */
typedef struct {
    real4 runs[MOST_RUNS];
    bool along_k;
} slab;

/* The line of a slab in which a run lies, and its start in that line. `side` counts reals. */
INLINE int2 start_of(uint run, int side, bool along_k) {
    return along_k ? (int2)(run / (STEP / RUN), run % (STEP / RUN) * RUN)
                   : (int2)(run / (side / 4), run % (side / 4) * RUN);
}

/* The rows of x run along the tile's side. A slab that does not touch the diagonal of a symmetric
 * matrix is read as a plain one. */
INLINE void fetch(slab *to, input x, int side, int rows, long depth) {
    if (x.triangle && (x.diagonal >= side / PARTS || x.diagonal <= -STEP)) {
        x = x.diagonal * x.triangle > 0 ? x : mirrored(x);
        x.triangle = 0;
    }
    int2 size = (int2)(rows, (int)clamp(depth, 0L, (long)STEP));
    if (!(to->along_k = lies_by_rows(x.down, x.right))) {
        x = transposed(x);
        size = size.yx;
    }
    UNROLLED_TO(i, RUNS(side), MOST_RUNS) {
        int2 at = start_of(ITEM + i * TEAM, side, to->along_k);
        to->runs[i] = read_run(input_at(x, at.x, at.y), at.x < size.x ? size.y - at.y : 0);
    }
}

INLINE void deposit(__local real *to, const slab *from, int side) {
    UNROLLED_TO(i, RUNS(side), MOST_RUNS) {
        int run = ITEM + i * TEAM;
        int2 at = start_of(run, side, from->along_k);
        real parts[4];
        unpack(from->runs[i], parts);
        if (run < side * STEP / 4 && !from->along_k)
            *(__local real4 *)(to + at.x * PITCH(side) + at.y * PARTS) = from->runs[i];
        else if (run < side * STEP / 4)
            UNROLLED(q, 4)
                to[(at.y + q / PARTS) * PITCH(side) + at.x * PARTS + q % PARTS] = parts[q];
    }
}

/* A work-item has every so many runs of a side, so that its neighbours read the runs between. */
INLINE int index_of(int item, int items, int real_index) {
    return ((real_index / 4 * items + item) * 4 + real_index % 4) / PARTS;
}

/* tiled.c computes the size of the memory. */
MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    __local real *left = memory, *right = memory + STEP * PITCH(SIDE_M);
    int down = ITEM / GROUP_N, across = ITEM % GROUP_N;
    bool is_unused = (c.diagonal + (c.triangle > 0 ? n - 1 : 1 - m)) * c.triangle < 0;
    long depth = TEAM == GROUP && is_unused ? 0 : given.slab;
    real sums[WORK_M][WORK_N];
    UNROLLED(i, WORK_M)
        UNROLLED(j, WORK_N)
            sums[i][j] = 0;
    b = transposed(b);
    slab of_a, of_b;
    long p = -STEP;
    do {
        fetch(&of_a, input_at(a, 0, p + STEP), SIDE_M, m, k - p - STEP);
        fetch(&of_b, input_at(b, 0, p + STEP), SIDE_N, n, k - p - STEP);
#pragma unroll 4
        for (int q = p < 0 ? STEP : 0; q < STEP; q++) {
            real x[WORK_M], y[WORK_N];
            UNROLLED(i, WORK_M / 4)
                unpack(((__local real4 *)(left + q * PITCH(SIDE_M)))[i * GROUP_M + down],
                       x + 4 * i);
            UNROLLED(j, WORK_N / 4)
                unpack(((__local real4 *)(right + q * PITCH(SIDE_N)))[j * GROUP_N + across],
                       y + 4 * j);
            UNROLLED(i, WORK_M)
                UNROLLED(j, WORK_N)
                    sums[i][j] += x[i] * y[j];
        }
        BARRIER;
        deposit(left, &of_a, SIDE_M);
        deposit(right, &of_b, SIDE_N);
        BARRIER;
    } while ((p += STEP) < depth);
    UNROLLED(row, WORK_M / PARTS)
        UNROLLED(column, WORK_N / PARTS) {
            int i = row * PARTS, j = column * PARTS, r = index_of(down, GROUP_M, i),
                s = index_of(across, GROUP_N, j);
            real2 sum = (real2)(sums[i][j], 0);
            if (COMPLEX)
                sum += (real2)(-sums[i + COMPLEX][j + COMPLEX],
                               sums[i][j + COMPLEX] + sums[i + COMPLEX][j]);
            if (r < m && s < n)
                put_element(output_at(c, r, s), sum);
        }
}
