/* The numbers and vectors of our kernels. Each kernel's source starts with this file.
 *
 * PRECISION is CLBlast's number. A complex element is two reals, and half precision is computed in
 * single. LANES is the reals in a vector on a CPU. A GPU's form has no such parameter, and there a
 * vector holds one element. */
#if LANES
#define ON_GPU 0
#else
#define ON_GPU 1
#undef LANES
#define LANES 2
#endif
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
/* A loop is unrolled before its function is inlined. So where its count is an argument, even one
 * that is always a constant, it runs to the most that this can be. */
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define UNROLLED_TO(i, count, most)                                                                \
    UNROLLED(i, most)                                                                              \
        if (i < (count))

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

INLINE vector times_i(vector x) {
    vector y;
    y.even = -x.odd;
    y.odd = x.even;
    return y;
}

INLINE vector times(real2 factor, vector x) {
    return COMPLEX ? factor.x * x + factor.y * times_i(x) : factor.x * x;
}

/* Complex numbers are scaled first, so that their squares stay in range. */
INLINE vector divided(vector x, real2 by) {
    if (!COMPLEX)
        return x / by.x;
    real scale = fmax(fabs(by.x), fabs(by.y));
    by /= scale;
    return times((real2)(by.x, -by.y) / (by.x * by.x + by.y * by.y) / scale, x);
}

INLINE bool is_zero(real2 x) {
    return x.x == 0 && x.y == 0;
}
