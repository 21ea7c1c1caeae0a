/* A problem is one BLAS call without its data. */
#ifndef SP_BLAS_PROBLEM_H
#define SP_BLAS_PROBLEM_H

#include "base/error.h"
#include "blas/precision.h"
#include "runtime/table.h"

typedef uint64_t sp_routine_set;

enum { SP_UPPER, SP_LOWER };
enum { SP_NON_UNIT, SP_UNIT };
enum { SP_ONE, SP_ZERO, SP_OTHER, SP_AS_TUNERS }; /* the last is CLBlast's tuners' 2 or 2 + 0.5i */
/* Equal values make a long sum; see measure/sums.h. The last is random too, with NaN in a C that
 * beta = 0 should leave unread, where CLBlast is known to read it. */
enum { SP_RANDOM_VALUES, SP_EQUAL_VALUES, SP_NAN_OUTPUT };

/* Problems are compared, hashed and sent as bytes. So the struct has no padding, and 0 is the
 * default of every member. */
typedef struct sp_problem {
    uint32_t routine, precision, m, n, k, batch;
    uint32_t layout, transa, transb, side, uplo, diag;
    uint32_t alpha, beta;
    uint32_t offset; /* elements before each matrix */
    uint32_t pad;    /* added to each leading dimension */
    uint32_t guard;  /* 1: the buffers lie between guard zones */
    uint32_t seed;
    /* Where a recorded call had each operand. These add to `offset` and `pad`. A stride of 0 puts
     * the items of a batch one after the other. */
    uint32_t offsets[SP_OPERANDS], pads[SP_OPERANDS], strides[SP_OPERANDS];
    uint32_t repeated; /* the bit set of the inputs that all items of a batch share */
    uint32_t values;
} sp_problem;

/* The members above, in their order. */
typedef enum sp_field {
    SP_F_ROUTINE,
    SP_F_PRECISION,
    SP_F_M,
    SP_F_N,
    SP_F_K,
    SP_F_BATCH,
    SP_F_LAYOUT,
    SP_F_TRANSA,
    SP_F_TRANSB,
    SP_F_SIDE,
    SP_F_UPLO,
    SP_F_DIAG,
    SP_F_ALPHA,
    SP_F_BETA,
    SP_F_OFFSET,
    SP_F_PAD,
    SP_F_GUARD,
    SP_F_SEED,
    SP_F_OFFSETS,
    SP_F_PADS = SP_F_OFFSETS + SP_OPERANDS,
    SP_F_STRIDES = SP_F_PADS + SP_OPERANDS,
    SP_F_REPEATED = SP_F_STRIDES + SP_OPERANDS,
    SP_F_VALUES,
    SP_FIELDS
} sp_field;

typedef enum sp_structure { SP_GENERAL, SP_SYMMETRIC, SP_HERMITIAN, SP_TRIANGULAR } sp_structure;

/* How a routine's operands follow from m, n and k. A level-2 routine is a product in which n or k
 * is 1, and a vector of level 1 is a row. So padding in the other layout makes an increment. */
typedef enum sp_form {
    SP_PRODUCT,
    SP_ELEMENTWISE, /* all operands are m by n */
    SP_REDUCTION,   /* from vectors of n to one number */
    /* These have images of k channels and of side m + 2, and windows of 3 by 3. */
    SP_UNFOLDING,
    SP_FOLDING,
    SP_CONVOLUTION, /* with n filters */
} sp_form;
enum { SP_WINDOW = 3 };

/* What code without a device knows of a routine. Its calls are in routines/. */
typedef struct sp_routine {
    /* That of A, or of C in a rank update. A triangular routine overwrites its only other operand.
     */
    sp_structure structure;
    unsigned fields;     /* bit set of the sp_field values that apply */
    unsigned precisions; /* bit set */
    /* A rank update adds one product (SYRK, HERK) or two (SYR2K, HER2K) to a triangle of C, which
     * has order m. This is 0 for every other routine. */
    unsigned updates;
    bool solves;
    bool switches; /* T chooses between the direct and the indirect path */
    bool shallow;  /* k is 1 */
    sp_form form;
    unsigned inputs; /* how many of A and B it has, unless it is a product */
} sp_routine;

extern const sp_routine sp_routines[SP_ROUTINES];
extern const char *const sp_routine_names[SP_ROUTINES + 1];
extern const char *const sp_field_names[SP_FIELDS + 1];
/* The words of a field's values, or NULL for a number. */
extern const char *const *const sp_field_words[SP_FIELDS];

uint32_t sp_problem_get(const sp_problem *problem, sp_field field);
void sp_problem_set(sp_problem *problem, sp_field field, uint32_t value);
bool sp_problem_uses(const sp_problem *problem, sp_field field);
bool sp_problem_exists(const sp_problem *problem); /* does the routine have this precision? */
/* The transpose that the routine takes in place of this one. Beside N, SYRK and SYR2K have only T,
 * and HERK and HER2K only C. */
uint32_t sp_problem_transpose(const sp_problem *problem, uint32_t transpose);
/* Clears what the routine ignores, and derives n and k where they follow from the rest, so that
 * equal calls have equal bytes. */
void sp_problem_normalize(sp_problem *problem);
sp_problem sp_problem_square(const sp_problem *pattern, uint32_t size);

unsigned sp_problem_traits(const sp_problem *problem);
/* Sets beta, the offset and the padding to stand for that bit set. */
void sp_problem_set_traits(sp_problem *problem, unsigned traits);
/* The problem that stands for all calls of this one's routine, shape and traits. */
sp_problem sp_problem_kind(const sp_problem *problem);
/* Whether any operand has its own offset, padding or stride, as in a recorded call. */
bool sp_problem_is_placed(const sp_problem *problem);
/* The mirrored call of a GEMM; see runtime/paths/indirect.c. */
sp_problem sp_problem_mirrored(const sp_problem *problem);
sp_problem sp_problem_of_key(const sp_call_key *key, uint32_t precision);
/* The call as the runtime sees it. */
sp_call_shape sp_problem_shape(const sp_problem *problem);
/* Adds the problem to a hash. Stored runs are named by this hash, so it must stay the same as in
 * release 1.0 for a problem that is not placed. */
uint64_t sp_problem_hash(uint64_t hash, const sp_problem *problem);

/* An operand after its transpose. One that the routine lacks has no rows. */
typedef struct sp_extent {
    uint64_t rows, columns;
    bool transposed;
} sp_extent;
void sp_problem_extents(const sp_problem *problem, sp_extent extents[SP_OPERANDS]);
/* Whether it is a routine of level 3, or TRSV. */
bool sp_problem_is_blocked(const sp_problem *problem);
/* The terms in the longest sum of the call. That is 1 for a routine that does not sum. */
double sp_problem_terms(const sp_problem *problem);

double sp_problem_flops(const sp_problem *problem);
/* The bytes of the largest operand, and of all together. */
void sp_problem_bytes(const sp_problem *problem, double *largest, double *total);
/* The share of the work that a threshold sends down the indirect path: 0 or 1, except for TRSM.
 * It is always 1 for a rank update. */
double sp_problem_indirect_share(const sp_problem *problem, uint32_t threshold);
/* The least threshold under which all of the work is direct, or SP_THRESHOLD_MAX if none is. */
uint32_t sp_problem_direct_from(const sp_problem *problem);

/* Text, in blas/problem_text.c: "routine=gemm,precision=32,m=64,..." without the defaults. */
enum { SP_PROBLEM_TEXT = 448 };
void sp_problem_format(const sp_problem *problem, char text[SP_PROBLEM_TEXT]);
sp_status sp_problem_parse(const char *text, sp_problem *problem, sp_error *error);
/* The same without normalizing it. */
sp_status sp_problem_parse_as_typed(const char *text, sp_problem *problem, sp_error *error);
sp_status sp_problem_parse_field(sp_problem *problem, sp_field field, const char *text,
                                 sp_error *error);
/* "MxNxK", or one number for a square problem. */
sp_status sp_problem_parse_shape(sp_problem *problem, const char *text, sp_error *error);
/* For people: "gemm 32 col transa=T", and with `shape` "... 64x64x64". */
void sp_problem_label(const sp_problem *problem, bool shape, char text[SP_PROBLEM_TEXT]);

#endif
