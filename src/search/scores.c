#include "search/scores.h"

#include <stdlib.h>

const char *const sp_effort_names[4] = {"quick", "normal", "exhaustive", NULL};
const char *const sp_objective_names[3] = {"misclassified", "regret", NULL};
const char *const sp_verdict_names[4] = {"crossover", "always-direct", "always-indirect", NULL};

size_t sp_score_position(const sp_score *score, uint32_t threshold) {
    size_t at = 0;
    while (at < score->sizes && score->candidates[at].value < threshold)
        at++;
    return at;
}

size_t sp_score_listed(const sp_score *score) {
    return score->sizes + (score->chosen == score->sizes);
}

bool sp_score_objectives_differ(const sp_score *score, size_t best[2]) {
    const sp_scored *all = score->candidates;
    size_t *fewest = &best[SP_FEWEST_MISCLASSIFIED], *least = &best[SP_LEAST_REGRET];
    *fewest = *least = score->chosen;
    for (size_t i = 0; i < score->sizes && score->found; i++) {
        if (!all[i].unsafe && all[i].misclassified <= all[*fewest].misclassified)
            *fewest = i;
        if (!all[i].unsafe && all[i].regret < all[*least].regret)
            *least = i;
    }
    return score->found && all[*fewest].regret > all[*least].regret + 0.01;
}

void sp_score_free(sp_score *score) {
    free(score->candidates);
    *score = (sp_score){0};
}

uint32_t sp_score_value(const sp_score *score) {
    if (!score->found)
        return 0;
    return score->off_grid.value ? score->off_grid.value : score->candidates[score->chosen].value;
}

void sp_score_range(const sp_score *score, uint32_t *low, uint32_t *high) {
    bool off = score->off_grid.value != 0;
    *low = off ? score->off_grid.low : score->candidates[score->low].value;
    *high = off ? score->off_grid.high : score->candidates[score->high].value;
}
