/* Replays seeded synthetic curves through the search and prints how well and how cheaply it did. */
#include "base/array.h"
#include "support/curves.h"

#include <math.h>
#include <stdio.h>

enum { CURVES = 1000 };

static void summarize(const char *name, const curve_trial *trials, size_t first, size_t stride) {
    double costs[CURVES], worst = 0, worst_over_least = 0;
    size_t count = 0, near = 0, near_least = 0;
    for (size_t i = first; i < CURVES; i += stride) {
        costs[count++] = trials[i].cost;
        near += trials[i].excess <= 1;
        near_least += trials[i].excess_over_least <= 1;
        worst = fmax(worst, trials[i].excess);
        worst_over_least = fmax(worst_over_least, trials[i].excess_over_least);
    }
    printf("  %-14s same objective: %5.1f%% within 1, worst %5.2f   least regret: %5.1f%% within "
           "1, worst %5.2f   median time 1/%.1f\n",
           name, 100.0 * (double)near / (double)count, worst,
           100.0 * (double)near_least / (double)count, worst_over_least,
           1 / sp_median(costs, count));
}

int main(void) {
    static const sp_search_options settings[] = {
        {SP_NORMAL, .objective = SP_FEWEST_MISCLASSIFIED, .proxies = true},
        {SP_NORMAL, .objective = SP_LEAST_REGRET, .proxies = true},
        {SP_QUICK, .objective = SP_FEWEST_MISCLASSIFIED, .proxies = true},
        {SP_EXHAUSTIVE, .objective = SP_FEWEST_MISCLASSIFIED},
        {SP_EXHAUSTIVE, .objective = SP_LEAST_REGRET}};
    static curve_trial trials[CURVES];
    for (size_t s = 0; s < SP_COUNT(settings); s++) {
        printf("--effort %s --objective %s\n", sp_effort_names[settings[s].effort],
               sp_objective_names[settings[s].objective]);
        for (size_t i = 0; i < CURVES; i++)
            trials[i] = curve_replay((curve_kind)(i % CURVE_KINDS), 1000 + i, &settings[s]);
        summarize("all", trials, 0, 1);
        for (size_t kind = 0; kind < CURVE_KINDS; kind++)
            summarize(curve_names[kind], trials, kind, CURVE_KINDS);
    }
    return 0;
}
