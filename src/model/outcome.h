/* What one precision of a tuning or of a validation came to. */
#ifndef SP_MODEL_OUTCOME_H
#define SP_MODEL_OUTCOME_H

#include "model/result.h"

/* How saving changes what was tuned earlier. All zeros is no change. */
typedef struct sp_changes {
    uint32_t old_threshold, new_threshold; /* both 0 unless a tuned T moves */
    unsigned kernels; /* the bit set of the kernels whose parameters change under earlier results */
    size_t shapes;    /* single calls that lose the path found for them */
} sp_changes;

typedef struct sp_tuning {
    uint32_t precision;
    sp_results results;
    long long run; /* in the store; 0 without one */
    size_t reused;
    char measured_at[SP_DATE_SIZE]; /* empty unless it is complete */
    uint32_t threshold;             /* 0 if none was chosen */
    bool applied, saved;
    bool wrong;    /* a path computed a wrong result */
    bool unsolved; /* no value avoids every failure */
    bool verified;
    size_t verified_calls;
    unsigned verified_routines; /* bit set */
    /* The known fault of the Xgemm parameters that will be in force, and whether they are ours. */
    sp_fault fault;
    bool fault_is_ours;
    sp_changes changes;
} sp_tuning;

/* All zeros has checked nothing. */
typedef struct sp_validation {
    struct sp_validation_cell {
        uint32_t routine, precision;
        int path;
        size_t cases, failures;
        size_t on_fallback; /* cases that a known fault moved to other Xgemm parameters */
        double worst_ratio;
    } cells[SP_ROUTINES * SP_PRECISIONS * SP_PATHS];
    size_t cell_count;
    struct sp_validation_failure {
        sp_problem problem;
        int path;
        sp_fault fault; /* the known fault that explains it */
        sp_sample sample;
    } * failures;
    size_t wrong, failed;
    /* What was checked in each precision. */
    sp_setup *setups[SP_PRECISIONS];
    bool complete;
} sp_validation;

void sp_validation_free(sp_validation *validation);

#endif
