/* The rules that pick the search's next size. */
#ifndef SP_SEARCH_THRESHOLD_NEXT_H
#define SP_SEARCH_THRESHOLD_NEXT_H

#include "search/threshold/score.h"

typedef struct sp_next_limits {
    sp_objective objective;
    double tolerance;
    size_t most_pairs;
    size_t close_pairs; /* the least for a close call beside the chosen T */
    bool trusts_trend;  /* assume that a winning indirect path keeps winning past the last probe */
} sp_next_limits;

typedef struct sp_next {
    bool done, settled;
    size_t at;
    const char *rule;
} sp_next;

sp_next sp_next_choose(const sp_sweep *sweep, const sp_score *score, const sp_next_limits *limits);

#endif
