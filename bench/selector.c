/* Replays the selector on measured GEMMs of a GPU, with each library as a variant:
 *
 *     selector CORES <TABLE
 *
 * The table has a header, and then rows of m, n, k and the ms of three libraries. The first stands
 * for stock CLBlast. Their tiles are not known, so all have the terms of the tiled path's first
 * start. As in tuning, the models begin
 * on a few shapes and then time those whose winner is least certain. It prints the mean regret on
 * the other shapes over several seeds, the worst seed's, and stock's. */
#include "base/random.h"
#include "runtime/choose.h"
#include "search/surface/models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIBRARIES = 3, MOST_ROWS = 1000, FITTED = 100, DRAWN = 30, SEEDS = 20 };

static struct row {
    sp_trial trial;
    double ms[LIBRARIES];
} rows[MOST_ROWS];

static size_t read_rows(const sp_variant *variant, uint32_t cores) {
    size_t count = 0;
    for (char line[256]; count < MOST_ROWS && fgets(line, sizeof line, stdin);) {
        double cells[3 + LIBRARIES];
        char *at = line;
        for (int i = 0; i < 3 + LIBRARIES; i++, at += *at == ',')
            cells[i] = strtod(at, &at);
        if (cells[2 + LIBRARIES] <= 0)
            continue;
        struct row *row = &rows[count++];
        row->trial.problem = (sp_problem){
            SP_GEMM,   SP_SINGLE, (uint32_t)cells[0], (uint32_t)cells[1], (uint32_t)cells[2],
            .batch = 1};
        row->trial.valid = (1U << LIBRARIES) - 1;
        sp_call_shape shape = sp_problem_shape(&row->trial.problem);
        for (int e = 0; e < LIBRARIES; e++) {
            sp_terms_of(variant, &shape, cores, row->trial.terms[e]);
            row->ms[e] = cells[3 + e];
        }
    }
    return count;
}

static void time_next(sp_models *m) {
    size_t best = m->timed;
    for (size_t i = m->timed; m->timed >= DRAWN && i < m->count; i++)
        best = sp_models_worth(m, m->trials[i]) > sp_models_worth(m, m->trials[best]) ? i : best;
    struct row *row = (struct row *)m->trials[best];
    m->trials[best] = m->trials[m->timed];
    m->trials[m->timed++] = &row->trial;
    for (int e = 0; e < LIBRARIES; e++)
        sp_series_add(&row->trial.series[e], SP_PASSED, row->ms[e], "", NULL);
    sp_models_fit(m);
}

static double regret_of(const struct row *row, size_t chosen) {
    return row->ms[chosen] / fmin(row->ms[0], fmin(row->ms[1], row->ms[2])) - 1;
}

static double replay(const sp_variant *variant, size_t count, uint64_t seed) {
    static sp_models m;
    size_t order[MOST_ROWS] = {0};
    m = (sp_models){.entrant_count = LIBRARIES,
                    .count = count < SP_TRIALS_MAX ? count : SP_TRIALS_MAX};
    for (int e = 0; e < LIBRARIES; e++)
        m.entrants[e] = (sp_entrant){variant, e == 0, .challenges = e > 0};
    for (size_t i = 0; i < count; i++) {
        size_t other = sp_random_below(&seed, (uint32_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < m.count; i++)
        m.trials[i] = &rows[order[i]].trial;
    while (m.timed < FITTED)
        time_next(&m);
    double sum = 0;
    for (struct row *row = rows; row < rows + count; row++) {
        sum += row->trial.series->count ? 0 : regret_of(row, sp_models_choose(&m, &row->trial));
        for (int e = 0; e < LIBRARIES; e++) {
            sp_series_free(&row->trial.series[e]);
            row->trial.series[e] = (sp_series){0};
        }
    }
    return sum / (double)(count - FITTED);
}

int main(int argc, char **argv) {
    sp_processor gpu = {false, SP_SINGLE, argc == 2 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0,
                        .vector_bytes = 16};
    sp_variant variant = {&sp_tiled_path, .kernels = ""};
    sp_path_start(variant.path, &gpu, 0, variant.values);
    size_t count = gpu.cores ? read_rows(&variant, gpu.cores) : 0;
    if (count <= FITTED)
        return 2;
    double mean = 0, worst = 0, of_stock = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        double regret = replay(&variant, count, seed);
        mean += regret / SEEDS;
        worst = fmax(worst, regret);
    }
    for (size_t i = 0; i < count; i++)
        of_stock += regret_of(&rows[i], 0) / (double)count;
    printf("regret %.2f%%, in the worst seed %.2f%%; always CLBlast %.2f%%\n", 100 * mean,
           100 * worst, 100 * of_stock);
    return 0;
}
