/* The members in which releases up to 1.2 stored their models and times, and the adapter between
 * those and variants. A section still gets them when it is written, as a summary for GEMM. */
#ifndef SP_DATABASE_SURFACE_H
#define SP_DATABASE_SURFACE_H

#include "clblast/variants.h"

/* The mean share of time that each rule loses to the fastest variant. */
typedef struct sp_regrets {
    double of_stock, tuned, surface;
} sp_regrets;

enum { SP_SURFACE_TERMS = 12, SP_ALTERNATIVES_MAX = 4 };

/* Other parameters for Xgemm or XgemmDirect, which are faster on some shapes. */
typedef struct sp_alternative {
    sp_parameters parameters;
    bool is_stock; /* it is CLBlast's own direct path */
    double weights[SP_SURFACE_TERMS];
} sp_alternative;

typedef struct sp_surface {
    /* The sizes that the kernels padded to. The form is GEMMK + 1, and the blocks are those of
     * Xgemv, XgemvFast and XgemvFastRot. */
    uint32_t m_tile, n_tile, k_tile, form, direct_tile, gemv_blocks[3];
    double weights[SP_CLBLAST_PATHS][SP_SURFACE_TERMS];
    double margin, gemv_margin; /* 0 where no prediction is followed */
    uint32_t gemv_up_to;        /* the most rows or columns with which GEMV was measured to win */
    uint32_t of_stock;          /* CLBlast's own T */
    uint32_t low, high;         /* as a table's safe range */
    bool swept_trsm;
    uint32_t shapes, held_out; /* how many were timed, and of those kept out of the first fit */
    sp_regrets regrets;        /* on the shapes that were held out */
    sp_alternative alternatives[SP_ALTERNATIVES_MAX];
    size_t alternative_count;
} sp_surface;

/* The fastest alternative for a call that was timed. */
typedef struct sp_on_alternative {
    double ms;     /* 0 if none was timed */
    uint32_t hash; /* of its parameters */
    bool mirrored;
} sp_on_alternative;

enum { SP_TIMES_MAX = 20 };

/* A call that was timed. */
typedef struct sp_choice {
    sp_problem problem;
    /* On the two paths between which T chooses. */
    int faster;
    double ms[SP_PATHS]; /* 0 where the path failed */
    uint32_t threshold;  /* the best single T of the workload that it was part of; 0 for none */
    /* On variants. Each must be clearly faster than those before it to take the call. A time of 0
     * is of one that failed or was too far behind to be timed. */
    struct sp_timed {
        uint32_t id;
        double ms;
    } times[SP_TIMES_MAX];
    size_t time_count;
    /* The earlier form of those. */
    double gemv_ms;     /* 0 if GEMV was not tried, and negative if it failed */
    double mirrored_ms; /* 0 if the mirrored call was not tried */
    sp_on_alternative alternative;
} sp_choice;

/* Timings closer than this do not say which is faster. */
#define SP_CLEAR_SHARE 0.05
/* The time that takes the call, or NULL if it has none. */
const struct sp_timed *sp_choice_winner(const sp_choice *choice);

/* Adds the variants and models that the surface stands for under the setup. */
sp_status sp_surface_convert(const sp_surface *surface, const sp_setup *setup, uint32_t precision,
                             sp_variants *set, sp_error *error);
/* Replaces the choice's times on variants by those that its earlier members stand for, and adds
 * those variants. `surface` may be NULL. */
sp_status sp_choice_convert(sp_choice *choice, const sp_surface *surface, const sp_setup *setup,
                            sp_variants *set, sp_error *error);

/* These two fill in the earlier members from the variants. */
void sp_surface_summarize(sp_surface *surface, const sp_variants *set, const sp_setup *setup,
                          uint32_t precision);
void sp_choice_summarize(sp_choice *choice, const sp_variants *set);
/* The time that the summary predicts on the direct or the indirect path. */
double sp_surface_ms(const sp_surface *surface, const sp_problem *problem, int path);

#endif
