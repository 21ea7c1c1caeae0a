/* OpenBLAS as a player beside `caller -i`: openblas SHAPE...
 *
 * After each line on standard input it times SGEMM on the next shape, as the caller does. */
#include "base/clock.h"
#include "os/cblas.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 3 };

static float *operand(size_t length) {
    float *values = malloc(length * sizeof *values);
    if (!values)
        exit(1);
    for (size_t i = 0; i < length; i++)
        values[i] = (float)(i % 5);
    return values;
}

static void time_shape(char *text) {
    size_t m = strtoul(text, &text, 10), n = strtoul(text + 1, &text, 10),
           k = strtoul(text + 1, &text, 10);
    bool by_columns = *text == 'c';
    float *a = operand(m * k), *b = operand(k * n), *c = operand(m * n);
    double least = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        double start = sp_clock_ms();
        cblas_sgemm(by_columns ? CblasColMajor : CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)m,
                    (int)n, (int)k, 1, a, (int)(by_columns ? m : k), b, (int)(by_columns ? k : n),
                    0, c, (int)(by_columns ? m : n));
        least = round ? fmin(least, sp_clock_ms() - start) : least;
    }
    printf("%zux%zux%zu host %.4f\n", m, n, k, least);
    fflush(stdout);
    free(a);
    free(b);
    free(c);
}

int main(int argc, char **argv) {
    char line[16];
    for (int i = 0; argc > 1 && fgets(line, sizeof line, stdin); i = (i + 1) % (argc - 1))
        time_shape(argv[1 + i]);
    return 0;
}
