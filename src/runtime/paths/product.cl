/* What the kernels for C = alpha A B + beta C have in common, on a CPU device.
 *
 * A work-group has one work-item, and stands for a thread. It computes a task: a block of C over a
 * part of k, for some items of the batch. The vectors are written out, and local memory holds the
 * copies that are to stay in the core's caches. The file that follows this one defines `multiply`.
 *
 * PRECISION is CLBlast's number, LANES is the reals in a vector, and NAME is the kernel's name. A
 * complex element is two reals, and half precision is computed in single. */
#if PRECISION == 64 || PRECISION == 6464
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define MASK long
#else
#define REAL float
#define MASK int
#endif
#define HALF (PRECISION == 16)
#define COMPLEX (PRECISION > 64)
#define PARTS (1 + COMPLEX)
/* The elements in a vector. */
#define WIDTH (LANES / PARTS)

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))
/* PoCL makes three copies of a kernel, but only one of a function that is not inlined. */
#define APART static __attribute__((noinline))
/* A loop is unrolled before its function is inlined. So where its count is an argument, even one that
 * is always a constant, it runs to the most that this can be. */
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define UNROLLED_TO(i, count, most) UNROLLED(i, most) if (i < (count))

typedef REAL real;
typedef JOIN(REAL, 2) real2;
typedef JOIN(REAL, 4) real4;
typedef JOIN(REAL, LANES) vector;

/* These move vectors that need not be aligned. */
#define LOAD(count, at) JOIN(vload, count)(0, at)
#define STORE(count, value, at) JOIN(vstore, count)(value, 0, at)

#if HALF
#define STORED half
#define READ_ONE(at) vload_half(0, at)
#define WRITE_ONE(value, at) vstore_half(value, 0, at)

/* Vectors of halves pass through private memory, since PoCL takes them to be aligned. */
INLINE real4 read_four(const __global half *at) {
    ushort4 bits = LOAD(4, (const __global ushort *)at);
    return vload_half4(0, (half *)&bits);
}

INLINE vector read_vector(const __global half *at) {
    JOIN(ushort, LANES) bits = LOAD(LANES, (const __global ushort *)at);
    return JOIN(vload_half, LANES)(0, (half *)&bits);
}

INLINE void write_vector(vector value, __global half *at) {
    JOIN(ushort, LANES) bits;
    JOIN(vstore_half, LANES)(value, 0, (half *)&bits);
    STORE(LANES, bits, (__global ushort *)at);
}
#else
#define STORED real
#define READ_ONE(at) *(at)
#define WRITE_ONE(value, at) *(at) = (value)
#define read_four(at) LOAD(4, at)
#define read_vector(at) LOAD(LANES, at)
#define write_vector(value, at) STORE(LANES, value, at)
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
    long slab, block; /* the k and the columns that are copied at a time */
    long operation;
} settings;

enum { MULTIPLIES, SOLVES, ADDS_MAGNITUDES, TAKES_ROOT };
enum { SYMMETRIC, HERMITIAN, ZEROS, ZEROS_AND_ONES };

typedef struct {
    long m, n, k, batch;
    long rows, columns, depth, items; /* of a task */
    settings given;
    long is_listed;                   /* the scratch buffer has a batch_item for each item */
    long only_adds; /* this launch adds up the sums that the parts of k left in that buffer */
    placement of[3];
    batch_item first;
} product;

/* From here on, distances count reals. `diagonal` is the column of the element at `at`, less its row. */
typedef struct {
    const __global STORED *at, *end;
    long down, right, diagonal;
    real sign; /* of the imaginary parts */
    char triangle, fill;
} input;

typedef struct {
    __global STORED *at;
    long down, right, diagonal;
    char triangle, fill;
    bool takes_root;
    real2 alpha, beta;
    /* Where k is split, the sums go here as they are, and not into C. */
    __global real *partial;
} output;

__constant MASK lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE input input_at(input x, long row, long column) {
    x.at += row * x.down + column * x.right;
    x.diagonal += column - row;
    return x;
}

INLINE output output_at(output c, long row, long column) {
    if (HALF && c.partial)
        c.partial += row * c.down + column;
    else
        c.at += row * c.down + column * c.right;
    c.diagonal += column - row;
    return c;
}

INLINE vector times_i(vector x) {
    vector y;
    y.even = -x.odd;
    y.odd = x.even;
    return y;
}

INLINE vector times(real2 factor, vector x) {
    return COMPLEX ? factor.x * x + factor.y * times_i(x) : factor.x * x;
}

INLINE bool is_zero(real2 x) {
    return x.x == 0 && x.y == 0;
}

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
            UNROLLED(q, 4) copy_element(to + i * pitch + (j + q) * PARTS, input_at(x, i, j + q));
    }
    for (; j < columns; j++)
        for (int i = 0; i < rows; i++)
            copy_element(to + i * pitch + j * PARTS, input_at(x, i, j));
}

/* The other triangle of a symmetric or Hermitian matrix, read from the one that is stored. */
INLINE input mirrored(input x) {
    return (input){x.at + x.diagonal * (x.down - x.right), x.end, x.right, x.down, 0,
                   x.fill == HERMITIAN ? -x.sign : x.sign};
}

/* Copies a block that lies on one side of the diagonal, which is 1 for the upper and -1 for the lower. */
APART void copy_side(__local real *to, int pitch, input x, int rows, int columns, int side) {
    if (side == x.triangle || x.fill <= HERMITIAN)
        copy(to, pitch, side == x.triangle ? x : mirrored(x), rows, columns);
    else
        clear(to, pitch, rows, columns * PARTS);
}

/* Copies an element near the diagonal over a zero. */
INLINE void copy_near_diagonal(__local real *to, input x) {
    if (x.diagonal == 0 && x.fill == ZEROS_AND_ONES)
        to[0] = 1;
    else if (x.diagonal == 0 && x.fill == HERMITIAN)
        to[0] = READ_ONE(x.at);
    else if (x.diagonal * x.triangle >= 0)
        copy_element(to, x);
    else if (x.fill <= HERMITIAN)
        copy_element(to, mirrored(x));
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
                copy_near_diagonal(to + i * pitch + j * PARTS, input_at(x, i, j));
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

INLINE void put_element(output c, real2 sum) {
    if (c.diagonal * c.triangle < 0)
        return;
    if (HALF && c.partial) {
        *c.partial = sum.x;
        return;
    }
    real2 value = c.alpha.x * sum;
    if (COMPLEX)
        value += c.alpha.y * (real2)(-sum.y, sum.x);
    if (!is_zero(c.beta)) {
        real2 old = (real2)(READ_ONE(c.at), READ_ONE(c.at + COMPLEX));
        value += c.beta.x * old;
        if (COMPLEX)
            value += c.beta.y * (real2)(-old.y, old.x);
    }
    WRITE_ONE(c.takes_root ? sqrt(value.x) : value.x, c.at);
    if (COMPLEX)
        WRITE_ONE(c.fill == HERMITIAN && c.diagonal == 0 ? 0 : value.y, c.at + 1);
}

/* Finishes a block of C from sums whose rows lie `pitch` apart. Along C's lines, it stores whole vectors
 * as far as they go. */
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
            UNROLLED(q, LANES) gathered[q] = column[(i + q / PARTS) * pitch + q % PARTS];
            put_vector(output_at(c, i, j), LOAD(LANES, gathered));
        }
        for (int i = whole_rows; i < rows; i++)
            put_element(output_at(c, i, j), (real2)(column[i * pitch], column[i * pitch + COMPLEX]));
    }
}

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
    return (input){at, at + span * PARTS, p.down * PARTS, p.right * PARTS, 0,
                   p.conjugated ? -1 : 1, p.triangle, p.fill};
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
    return triangle < 0 ? min((long)sqrt((float)(row * m)), m) : max(m - (long)sqrt((float)((m - row) * m)), 0L);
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
        UNROLLED(operand, 3) item.offsets[operand] += i * p.of[operand].stride;
        if (p.is_listed)
            item = ((const __global batch_item *)scratch)[i];
        output z = {c + item.offsets[2] * PARTS, p.of[2].down * PARTS, p.of[2].right * PARTS, 0,
                    p.of[2].triangle, p.of[2].fill, p.given.operation == TAKES_ROOT,
                    value_of(item.alpha), value_of(item.beta), 0};
        if (p.only_adds) {
            add_parts(z, scratch, p.m, p.n, (p.k + p.depth - 1) / p.depth);
            return;
        }
        if (p.depth < p.k) {
            __global real *part = scratch + inner / p.depth * p.m * p.n * PARTS;
            z = (output){(__global STORED *)part, p.n * PARTS, PARTS, 0, z.triangle, SYMMETRIC, false,
                         (real2)(1, 0), 0, part};
        }
        multiply(input_at(input_of(a + item.offsets[0] * PARTS, p.of[0], p.m, p.k), row, inner),
                 input_at(input_of(b + item.offsets[1] * PARTS, p.of[1], p.k, p.n), inner, column),
                 output_at(z, row, column), end - row, min(p.columns, p.n - column),
                 min(p.depth, p.k - inner), p.given, (__local real *)memory);
    }
}
