/* The candidates for T with their scores, and how a search for the best one went. */
#ifndef SP_SEARCH_SCORES_H
#define SP_SEARCH_SCORES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum sp_objective { SP_FEWEST_MISCLASSIFIED, SP_LEAST_REGRET } sp_objective;
typedef enum sp_verdict { SP_CROSSOVER, SP_ALWAYS_DIRECT, SP_ALWAYS_INDIRECT } sp_verdict;
extern const char *const sp_objective_names[3];
extern const char *const sp_verdict_names[4];

typedef struct sp_scored {
    uint32_t value;
    size_t misclassified;
    double score, regret;
    bool unsafe; /* it sends a size down a path that failed there */
} sp_scored;

/* A T that is no size of the grid, and the values that the samples cannot tell from it. */
typedef struct sp_off_grid {
    uint32_t value, low, high; /* all 0 if T is on the grid */
    uint32_t largest;          /* where the direct path won to the end: the last size timed */
} sp_off_grid;

typedef struct sp_score {
    /* One per size, then "never indirect", which is chosen only if it alone is safe. */
    sp_scored *candidates;
    size_t sizes;
    size_t chosen;
    bool measured; /* some size has samples */
    bool found;    /* false without samples, and if every candidate is unsafe */
    sp_verdict verdict;
    size_t low, high; /* the candidates that the noise cannot tell from the chosen one */
    sp_off_grid off_grid;
} sp_score;

/* The chosen T, on the grid or off it; 0 if there is none. */
uint32_t sp_score_value(const sp_score *score);
/* The lowest and the highest T that are within the noise of the chosen one. */
void sp_score_range(const sp_score *score, uint32_t *low, uint32_t *high);
/* The candidate that routes the sizes as the threshold does. */
size_t sp_score_position(const sp_score *score, uint32_t threshold);
/* The candidates to show: "never indirect" only if it was chosen. */
size_t sp_score_listed(const sp_score *score);
/* Finds the candidate that each objective picks. Returns whether their regrets differ by more than
 * a point. */
bool sp_score_objectives_differ(const sp_score *score, size_t best[2]);
void sp_score_free(sp_score *score);

typedef enum sp_effort { SP_QUICK, SP_NORMAL, SP_EXHAUSTIVE } sp_effort;
extern const char *const sp_effort_names[4];

enum { SP_DEFAULT_RUNS = 10, SP_RUNS_MAX = 1000 };

typedef struct sp_search_options {
    sp_effort effort;
    sp_objective objective;
    uint32_t runs;   /* the most samples of a size and path; 0 lets the search decide */
    bool steady;     /* each sample is the least of many calls, so few need repeating */
    bool proxies;    /* the timer takes other shapes than cubes */
    double limit_ms; /* on one call; 0 for none */
    uint32_t budget; /* the evaluations of each kernel search; 0 for its own */
    uint32_t seed;   /* of those searches */
} sp_search_options;

typedef struct sp_search_report {
    const char *stopped; /* the rule that ended the search */
    double drift;        /* how far the reference size's time moved, as a share */
    bool disturbed;      /* drift or spread made the search take more samples */
    bool settled;        /* false if it ran out of samples with a rival still plausible */
} sp_search_report;

#endif
