/* The outcome of a tuning in one precision. */
#ifndef SP_SEARCH_OUTCOME_H
#define SP_SEARCH_OUTCOME_H

#include "search/result.h"

/* How saving changes what was tuned earlier. A zeroed struct means no change. */
typedef struct sp_changes {
    uint32_t old_threshold, new_threshold; /* both 0 unless a tuned T moves */
    unsigned kernels; /* the bit set of the kernels whose parameters change under earlier results */
    bool surface;     /* the switch surface no longer applies, and no other replaces it */
    size_t shapes;    /* single calls that lose the path found for them */
} sp_changes;

enum { SP_MOST_COMPARED = 40 };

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
    size_t verified_calls, unverified_calls; /* those that passed, and those that did not */
    sp_routine_set verified_routines;
    /* The known fault of the Xgemm parameters that will be in force, and whether they are ours. */
    sp_fault fault;
    bool fault_is_ours;
    sp_changes changes;
    double estimated_s; /* of a whole plan that was only previewed; else 0 */
    struct sp_comparison {
        sp_problem problem;
        double ms[2];   /* with CLBlast's own parameters, and tuned; 0 if it could not be timed */
        double host_ms; /* on the host's BLAS; 0 if it was not timed there */
    } comparisons[SP_MOST_COMPARED];
    size_t comparison_count;
    double speedups[SP_ROUTINES]; /* by those comparisons; 0 for a routine that they do not judge */
    sp_routine_set not_faster;    /* the routines that are therefore left to stock CLBlast */
    /* What the accepted result gains. Its routines are those of `listed`, of which some may not
     * have been timed. */
    sp_total totals[SP_ROUTINES];
    sp_routine_set listed;
    double load_ms[2];        /* that a program spends once, loading its compiled kernels */
    sp_routine_set unreached; /* the routines that were to get models, when it was cut short */
    unsigned hopeful;         /* the bit set of CLBlast's kernels that a search could make win */
    const char *profile;      /* that it is for; NULL for the device */
    size_t verified_exact;    /* of the verified calls, those that were as a program made them */
} sp_tuning;

#endif
