/* Scoring candidates for T, and choosing one. */
#ifndef SP_TUNE_SCORE_H
#define SP_TUNE_SCORE_H

#include "tune/sweep.h"

typedef enum sp_objective { SP_FEWEST_MISCLASSIFIED, SP_LEAST_REGRET } sp_objective;
typedef enum sp_verdict { SP_CROSSOVER, SP_ALWAYS_DIRECT, SP_ALWAYS_INDIRECT } sp_verdict;
extern const char *const sp_objective_names[3];
extern const char *const sp_verdict_names[4];

typedef struct sp_candidate {
    uint32_t value;
    size_t misclassified;
    double score, regret;
    bool unsafe; /* it sends a size down a path that failed there */
} sp_candidate;

typedef struct sp_score {
    /* One per size, then "never indirect", which is chosen only if it alone is safe. */
    sp_candidate *candidates;
    size_t sizes;
    size_t chosen;
    bool found; /* false if every candidate is unsafe */
    sp_verdict verdict;
    size_t low, high; /* the candidates that the noise cannot tell from the chosen one */
} sp_score;

/* Estimates the sweep, scores every candidate and chooses. Reuses the memory of an earlier score.
 */
sp_status sp_score_sweep(sp_sweep *sweep, sp_objective objective, sp_score *score, sp_error *error);
/* Fills in CLBlast's scores from the counts, and chooses. */
void sp_score_choose(sp_score *score, sp_objective objective);
/* One T for sweeps over the same sizes: misclassifications and regrets are pooled. */
sp_status sp_score_join(const sp_score *const *parts, size_t count, sp_objective objective,
                        sp_score *joint, sp_error *error);
/* The candidate that routes the sizes as the threshold does. */
size_t sp_score_position(const sp_score *score, uint32_t threshold);
/* The candidates to show: "never indirect" only if it was chosen. */
size_t sp_score_listed(const sp_score *score);
void sp_score_free(sp_score *score);

/* A running sum over the sizes that two candidates route differently, and its uncertainty. */
typedef struct sp_margin {
    double sum, variance, open_gap;
} sp_margin;
void sp_margin_add(sp_margin *margin, double value, double doubt, double shared);
double sp_margin_deviation(const sp_margin *margin);

#endif
