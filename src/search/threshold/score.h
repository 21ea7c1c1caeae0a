/* Scoring candidates for T, and choosing one. */
#ifndef SP_SEARCH_THRESHOLD_SCORE_H
#define SP_SEARCH_THRESHOLD_SCORE_H

#include "measure/failures.h"
#include "measure/sweep.h"
#include "search/scores.h"

/* Estimates the sweep, scores every candidate and chooses. Reuses the memory of an earlier score.
 */
sp_status sp_score_sweep(sp_sweep *sweep, sp_objective objective, sp_score *score, sp_error *error);
/* Fills in CLBlast's scores from the counts, and chooses. */
void sp_score_choose(sp_score *score, sp_objective objective);
/* Rules out the candidates outside the bounds, and chooses again if the chosen one is among them.
 * Returns whether it ruled out any that were allowed before. */
bool sp_score_restrict(sp_score *score, sp_bounds bounds, sp_objective objective);
/* One T for sweeps over the same sizes: misclassifications and regrets are pooled. */
sp_status sp_score_join(const sp_score *const *parts, size_t count, sp_objective objective,
                        sp_score *joint, sp_error *error);

/* A running sum over the sizes that two candidates route differently, and its uncertainty. */
typedef struct sp_margin {
    double sum, variance, open_gap;
} sp_margin;
void sp_margin_add(sp_margin *margin, double value, double standard_error, double shared);
double sp_margin_deviation(const sp_margin *margin);

#endif
