/* What tuning found. The writers in report/ turn it into JSON, sentences and tables. */
#ifndef SP_SEARCH_RESULT_H
#define SP_SEARCH_RESULT_H

#include "database/surface.h"
#include "measure/failures.h"
#include "measure/sweep.h"
#include "search/scores.h"
#include "workload/workload.h"

/* A call that was timed, with the series of each path's fastest variant. A path that was not tried
 * has an empty one. In a workload, the first two are those between which T chooses. */
typedef struct sp_shape {
    sp_call call;
    sp_series series[SP_PATH_KINDS];
    /* In a workload: */
    sp_choice choice;
    double stock_ms; /* 0 if stock CLBlast was not timed */
} sp_shape;

/* Takes the series over if it is the first or the fastest of its path, and leaves it empty. */
void sp_shape_offer(sp_shape *shape, const sp_variant *variant, sp_series *series);
void sp_shape_free(sp_shape *shape);

/* The device against the host, without transfers and then with them. In each sweep, the host has
 * the place of the direct path. */
typedef struct sp_host_comparison {
    sp_sweep sweeps[2];
    uint32_t device_from[2]; /* 0 for never */
    size_t started;          /* how many of the sweeps */
    bool complete, impossible;
} sp_host_comparison;

/* Own kernels against CLBlast's two paths. */
typedef struct sp_contest {
    char (*names)[SP_NAME_SIZE];
    size_t rivals;
    struct sp_contest_size {
        sp_problem problem;
        sp_series *series; /* one for each rival */
    } * sizes;
    size_t size_count;
    int *fastest; /* once complete: a rival for each size of the sweep, or -1 for none */
} sp_contest;

/* Some calls of one routine, and their time in all. A time of 0 was not measured. */
typedef struct sp_total {
    double calls, stock_ms, tuned_ms, host_ms;
} sp_total;

typedef struct sp_surface_result {
    sp_routine_set learnt;        /* the routines that are finished, with models or without */
    sp_routine_set unreached;     /* the others that were asked for */
    sp_total totals[SP_ROUTINES]; /* of the calls that were held out */
    unsigned hopeful; /* the bit set of CLBlast's kernels that a search could make win */
    sp_surface surface;
    sp_variants variants;
    struct sp_probe {
        sp_shape shape;
        bool held_out;
    } * probes;
    size_t count;
} sp_surface_result;

typedef struct sp_sweep_result {
    sp_sweep sweep;
    sp_sweep off_grid; /* the sizes that were timed between the grid's and past its ends */
    sp_score score;
    bool searched; /* false for a table that was only scored */
    bool cut_short;
    sp_search_options options;
    sp_search_report report;
    /* Over the previous T: on average, and at the best measured size, which is 0 if there is none.
     */
    double stock_gain; /* the mean gain over CLBlast's own T; 0 if that is not known */
    double mean_gain, best_gain;
    uint32_t best_size;
    bool barred; /* a failure outside the sweep's own samples ruled candidates out */

    uint32_t joint_value; /* 0 unless it shares a T with other sweeps */
    double joint_loss;
    sp_surface_result surface; /* in the first of the sweeps that share a T */
    sp_host_comparison host;
    sp_contest contest;
} sp_sweep_result;

typedef struct sp_workload_result {
    sp_shape *shapes;
    size_t count;
    double covered; /* the share of the workload's arithmetic */
    bool partial;   /* some of that arithmetic is in calls that cannot be tuned */
    double previous_ms, single_ms, per_shape_ms, with_gemv_ms, best_ms;
    uint32_t kept; /* the T that calls outside the workload keep, or 0 if they follow its own */
} sp_workload_result;

enum { SP_TRSV_BLOCKS = 4 };

typedef struct sp_trsv_result {
    sp_problem problem;
    uint32_t blocks[SP_TRSV_BLOCKS];
    sp_series series[SP_TRSV_BLOCKS];
} sp_trsv_result;

typedef enum sp_fate {
    SP_RACING,
    SP_DROPPED,
    SP_WON,
    SP_FAILED_CHECK,
    SP_FAILED_TO_RUN,
    SP_FATES
} sp_fate;

extern const char *const sp_fate_names[SP_FATES];

/* One candidate of a plan's step. */
typedef struct sp_candidate {
    const sp_settings *others; /* the other kernels, as the earlier steps left them */
    uint32_t values[SP_PARAMETERS_MAX];
    bool is_stock;     /* the library's own parameters for the step's kernel */
    uint64_t group;    /* each group has a winner */
    sp_series *series; /* one for each of the step's problems; NULL until it has run */
    sp_fate fate;
    sp_trouble trouble;
    char *cause;
} sp_candidate;

typedef struct sp_step_result {
    size_t number;
    char name[64];
    sp_parameters names; /* of the candidates' values, with the kernel's name */
    sp_parameters
        stock_parameters; /* what a stock candidate runs with; none if that is not known */
    bool by_gflops;
    bool searched;     /* a learner chose the candidates, of which `valid` ran */
    bool named_kernel; /* the user named the kernel and not a plan */
    sp_call *problems; /* heaviest first */
    size_t problem_count;
    sp_settings *lines; /* what the candidates' `others` point to */
    sp_candidate *candidates;
    size_t count;
    size_t valid, duplicates, rejected; /* of the step's own candidates */
    struct sp_rejection {
        char reason[SP_REASON_SIZE];
        size_t count;
    } * rejections;
    size_t rejection_count;
    const sp_candidate **winners; /* best first */
    size_t winner_count;
    /* Where the best winner has a known fault: the best candidate without one, if there is any. */
    const sp_candidate *fallback;
    bool previewed, uncertain; /* nothing ran; the counts depend on earlier winners */
    double estimated_s;
} sp_step_result;

typedef enum sp_result_kind {
    SP_SWEEP_RESULT,
    SP_WORKLOAD_RESULT,
    SP_TRSV_RESULT,
    SP_STEP_RESULT
} sp_result_kind;

typedef struct sp_result {
    struct sp_result *next;
    sp_result_kind kind;
    sp_problem pattern;
    sp_settings kernel_parameters;      /* GEMM's overrides when it was measured */
    uint32_t value;                     /* the chosen T or block size; 0 if there is none */
    uint32_t previous, stock_threshold; /* the T in force before, and CLBlast's own; 0 if unknown */
    double device_ms;
    size_t failures;
    bool complete;
    union {
        sp_sweep_result sweep;
        sp_workload_result workload;
        sp_trsv_result trsv;
        sp_step_result step;
    };
} sp_result;

/* A zeroed struct is an empty list. */
typedef struct sp_results {
    sp_result *first, *last;
    sp_score joint; /* of the one T for several sweeps; without candidates if there was one sweep */
} sp_results;

/* Returns NULL if memory runs out. */
sp_result *sp_results_add(sp_results *results, sp_result_kind kind, const sp_problem *pattern);
void sp_results_free(sp_results *results);

/* False for a result that was refused before it had anything to show. */
bool sp_result_started(const sp_result *result);

/* A run of consecutive sizes at which the same kernel or path is the fastest. Start with a zeroed
 * one to get the first. */
typedef struct sp_range {
    size_t end;
    uint32_t from, to;
    const char *fastest;
} sp_range;

bool sp_contest_next_range(const sp_sweep_result *result, sp_range *range);

/* The candidate's parameters for the step's kernel, of which a stock candidate has none. */
sp_parameters sp_candidate_parameters(const sp_step_result *step, const sp_candidate *candidate);
/* The same, but a stock candidate has the library's, if they are known. */
sp_parameters sp_candidate_in_force(const sp_step_result *step, const sp_candidate *candidate);
/* The candidate's parameters together with those of the other kernels that it ran with. */
void sp_candidate_settings(const sp_step_result *step, const sp_candidate *candidate,
                           sp_settings *settings);
/* Its time on one problem, which is infinite if it has none or has failed. */
double sp_candidate_ms(const sp_candidate *candidate, size_t p);
/* The candidate's score in ms on the problems from `first` on: their total time, or their geometric
 * mean if the objective is GFLOPS. Lower is better. It is infinite if a time is missing. */
double sp_candidate_score(const sp_step_result *step, const sp_candidate *candidate, size_t first);
/* The same in the unit of the step's objective. */
double sp_candidate_figure(const sp_step_result *step, const sp_candidate *candidate);
/* The fastest candidate with the library's own parameters, or NULL. */
const sp_candidate *sp_step_stock(const sp_step_result *step);

#endif
