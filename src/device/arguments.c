#include "device/arguments.h"

static uint32_t index_of(int value, int first, uint32_t count) {
    return value > first && (uint32_t)(value - first) < count ? (uint32_t)(value - first) : 0;
}

/* A stride that leaves a gap, or repeats a matrix, gives the later matrices an offset. */
static bool has_own_strides(const sp_call_arguments *arguments, const sp_problem *p) {
    size_t elements[] = {(size_t)p->m * p->k, (size_t)p->k * p->n, (size_t)p->m * p->n};
    bool differs = false;
    for (size_t i = 0; i < SP_COUNT(elements); i++)
        differs |= arguments->strides[i] != elements[i];
    return p->routine == SP_GEMM_STRIDED && p->batch > 1 && differs;
}

static unsigned traits_of(const sp_call_arguments *arguments, const sp_problem *p) {
    const sp_gemm_call *call = &arguments->gemm;
    bool placed =
        call->a.offset || call->b.offset || call->c.offset || has_own_strides(arguments, p);
    bool general = sp_routines[p->routine].structure == SP_GENERAL,
         by_rows = p->layout == SP_ROW_MAJOR;
    size_t c_line = by_rows ? p->n : p->m,
           a_line = general && by_rows != (p->transa == SP_PLAIN) ? p->m : p->k,
           b_line = !general                             ? c_line
                    : by_rows == (p->transb == SP_PLAIN) ? p->n
                                                         : p->k;
    return (call->beta && sp_scalar_is_zero(p->precision, call->beta) ? SP_BETA_ZERO : 0) |
           (placed ? SP_HAS_OFFSETS : 0) |
           (call->a.ld > a_line || call->b.ld > b_line || call->c.ld > c_line ? SP_PADDED_LD : 0);
}

bool sp_call_problem(const sp_call_arguments *arguments, sp_problem *problem) {
    const sp_gemm_call *call = &arguments->gemm;
    *problem = (sp_problem){
        .routine = arguments->routine,
        .precision = call->precision,
        .m = (uint32_t)call->m,
        .n = (uint32_t)call->n,
        .k = (uint32_t)call->k,
        .batch = (uint32_t)arguments->batch,
        .layout = index_of((int)call->layout, CLBlastLayoutRowMajor, 2),
        .transa = index_of((int)call->transa, CLBlastTransposeNo, 3),
        .transb = index_of((int)call->transb, CLBlastTransposeNo, 3),
        .side = index_of(arguments->side, CLBlastSideLeft, 2),
        .uplo = index_of(arguments->uplo, CLBlastTriangleUpper, 2),
        .diag = index_of(arguments->diag, CLBlastDiagonalNonUnit, 2),
    };
    sp_problem_normalize(problem);
    sp_problem_set_traits(problem, traits_of(arguments, problem));
    bool held = problem->m && problem->n && problem->k && call->m <= SP_DIMENSION_MAX &&
                call->n <= SP_DIMENSION_MAX && call->k <= SP_DIMENSION_MAX &&
                arguments->batch <= SP_DIMENSION_MAX;
    if (!held)
        problem->m = problem->n = problem->k = SP_DIMENSION_MAX - 1;
    return held;
}
