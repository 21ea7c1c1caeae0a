/* The cost models of one routine's variants while they are being learnt. */
#ifndef SP_SEARCH_SURFACE_MODELS_H
#define SP_SEARCH_SURFACE_MODELS_H

#include "clblast/variants.h"
#include "measure/series.h"
#include "numeric/fit.h"

enum { SP_ENTRANTS_MAX = 24, SP_TRIALS_MAX = 320 };

/* A variant in the contest for a routine. */
typedef struct sp_entrant {
    const sp_variant *variant;
    bool of_stock; /* it is timed as stock CLBlast runs on that path, and is the yardstick there */
    bool challenges; /* it may take calls */
    bool spare;      /* it gains too little to be worth its compile */
    size_t timed;    /* on how many calls */
    sp_fit fit;
    double margin;
} sp_entrant;

/* A call, with what is known of each entrant on it. */
typedef struct sp_trial {
    sp_problem problem;
    size_t yardstick; /* the entrant that stands for stock CLBlast */
    uint32_t valid;   /* the bit set of the entrants that can take it */
    bool held_out;
    bool is_large; /* it is timed to find a cliff, so a surprise there is not put down to load */
    size_t chosen; /* for one that was held out: the choice before it was timed */
    double terms[SP_ENTRANTS_MAX][SP_TERMS];
    sp_series series[SP_ENTRANTS_MAX];
} sp_trial;

/* It is too large for the stack. */
typedef struct sp_models {
    sp_entrant entrants[SP_ENTRANTS_MAX];
    size_t entrant_count;
    uint32_t cores; /* of a GPU; 0 on a CPU */
    /* The first `timed` have been timed, and the rest may be. */
    sp_trial *trials[SP_TRIALS_MAX];
    size_t timed, count;
} sp_models;

/* Fits the weights to the trials that were timed, and sets the margins. */
void sp_models_fit(sp_models *models);
double sp_models_predict(const sp_models *models, const sp_trial *trial, size_t entrant);
/* The entrant that the selector would give the call. */
size_t sp_models_choose(const sp_models *models, const sp_trial *trial);
/* Whether the entrant may be within reach of the fastest on the call. */
bool sp_models_in_reach(const sp_models *models, const sp_trial *trial, size_t entrant);
/* How much timing the call would tell about which entrant is the fastest, for what it costs. */
double sp_models_worth(const sp_models *models, const sp_trial *trial);
/* Marks the entrants without which the calls would be hardly slower. */
void sp_models_prune(sp_models *models);
/* The entrant's model as a table has it. */
sp_model sp_models_export(const sp_models *models, size_t entrant);

#endif
