/* The numbering of precisions, routines and paths, which the runtime and the tuner share.
 *
 * The runtime chooses a variant for a call and makes the call on it. Its files are C99 that also
 * compiles as C++, and they include only each other, the C library, OpenCL and clblast_c.h. The
 * generated header holds their text, so every name in them has a prefix, even a static one. */
#ifndef SP_RUNTIME_NAMES_H
#define SP_RUNTIME_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The generated header makes the runtime's functions and its shared constants static. */
#ifndef SP_LINKAGE
#define SP_LINKAGE
#define SP_SHARED
#endif
/* The header marks functions with this, to have them compiled for size. */
#ifndef SP_SMALL
#define SP_SMALL
#endif

enum { SP_HALF, SP_SINGLE, SP_DOUBLE, SP_COMPLEX_SINGLE, SP_COMPLEX_DOUBLE, SP_PRECISIONS };

enum {
    SP_GEMM,
    SP_GEMM_BATCHED,
    SP_GEMM_STRIDED,
    SP_SYMM,
    SP_HEMM,
    SP_TRMM,
    SP_TRSM,
    SP_TRSV,
    SP_SYRK,
    SP_SYR2K,
    SP_HERK,
    SP_HER2K,
    /* The routines from here on do not use GEMM's kernels. */
    SP_GEMV_ROUTINE,
    SP_SYMV,
    SP_HEMV,
    SP_TRMV,
    SP_GER,
    SP_SYR,
    SP_SYR2,
    SP_HER,
    SP_HER2,
    SP_AXPY,
    SP_AXPY_BATCHED,
    SP_COPY,
    SP_SCAL,
    SP_SWAP,
    SP_HAD,
    SP_DOT,
    SP_NRM2,
    SP_ASUM,
    SP_AMAX,
    SP_OMATCOPY,
    SP_IM2COL,
    SP_COL2IM,
    SP_CONVGEMM,
    SP_ROUTINES
};

/* Bit sets of routines. The covered ones are those for which tuning chooses among paths. */
#define SP_ROUTINE(routine) (UINT64_C(1) << (routine))
#define SP_EVERY_ROUTINE (SP_ROUTINE(SP_ROUTINES) - 1)
#define SP_GEMM_ROUTINES (SP_ROUTINE(SP_GEMM_STRIDED + 1) - 1)
#define SP_TRIANGULAR_ROUTINES (SP_ROUTINE(SP_TRMM) | SP_ROUTINE(SP_TRSM) | SP_ROUTINE(SP_TRSV))
#define SP_SWITCHING (SP_ROUTINE(SP_TRSM + 1) - 1)
#define SP_REDUCING (SP_ROUTINE(SP_DOT) | SP_ROUTINE(SP_NRM2) | SP_ROUTINE(SP_ASUM))
#define SP_COVERED ((SP_ROUTINE(SP_GEMV_ROUTINE + 1) - 1) | SP_REDUCING)

enum { SP_ROW_MAJOR, SP_COLUMN_MAJOR };
enum { SP_PLAIN, SP_TRANSPOSED, SP_CONJUGATED };
enum { SP_LEFT, SP_RIGHT };

/* C is the output: for the triangular routines, the operand that they overwrite. */
enum { SP_A, SP_B, SP_C, SP_OPERANDS };

/* How well one of our routines stands for one of CLBlast's. */
typedef enum sp_likeness {
    SP_SAME,
    SP_SIMILAR, /* it launches the same kernel for as much work, as ASUM does for SUM */
    SP_UNLIKE   /* nothing verifies the call, so it always runs on stock CLBlast */
} sp_likeness;

/* A call's traits are the properties, other than its shape, that change which copies CLBlast makes.
 * Offsets and leading dimensions vary from call to call, so a trait says only whether there are
 * any. */
enum { SP_BETA_ZERO = 1, SP_HAS_OFFSETS = 2, SP_PADDED_LD = 4, SP_TRAIT_SETS = 8 };

/* The ways to use CLBlast's kernels. T chooses between the first SP_PATHS, and a caller can take
 * any of the first SP_CLBLAST_PATHS by itself. To the tuner, a routine that does not switch is on
 * the indirect path. The last two are for the paths that leave the choice to CLBlast, and for those
 * that do without it. */
enum {
    SP_DIRECT,
    SP_INDIRECT,
    SP_PATHS,
    SP_GEMV = SP_PATHS,
    SP_CLBLAST_PATHS,
    SP_BY_THRESHOLD = SP_CLBLAST_PATHS,
    SP_OUR_KERNELS
};
enum { SP_GEMV_MOST_CALLS = 16 };

/* The largest T whose cube fits CLBlast's 64-bit arithmetic: every call is direct. */
#define SP_THRESHOLD_MAX 2642245U
#define SP_DIMENSION_MAX 100000000U

#define SP_SWITCH_KERNEL "GemmRoutine"
#define SP_SWITCH_PARAMETER "XGEMM_MIN_INDIRECT_SIZE"

/* The routines of a group compile the same kernels into their programs, and those of no other
 * group. */
enum {
    SP_GEMM_GROUP,
    SP_GEMV_GROUP,
    SP_GER_GROUP,
    SP_AXPY_GROUP,
    SP_DOT_GROUP,
    SP_CONVGEMM_GROUP,
    SP_GROUPS
};

static inline int sp_group_of(uint32_t routine) {
    if (routine == SP_TRSV || (routine >= SP_GEMV_ROUTINE && routine < SP_GER))
        return SP_GEMV_GROUP;
    if (routine >= SP_GER && routine < SP_OMATCOPY)
        return routine < SP_AXPY ? SP_GER_GROUP : routine < SP_DOT ? SP_AXPY_GROUP : SP_DOT_GROUP;
    return routine == SP_CONVGEMM ? SP_CONVGEMM_GROUP : SP_GEMM_GROUP;
}

static inline bool sp_switches(uint32_t routine) {
    return routine <= SP_TRSM;
}

static inline bool sp_is_batched_gemm(uint32_t routine) {
    return routine == SP_GEMM_BATCHED || routine == SP_GEMM_STRIDED;
}

static inline bool sp_is_rank_update(uint32_t routine) {
    return routine >= SP_SYRK && routine <= SP_HER2K;
}

static inline bool sp_is_triangular(uint32_t routine) {
    return SP_TRIANGULAR_ROUTINES >> routine & 1;
}

static inline bool sp_is_hermitian(uint32_t routine) {
    return routine == SP_HEMM || routine == SP_HERK || routine == SP_HER2K;
}

/* Whether a covered routine has a second input. */
static inline bool sp_has_b(uint32_t routine) {
    return !sp_is_triangular(routine) && routine != SP_SYRK && routine != SP_HERK &&
           routine != SP_NRM2 && routine != SP_ASUM;
}

/* These change their output before their last launch. The others write it in that launch alone. */
static inline bool sp_writes_in_steps(uint32_t routine) {
    return routine == SP_TRSM || routine == SP_TRSV || routine == SP_SYR2K || routine == SP_HER2K;
}

static inline bool sp_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* CLBlast's number for the precision. */
static inline int sp_precision_code(uint32_t precision) {
    static const int codes[SP_PRECISIONS] = {16, 32, 64, 3232, 6464};
    return codes[precision];
}

/* The index of CLBlast's number, or -1. */
static inline int sp_precision_find(int code) {
    int found = SP_PRECISIONS - 1;
    while (found >= 0 && sp_precision_code((uint32_t)found) != code)
        found--;
    return found;
}

/* The bytes of an element. */
static inline size_t sp_precision_size(uint32_t precision) {
    static const size_t sizes[SP_PRECISIONS] = {2, 4, 8, 8, 16};
    return sizes[precision];
}

#endif
