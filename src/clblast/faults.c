#include "clblast/faults.h"

#include "clblast/kernels.h"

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
    [SP_FAULT_GEMV_BLOCK] = SP_GEMV_FAULT,
    [SP_FAULT_KEEPS_NAN] =
        "with beta = 0 it still reads the output, and keeps a NaN or an infinity that was there",
    [SP_FAULT_HALF_SUMS] =
        "it sums in half precision, so a long sum of one sign loses its later terms",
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

sp_fault sp_tiling_fault(const sp_tiling *tiling, const sp_problem *problem) {
    sp_call_shape shape = sp_problem_shape(problem);
    return sp_fault_of_tiles(tiling, &shape.key);
}

sp_fault sp_tiling_any_fault(const sp_tiling *tiling) {
    if (tiling->rotated)
        return tiling->mwg != tiling->nwg ? SP_FAULT_UNEQUAL_TILES : SP_FAULT_TRIANGLE;
    return tiling->kreg > 1 || tiling->kwg % tiling->vwm ? SP_FAULT_BATCHED_DEPTH : SP_NO_FAULT;
}

/* A trait does not say which matrices are padded, so none is taken to be. */
bool sp_tiling_ignores_strides(const sp_tiling *tiling, const sp_problem *problem) {
    sp_call_shape shape = sp_problem_shape(problem);
    shape.padded = 0;
    return sp_ignores_strides(tiling, &shape);
}

sp_fault sp_fault_unavoidable(const sp_problem *problem) {
    if (problem->values == SP_NAN_OUTPUT)
        return SP_FAULT_KEEPS_NAN;
    if (problem->precision != SP_HALF)
        return SP_NO_FAULT;
    if (problem->routine == SP_AXPY_BATCHED)
        return SP_FAULT_HALF_AXPY;
    return problem->routine == SP_GEMM_BATCHED ? SP_FAULT_HALF_BATCHED : SP_NO_FAULT;
}

sp_status sp_fault_check_tunable(const sp_problem *problem, sp_error *error) {
    sp_fault fault = sp_fault_unavoidable(problem);
    if (problem->routine == SP_AMAX)
        return sp_fail(error, SP_BAD_INPUT, SP_INDEX_STAYS);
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
    sp_call_shape shape = sp_problem_shape(problem);
    return fault || !sp_ignores_strides(tiling, &shape) ? fault : SP_FAULT_STRIDES;
}

bool sp_parameters_fault_free(const sp_parameters *parameters) {
    if (strcmp(parameters->kernel, SP_XGEMM) != 0)
        return true;
    sp_tiling tiling = sp_tiling_of(parameters, NULL);
    return sp_tiling_any_fault(&tiling) == SP_NO_FAULT;
}

bool sp_parameters_break_gemv(const sp_parameters *parameters) {
    return strcmp(parameters->kernel, sp_kernels[SP_XGEMV_FAST_INDEX]->name) == 0 &&
           sp_parameters_get(parameters, "WPT2") > 1;
}

uint32_t sp_settings_gemv_block(const sp_settings *settings) {
    const sp_parameters *p = sp_settings_find(settings, sp_kernels[SP_XGEMV_FAST_INDEX]->name);
    return p && sp_parameters_break_gemv(p) ? at_least_1(p, "WGS2") * at_least_1(p, "WPT2") : 0;
}
