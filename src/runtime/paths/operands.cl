/* The matrices that a kernel reads and writes, and their single elements. */

/* What stands for the triangle that is not stored, as in sp_view. */
enum { SYMMETRIC, HERMITIAN, ZEROS, ZEROS_AND_ONES };

/* Distances count reals. `diagonal` is the column of the element at `at`, less its row. `triangle`
 * is 1 if only the upper one is stored, -1 for the lower one, and otherwise 0. */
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

/* The other triangle of a symmetric or Hermitian matrix, read from the one that is stored. */
INLINE input mirrored(input x) {
    return (input){x.at + x.diagonal * (x.down - x.right), x.end, x.right, x.down, 0,
                   x.fill == HERMITIAN ? -x.sign : x.sign};
}

/* The element at `at`, with its conjugation and its missing triangle filled in. */
INLINE real2 element(input x) {
    bool is_stored = x.diagonal * x.triangle >= 0, on_diagonal = x.triangle && x.diagonal == 0;
    if (on_diagonal ? x.fill == ZEROS_AND_ONES : !is_stored && x.fill > HERMITIAN)
        return (real2)(on_diagonal, 0);
    if (!is_stored)
        x = mirrored(x);
    bool is_real = !COMPLEX || (on_diagonal && x.fill == HERMITIAN);
    return (real2)(READ_ONE(x.at), is_real ? 0 : READ_ONE(x.at + 1) * x.sign);
}

INLINE real2 get(const __local real *at) {
    return (real2)(at[0], COMPLEX ? at[COMPLEX] : 0);
}

INLINE void set(__local real *at, real2 value) {
    at[0] = value.x;
    if (COMPLEX)
        at[1] = value.y;
}

/* Finishes an element of C from its sum. With beta = 0, C is not read. */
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
