/* A Gaussian process over kernel configurations. It predicts a speed and its standard deviation. A
 * site is a configuration as a vector of features. */
#ifndef SP_NUMERIC_PROCESS_H
#define SP_NUMERIC_PROCESS_H

#include "base/error.h"

#include <stddef.h>

enum { SP_FEATURES = 32 };
/* Before any sample, a site is expected to be this much faster for each unit of its prior. */
#define SP_PRIOR_SLOPE 0.3

/* A configuration as the process sees it. */
typedef struct sp_site {
    float features[SP_FEATURES];
    float prior; /* how much it resembles winners elsewhere, in standard deviations */
} sp_site;

/* A site's covariances with the observed ones, after whitening. Start with a zeroed struct. */
typedef struct sp_projection {
    float *whitened;
    size_t count, capacity;
    double explained; /* their sum of squares */
    unsigned fit;     /* the number of the fit under which they hold */
} sp_projection;

/* The weights of the covariance: for each feature that of its own effect and its rate of decay, and
 * then those below. */
enum { SP_W_DECAY = SP_FEATURES, SP_W_JOINT = 2 * SP_FEATURES, SP_W_PRIOR, SP_W_NOISE, SP_WEIGHTS };

typedef struct sp_process {
    size_t width; /* the features in use */
    double weights[SP_WEIGHTS];
    unsigned fits;
    sp_site *sites; /* the observed ones */
    size_t count;
    float **lower;    /* the rows of the covariance's Cholesky factor */
    float *residuals; /* the whitened targets */
} sp_process;

sp_process sp_process_of(size_t width);
void sp_process_free(sp_process *process);
/* Adds an observed site. Set the targets before predicting. */
sp_status sp_process_add(sp_process *process, const sp_site *site, sp_error *error);
/* Sets the observed value of each site, on a scale of about 1. NaN marks a site that has no time
 * yet. */
void sp_process_set_targets(sp_process *process, const double *targets);
/* Chooses the weights under which the targets, none of them NaN, are most likely. */
sp_status sp_process_fit(sp_process *process, const double *targets, sp_error *error);
/* Each site keeps its own `projection` between calls, which saves work as observations are
 * added. */
sp_status sp_process_predict(const sp_process *process, const sp_site *site,
                             sp_projection *projection, double *mean, double *deviation,
                             sp_error *error);

#endif
