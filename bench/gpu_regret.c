/* Judges a T on the true curves of the simulated GPU that the environment describes, as JSON:
 *
 *     gpu_regret T             its regret in points, and by how much that exceeds the best T's
 *     gpu_regret --times SIZE  the true times of a cube
 *
 * Regret is taken over cubes spread log-uniformly from 8 to 8192, and over 64, 128, ... 5120, which
 * goes well past the largest crossover. The excess is the larger of the two. Padding can part the
 * two best Ts, so least_excess is what the best compromise between them gets. */
#include "gpu_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 8, LARGEST = 8192, STEP = 64, GRID_END = 5120, NEVER = LARGEST + 1 };

typedef struct regrets {
    double of[NEVER + 1];
    size_t best;
} regrets;

static double spread_weight(size_t size) {
    return size < SMALLEST ? 0 : log(((double)size + 0.5) / ((double)size - 0.5));
}

static double grid_weight(size_t size) {
    return size % STEP == 0 && size <= GRID_END;
}

static void judge(const gpu_model *model, double (*weight)(size_t), regrets *r) {
    /* Raising T past a size moves that size from the indirect path to the direct one. */
    double total = 0, all_indirect = 0;
    for (size_t size = 1; size <= LARGEST; size++) {
        double direct = gpu_model_cube_ms(model, size, true),
               indirect = gpu_model_cube_ms(model, size, false), least = fmin(direct, indirect);
        total += weight(size);
        all_indirect += weight(size) * (indirect / least - 1);
        r->of[size + 1] = r->of[size] + weight(size) * (direct - indirect) / least;
    }
    for (size_t t = 0; t <= NEVER; t++) {
        r->of[t] = fmax(100 * (r->of[t] + all_indirect) / total, 0);
        if (r->of[t] <= r->of[r->best])
            r->best = t;
    }
}

static double excess(const regrets *spread, const regrets *grid, size_t t) {
    return fmax(spread->of[t] - spread->of[spread->best], grid->of[t] - grid->of[grid->best]);
}

int main(int argc, char **argv) {
    bool times = argc == 3 && strcmp(argv[1], "--times") == 0;
    char *end;
    size_t value = strtoul(argv[argc - 1], &end, 10);
    if ((argc != 2 && !times) || *end || end == argv[argc - 1]) {
        fputs("usage: gpu_regret T | gpu_regret --times SIZE\n", stderr);
        return 2;
    }
    gpu_model model = gpu_model_read();
    if (times) {
        printf("{\"direct_ms\": %.6f, \"indirect_ms\": %.6f}\n",
               gpu_model_cube_ms(&model, value, true), gpu_model_cube_ms(&model, value, false));
        return 0;
    }
    static regrets spread, grid;
    judge(&model, spread_weight, &spread);
    judge(&model, grid_weight, &grid);
    double least = HUGE_VAL;
    for (size_t t = 0; t <= NEVER; t++)
        least = fmin(least, excess(&spread, &grid, t));
    size_t t = value < NEVER ? value : NEVER;
    printf("{\"excess\": %.3f, \"least_excess\": %.3f, "
           "\"spread\": {\"regret\": %.3f, \"best\": %zu, \"best_regret\": %.3f}, "
           "\"grid\": {\"regret\": %.3f, \"best\": %zu, \"best_regret\": %.3f}}\n",
           excess(&spread, &grid, t), least, spread.of[t], spread.best, spread.of[spread.best],
           grid.of[t], grid.best, grid.of[grid.best]);
    return 0;
}
