/* DOT, NRM2 and ASUM of real vectors, as a product of one row and one column.
 *
 * A few terms at a time go into each of four vectors of sums. Those are then added to the total
 * with compensation, so the error does not grow with the length. */
#define SUMS 4
#define TERMS 8

/* The vector of elements from `index`, with zeros from `end`. */
INLINE vector elements(const __global STORED *at, long step, long index, long end) {
    real few[LANES];
    UNROLLED(i, LANES)
        few[i] = index + i < end ? READ_ONE(at + (index + i) * step) : 0;
    return LOAD(LANES, few);
}

MULTIPLY void multiply(input a, input b, output c, long m, long n, long k, settings given,
                       __local real *memory) {
    bool adds_magnitudes = given.operation == ADDS_MAGNITUDES;
    vector total = 0, lost = 0;
    for (long p = 0; p < k; p += TERMS * SUMS * LANES) {
        vector sums[SUMS] = {0, 0, 0, 0};
        if (a.right == 1 && b.down == 1 && p + TERMS * SUMS * LANES <= k) {
            for (long q = p; q < p + TERMS * SUMS * LANES; q += SUMS * LANES) {
                UNROLLED(s, SUMS) {
                    vector x = read_vector(a.at + q + s * LANES);
                    sums[s] += adds_magnitudes ? fabs(x) : x * read_vector(b.at + q + s * LANES);
                }
            }
        } else {
            for (long q = p; q < min(p + TERMS * SUMS * LANES, k); q += LANES) {
                vector x = elements(a.at, a.right, q, k);
                sums[0] += adds_magnitudes ? fabs(x) : x * elements(b.at, b.down, q, k);
            }
        }
        vector term = (sums[0] + sums[1]) + (sums[2] + sums[3]) - lost, next = total + term;
        /* An infinite total has lost nothing. */
        lost = select((vector)0, (next - total) - term, isfinite(next));
        total = next;
    }
    real lanes[LANES];
    STORE(LANES, total - lost, lanes);
    for (int count = LANES / 2; count > 0; count /= 2)
        for (int i = 0; i < count; i++)
            lanes[i] += lanes[count + i];
    put_element(c, (real2)(lanes[0], 0));
}
