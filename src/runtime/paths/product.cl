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

/* These four types have their twins in product.h. Their sizes and distances count elements. */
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
} placement;

typedef struct {
    long m, n, k, batch;
    long rows, columns, depth, items; /* of a task */
    long slab, block;                 /* the k and the columns that are copied at a time */
    long is_listed;                   /* the scratch buffer has a batch_item for each item */
    long only_adds; /* this launch adds up the sums that the parts of k left in that buffer */
    placement of[3];
    batch_item first;
} product;

/* From here on, distances count reals. */
typedef struct {
    const __global STORED *at, *end;
    long down, right;
    real sign; /* of the imaginary parts */
} input;

typedef struct {
    __global STORED *at;
    long down, right;
    real2 alpha, beta;
    /* Where k is split, the sums go here as they are, and not into C. */
    __global real *partial;
} output;

__constant MASK lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE input input_at(input x, long row, long column) {
    x.at += row * x.down + column * x.right;
    return x;
}

INLINE input transposed(input x) {
    return (input){x.at, x.end, x.right, x.down, x.sign};
}

INLINE output output_at(output c, long row, long column) {
    if (HALF && c.partial)
        c.partial += row * c.down + column;
    else
        c.at += row * c.down + column * c.right;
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

/* Loads fewer reals than a vector has, and makes the rest 0. Only at the very end of a matrix must
 * they be read one by one. */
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

/* Finishes a vector of C's row. With beta = 0, C is not read. */
INLINE void put_vector(output c, vector sum) {
    vector value = times(c.alpha, sum);
    if (!is_zero(c.beta))
        value += times(c.beta, read_vector(c.at));
    write_vector(value, c.at);
}

INLINE void put_element(output c, real2 sum) {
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
    WRITE_ONE(value.x, c.at);
    if (COMPLEX)
        WRITE_ONE(value.y, c.at + 1);
}

/* Finishes a block of C from sums whose rows lie `pitch` apart. */
APART void put(output c, const __local real *sums, int pitch, int rows, int columns) {
    int whole = c.right == PARTS && !(HALF && c.partial) ? columns / WIDTH * WIDTH : 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < whole; j += WIDTH)
            put_vector(output_at(c, i, j), *(const __local vector *)(sums + i * pitch + j * PARTS));
    for (int j = whole; j < columns; j++) {
        for (int i = 0; i < rows; i++) {
            const __local real *sum = sums + i * pitch + j * PARTS;
            put_element(output_at(c, i, j), (real2)(sum[0], sum[COMPLEX]));
        }
    }
}

APART void multiply(input a, input b, output c, long m, long n, long k, int slab, int block,
                     __local real *memory);

INLINE real2 value_of(scalar s) {
#if HALF
    return (real2)(vload_half(0, (const half *)&s.half_bits), 0);
#else
    return (real2)(s.parts[0], COMPLEX ? s.parts[1] : 0);
#endif
}

INLINE input input_of(const __global STORED *at, placement p, long rows, long columns) {
    return (input){at, at + ((rows - 1) * p.down + (columns - 1) * p.right + 1) * PARTS,
                   p.down * PARTS, p.right * PARTS, p.conjugated ? -1 : 1};
}

/* The parts are added in their order, so that a call gives the same bits every time. */
INLINE void add_parts(output c, const __global real *parts, long m, long n, long count) {
    for (long i = 0; i < m; i++) {
        for (long j = 0; j < n; j++) {
            real2 sum = 0;
            for (long part = 0; part < count; part++) {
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
    for (long i = first; i < min(first + p.items, p.batch); i++) {
        batch_item item = p.first;
        UNROLLED(operand, 3) item.offsets[operand] += i * p.of[operand].stride;
        if (p.is_listed)
            item = ((const __global batch_item *)scratch)[i];
        output z = {c + item.offsets[2] * PARTS, p.of[2].down * PARTS, p.of[2].right * PARTS,
                    value_of(item.alpha),        value_of(item.beta),  0};
        if (p.only_adds) {
            add_parts(z, scratch, p.m, p.n, (p.k + p.depth - 1) / p.depth);
            return;
        }
        if (p.depth < p.k) {
            __global real *part = scratch + inner / p.depth * p.m * p.n * PARTS;
            z = (output){(__global STORED *)part, p.n * PARTS, PARTS, (real2)(1, 0), 0, part};
        }
        multiply(input_at(input_of(a + item.offsets[0] * PARTS, p.of[0], p.m, p.k), row, inner),
                 input_at(input_of(b + item.offsets[1] * PARTS, p.of[1], p.k, p.n), inner, column),
                 output_at(z, row, column), min(p.rows, p.m - row), min(p.columns, p.n - column),
                 min(p.depth, p.k - inner), p.slab, p.block, (__local real *)memory);
    }
}
