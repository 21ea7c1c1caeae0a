#include "model/faults.h"

#include "model/kernels.h"

#include <stdlib.h>
#include <string.h>

const char *const sp_fault_texts[SP_FAULTS] = {
    [SP_NO_FAULT] = "",
    [SP_FAULT_BATCHED_DEPTH] = "the batched GEMMs pad k to KWG alone, which is too little with "
                               "GEMMK = 1 or with VWM above KWG",
    [SP_FAULT_UNEQUAL_TILES] = "GEMMK = 1 with unequal MWG and NWG breaks the batched GEMMs, and "
                               "before CLBlast 1.6.3 every GEMM",
    [SP_FAULT_TRIANGLE] = "with GEMMK = 1, SYRK, SYR2K, HERK and HER2K skip tiles of the wrong "
                          "triangle, and the batched GEMMs pad k too little",
    [SP_FAULT_HALF_BATCHED] = "GEMM batched in half precision writes alpha and beta as halves, and "
                              "its kernels read them as floats",
    [SP_FAULT_HALF_AXPY] = "AXPY batched in half precision writes alpha as halves, and its kernel "
                           "reads them as floats",
    [SP_FAULT_STRIDES] =
        "GEMM strided batched ignores the offset and the stride of a matrix that needs no padding",
};

static bool before_1_6_3(const char *version) {
    static const long fixed[] = {1, 6, 3};
    for (size_t i = 0; version && i < SP_COUNT(fixed); i++) {
        char *end;
        long number = strtol(version, &end, 10);
        if (number != fixed[i])
            return number < fixed[i];
        version = end + (*end == '.');
    }
    return !version;
}

static uint32_t at_least_1(const sp_parameters *xgemm, const char *name) {
    uint32_t value = xgemm ? sp_parameters_get(xgemm, name) : 0;
    return value ? value : 1;
}

sp_tiling sp_tiling_of(const sp_parameters *xgemm, const char *version) {
    sp_tiling tiling = {.rotated = xgemm && sp_parameters_get(xgemm, "GEMMK") == 1,
                        .known = xgemm != NULL,
                        .old = before_1_6_3(version),
                        .mwg = at_least_1(xgemm, "MWG"),
                        .nwg = at_least_1(xgemm, "NWG"),
                        .kwg = at_least_1(xgemm, "KWG"),
                        .kreg = at_least_1(xgemm, "KREG"),
                        .vwm = at_least_1(xgemm, "VWM")};
    /* A row that lacks KWG cannot be held against its vector width. */
    if (xgemm && sp_parameters_find(xgemm, "KWG") < 0)
        tiling.vwm = 1;
    return tiling;
}

static bool is_batched(const sp_problem *problem) {
    return problem->routine == SP_GEMM_BATCHED || problem->routine == SP_GEMM_STRIDED;
}

bool sp_tiling_breaks_gemm(const sp_tiling *t) {
    return t->rotated && t->mwg != t->nwg && t->old;
}

static sp_fault batched_fault(const sp_tiling *t, const sp_problem *p) {
    /* The operands are padded to this depth, and the kernel reads on to a multiple of both of
     * these. */
    uint64_t depth = (p->k + (uint64_t)t->kwg - 1) / t->kwg * t->kwg;
    if (depth % ((uint64_t)t->kwg * t->kreg) || depth % t->vwm)
        return SP_FAULT_BATCHED_DEPTH;
    bool whole_tiles = !(p->m % t->mwg || p->m % t->nwg || p->n % t->mwg || p->n % t->nwg);
    return t->rotated && t->mwg != t->nwg && !whole_tiles ? SP_FAULT_UNEQUAL_TILES : SP_NO_FAULT;
}

sp_fault sp_tiling_fault(const sp_tiling *tiling, const sp_problem *problem) {
    if (is_batched(problem))
        return batched_fault(tiling, problem);
    if (sp_routines[problem->routine].switches)
        return sp_tiling_breaks_gemm(tiling) ? SP_FAULT_UNEQUAL_TILES : SP_NO_FAULT;
    bool tiled = sp_kernels_reaching(problem->routine, SP_INDIRECT) >> SP_XGEMM_INDEX & 1;
    return tiled && tiling->rotated ? SP_FAULT_TRIANGLE : SP_NO_FAULT;
}

sp_fault sp_tiling_any_fault(const sp_tiling *tiling) {
    if (tiling->rotated)
        return tiling->mwg != tiling->nwg ? SP_FAULT_UNEQUAL_TILES : SP_FAULT_TRIANGLE;
    return tiling->kreg > 1 || tiling->kwg % tiling->vwm ? SP_FAULT_BATCHED_DEPTH : SP_NO_FAULT;
}

/* A matrix is used in place if it is whole tiles, and is stored as the kernel wants it. */
bool sp_tiling_ignores_strides(const sp_tiling *t, const sp_problem *p) {
    if (p->routine != SP_GEMM_STRIDED || !p->offset)
        return false;
    bool by_rows = p->layout == SP_ROW_MAJOR, whole_m = p->m % t->mwg == 0,
         whole_n = p->n % t->nwg == 0, whole_k = p->k % t->kwg == 0;
    bool a_as_wanted = (by_rows == (p->transa == SP_PLAIN)) == t->rotated,
         b_as_wanted = by_rows == (p->transb == SP_PLAIN), c_as_wanted = by_rows == t->rotated;
    return !t->known || (whole_m && whole_k && a_as_wanted) ||
           (whole_k && whole_n && b_as_wanted) || (whole_m && whole_n && c_as_wanted);
}

sp_fault sp_fault_unavoidable(const sp_problem *problem) {
    if (problem->precision != SP_HALF)
        return SP_NO_FAULT;
    if (problem->routine == SP_AXPY_BATCHED)
        return SP_FAULT_HALF_AXPY;
    return problem->routine == SP_GEMM_BATCHED ? SP_FAULT_HALF_BATCHED : SP_NO_FAULT;
}

sp_status sp_fault_check_tunable(const sp_problem *problem, sp_error *error) {
    sp_fault fault = sp_fault_unavoidable(problem);
    if (!fault)
        return SP_OK;
    return sp_fail(error, SP_BAD_INPUT,
                   "a known fault of CLBlast makes both paths wrong (%s); %s is not affected",
                   sp_fault_texts[fault],
                   sp_routine_names[fault == SP_FAULT_HALF_AXPY ? SP_AXPY : SP_GEMM_STRIDED]);
}

sp_fault sp_fault_of(const sp_tiling *tiling, const sp_problem *problem, int path) {
    sp_fault fault = sp_fault_unavoidable(problem);
    if (fault || path != SP_INDIRECT)
        return fault;
    fault = sp_tiling_fault(tiling, problem);
    /* In a problem that we make, padding applies to every matrix, and gets each a copy. */
    bool ignores = !problem->pad && sp_tiling_ignores_strides(tiling, problem);
    return fault || !ignores ? fault : SP_FAULT_STRIDES;
}

bool sp_parameters_sound(const sp_parameters *parameters) {
    if (strcmp(parameters->kernel, SP_XGEMM) != 0)
        return true;
    sp_tiling tiling = sp_tiling_of(parameters, NULL);
    return sp_tiling_any_fault(&tiling) == SP_NO_FAULT;
}

bool sp_parameters_break_gemv(const sp_parameters *parameters) {
    return strcmp(parameters->kernel, sp_kernels[SP_XGEMV_FAST_INDEX].name) == 0 &&
           sp_parameters_get(parameters, "WPT2") > 1;
}
