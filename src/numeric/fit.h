/* Fitting the weights of one path's cost model, and how sure its predictions are. */
#ifndef SP_NUMERIC_FIT_H
#define SP_NUMERIC_FIT_H

#include "runtime/table.h"

#include <stddef.h>

typedef struct sp_observation {
    double terms[SP_TERMS];
    double ms;
} sp_observation;

typedef struct sp_fit {
    double weights[SP_TERMS];
    /* The Cholesky factor of the information that the observations and the prior give. */
    double factor[SP_TERMS][SP_TERMS];
} sp_fit;

/* Finds the weights, none negative, of least relative error. Outliers count for less. */
void sp_fit_weights(sp_fit *fit, const sp_observation *observations, size_t count);
double sp_fit_predict(const sp_fit *fit, const double terms[SP_TERMS]);
/* Prepares for sp_fit_variance. The prior standard deviation of each weight is 1 over its entry in
 * `scales`. */
void sp_fit_inform(sp_fit *fit, const sp_observation *observations, size_t count,
                   const double scales[SP_TERMS]);
/* The variance of the prediction, relative to its square. */
double sp_fit_variance(const sp_fit *fit, const double terms[SP_TERMS]);
/* The share of the prediction for one of the observations that rests on that observation. */
double sp_fit_leverage(const sp_fit *fit, const double terms[SP_TERMS]);

#endif
