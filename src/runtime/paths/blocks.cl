/* Moving blocks between the matrices and local memory on a CPU. There a block always lies by rows,
 * in reals, and with its conjugation and its missing triangle filled in. So no arithmetic needs to
 * know how its matrices are stored. */

__constant MASK lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE vector load(input x, const __global STORED *at) {
    vector value = read_vector(at);
    if (COMPLEX)
        value.odd *= x.sign;
    return value;
}

/* Loads fewer reals than a vector has, and makes the rest 0. Only where a whole vector would
 * reach past `end` must they be read one by one. */
INLINE vector load_few(input x, const __global STORED *at, int count) {
    if (x.end - at >= LANES)
        return select((vector)0, load(x, at), LOAD(LANES, lane_numbers) < count);
    real few[LANES] = {0};
    for (int i = 0; i < count; i++)
        few[i] = READ_ONE(at + i) * (COMPLEX && i % 2 ? x.sign : 1);
    return LOAD(LANES, few);
}

INLINE void clear(__local real *to, int pitch, int rows, int length) {
    for (int j = 0; j < length; j += LANES)
        for (int i = 0; i < rows; i++)
            *(__local vector *)(to + i * pitch + j) = 0;
}

INLINE void copy_element(__local real *to, input x) {
    to[0] = READ_ONE(x.at);
    if (COMPLEX)
        to[1] = READ_ONE(x.at + 1) * x.sign;
}

/* Four elements of each of four columns become four of each of four rows. */
INLINE void copy_square(__local real *to, int pitch, input x) {
    real4 a = read_four(x.at), b = read_four(x.at + x.right), c = read_four(x.at + 2 * x.right),
          d = read_four(x.at + 3 * x.right);
    real4 ab_low = (real4)(a.x, b.x, a.y, b.y), ab_high = (real4)(a.z, b.z, a.w, b.w),
          cd_low = (real4)(c.x, d.x, c.y, d.y), cd_high = (real4)(c.z, d.z, c.w, d.w);
    vstore4((real4)(ab_low.lo, cd_low.lo), 0, to);
    vstore4((real4)(ab_low.hi, cd_low.hi), 0, to + pitch);
    vstore4((real4)(ab_high.lo, cd_high.lo), 0, to + 2 * pitch);
    vstore4((real4)(ab_high.hi, cd_high.hi), 0, to + 3 * pitch);
}

/* Copies a block of a matrix into rows that lie `pitch` apart, and fills the last vector of each
 * with zeros. It reads along the matrix's own lines, whichever way those run. */
INLINE void copy(__local real *to, int pitch, input x, int rows, int columns) {
    int length = columns * PARTS, whole = length / LANES * LANES;
    if (x.right == PARTS) {
        for (int i = 0; i < rows; i++, to += pitch, x.at += x.down) {
            for (int j = 0; j < whole; j += LANES)
                *(__local vector *)(to + j) = load(x, x.at + j);
            if (whole < length)
                *(__local vector *)(to + whole) = load_few(x, x.at + whole, length - whole);
        }
        return;
    }
    clear(to + whole, pitch, rows, length - whole);
    int j = 0;
    for (; j + 4 <= columns; j += 4) {
        int i = 0;
        for (; !COMPLEX && i + 4 <= rows; i += 4)
            copy_square(to + i * pitch + j, pitch, input_at(x, i, j));
        for (; i < rows; i++)
            UNROLLED(q, 4)
                copy_element(to + i * pitch + (j + q) * PARTS, input_at(x, i, j + q));
    }
    for (; j < columns; j++)
        for (int i = 0; i < rows; i++)
            copy_element(to + i * pitch + j * PARTS, input_at(x, i, j));
}

/* Copies a block that lies on one side of the diagonal, which is 1 for the upper and -1 for the
 * lower. */
APART void copy_side(__local real *to, int pitch, input x, int rows, int columns, int side) {
    if (side == x.triangle || x.fill <= HERMITIAN)
        copy(to, pitch, side == x.triangle ? x : mirrored(x), rows, columns);
    else
        clear(to, pitch, rows, columns * PARTS);
}

/* As `copy`, for a matrix of which one triangle is stored. The rows that the diagonal crosses go a
 * few at a time, so that only a vector or two of each must be copied by elements. */
APART void copy_triangle(__local real *to, int pitch, input x, int rows, int columns) {
    for (int height; rows > 0; rows -= height, to += height * pitch, x = input_at(x, height, 0)) {
        long crossing = -x.diagonal;
        height = min((long)rows, crossing < 0 ? -crossing : crossing < columns ? 8 : rows);
        int from = crossing < columns ? max(crossing, 0L) / WIDTH * WIDTH : columns,
            end = clamp((crossing + height + WIDTH - 1) / WIDTH * WIDTH, (long)from, (long)columns);
        if (from > 0)
            copy_side(to, pitch, x, height, from, -1);
        clear(to + from * PARTS, pitch, height, (end - from) * PARTS);
        for (int i = 0; i < height; i++)
            for (int j = from; j < end; j++)
                set(to + i * pitch + j * PARTS, element(input_at(x, i, j)));
        if (end < columns)
            copy_side(to + end * PARTS, pitch, input_at(x, 0, end), height, columns - end, 1);
    }
}

/* Finishes a vector of C's row. With beta = 0, C is not read. */
INLINE void put_vector(output c, vector sum) {
    vector value = times(c.alpha, sum);
    if (!is_zero(c.beta))
        value += times(c.beta, read_vector(c.at));
    write_vector(value, c.at);
}

/* Finishes a block of C from sums whose rows lie `pitch` apart. Along C's lines, it stores whole
 * vectors as far as they go. */
APART void put(output c, const __local real *sums, int pitch, int rows, int columns) {
    bool is_plain = !c.triangle && !(HALF && c.partial), by_rows = c.right == PARTS;
    int whole_columns = is_plain && by_rows ? columns / WIDTH * WIDTH : 0,
        whole_rows = is_plain && !by_rows && c.down == PARTS ? rows / WIDTH * WIDTH : 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < whole_columns; j += WIDTH)
            put_vector(output_at(c, i, j), *(const __local vector *)(sums + i * pitch + j * PARTS));
    for (int j = whole_columns; j < columns; j++) {
        const __local real *column = sums + j * PARTS;
        for (int i = 0; i < whole_rows; i += WIDTH) {
            real gathered[LANES];
            UNROLLED(q, LANES)
                gathered[q] = column[(i + q / PARTS) * pitch + q % PARTS];
            put_vector(output_at(c, i, j), LOAD(LANES, gathered));
        }
        for (int i = whole_rows; i < rows; i++)
            put_element(output_at(c, i, j),
                        (real2)(column[i * pitch], column[i * pitch + COMPLEX]));
    }
}
