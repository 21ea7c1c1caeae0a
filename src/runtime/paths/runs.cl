/* How a GPU's work-items read a matrix. Each reads a run of four reals along one of the matrix's
 * lines, and its neighbour reads the next run. So the loads are coalesced in either layout. */

/* The elements in a run. */
#define RUN (4 / PARTS)
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

INLINE bool lies_by_rows(long down, long right) {
    return abs(right) < abs(down);
}

INLINE input transposed(input x) {
    return (input){x.at, x.end, x.right, x.down, -x.diagonal, x.sign, -x.triangle, x.fill};
}

/* A run of a row. Its elements from `count` on are 0, and are not read. */
INLINE real4 read_run(input x, int count) {
    if (count >= RUN && x.right == PARTS && !x.triangle) {
        real4 run = read_four(x.at);
        if (COMPLEX)
            run.odd *= x.sign;
        return run;
    }
    real2 few[RUN];
    UNROLLED(q, RUN) {
        few[q] = q < count ? element(x) : 0;
        x = input_at(x, 0, 1);
    }
#if COMPLEX
    return (real4)(few[0], few[1]);
#else
    return (real4)(few[0].x, few[1].x, few[2].x, few[3].x);
#endif
}

INLINE void unpack(real4 run, real *to) {
    to[0] = run.x;
    to[1] = run.y;
    to[2] = run.z;
    to[3] = run.w;
}
