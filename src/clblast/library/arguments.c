#include "clblast/library/arguments.h"

#include <math.h>

static uint32_t index_of(int value, int first, uint32_t count) {
    return value > first && (uint32_t)(value - first) < count ? (uint32_t)(value - first) : 0;
}

/* CLBlast's kernels treat 0 and 1 specially, and all other scalars alike. */
static uint32_t kind_of(const sp_call_arguments *arguments, const void *scalar) {
    const sp_precision *precision = &sp_precisions[arguments->gemm.precision];
    if (!scalar || (arguments->offsets[SP_C] && !arguments->batch))
        return SP_ONE;
    if (sp_is_zero(arguments->gemm.precision, scalar))
        return SP_ZERO;
    bool real = precision->parts == 1 || sp_part_get(scalar, precision->part_size, 1) == 0;
    return real && sp_part_get(scalar, precision->part_size, 0) == 1 ? SP_ONE : SP_OTHER;
}

/* Our images are square, with windows of 3 by 3. This one has as many patches, of as many
 * elements. */
static void take_image(const sp_call_arguments *arguments, sp_problem *p) {
    const struct sp_image_arguments *image = &arguments->image;
    double patches = 1, patch = p->k;
    for (size_t axis = 0; axis < 2; axis++) {
        double reach = (double)image->dilation[axis] * ((double)image->window[axis] - 1) + 1,
               room = (double)image->size[axis] + 2 * (double)image->border[axis] - reach;
        patches *= floor(fmax(room, 0) / fmax((double)image->stride[axis], 1)) + 1;
        patch *= (double)image->window[axis];
    }
    p->m = (uint32_t)fmin(round(sqrt(patches)), SP_DIMENSION_MAX);
    p->k = (uint32_t)fmin(ceil(patch / (SP_WINDOW * SP_WINDOW)), SP_DIMENSION_MAX);
    p->transa = image->flipped ? SP_TRANSPOSED : SP_PLAIN;
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

/* A problem's sizes are those after the transpose, and a vector has an increment only where it
 * lies across the layout's lines. */
static void take_shape(const sp_call_arguments *arguments, sp_problem *p) {
    const sp_gemm_call *call = &arguments->gemm;
    bool spaced = call->b.ld > 1 || call->c.ld > 1;
    if (sp_routines[p->routine].form >= SP_UNFOLDING)
        take_image(arguments, p);
    else if (p->routine == SP_GEMV_ROUTINE && p->transa != SP_PLAIN)
        swap(&p->m, &p->k);
    else if (p->routine == SP_OMATCOPY && p->transa != SP_PLAIN)
        swap(&p->m, &p->n);
    else if (!sp_problem_uses(p, SP_F_M) && (spaced || call->a.ld > 1))
        p->layout = SP_COLUMN_MAJOR;
    /* The other layout with the other transpose is the same call to CLBlast's kernel. */
    if (p->routine == SP_GEMV_ROUTINE && spaced && p->layout == SP_COLUMN_MAJOR &&
        p->transa != SP_CONJUGATED) {
        p->layout = SP_ROW_MAJOR;
        p->transa = p->transa == SP_PLAIN ? SP_TRANSPOSED : SP_PLAIN;
    }
}

/* A number past the limit is reduced in a way that keeps its alignment. */
static uint32_t within_limit(size_t elements) {
    enum { ALIGNMENT = 4096 };
    return (uint32_t)(elements <= SP_DIMENSION_MAX ? elements : ALIGNMENT + elements % ALIGNMENT);
}

static void take_places(const sp_call_arguments *arguments, sp_problem *p) {
    const sp_gemm_matrix *given[] = {&arguments->gemm.a, &arguments->gemm.b, &arguments->gemm.c};
    sp_extent extents[SP_OPERANDS];
    sp_problem_extents(p, extents);
    for (int i = 0; i < SP_OPERANDS; i++) {
        if (!extents[i].rows)
            continue;
        bool by_rows = (p->layout == SP_ROW_MAJOR) != extents[i].transposed;
        size_t line = by_rows ? extents[i].columns : extents[i].rows,
               lines = by_rows ? extents[i].rows : extents[i].columns;
        const size_t *listed = arguments->batch ? arguments->offsets[i] : NULL;
        p->offsets[i] = within_limit(listed ? listed[0] : given[i]->offset);
        p->pads[i] = within_limit(given[i]->ld > line ? given[i]->ld - line : 0);
        if (p->batch == 1 || (listed && listed[1] < listed[0]) || p->routine == SP_CONVGEMM)
            continue;
        size_t stride = listed ? listed[1] - listed[0] : arguments->strides[i];
        if (stride == 0)
            p->repeated |= i == SP_C ? 0 : 1U << i;
        else if (stride != lines * (line + p->pads[i]))
            p->strides[i] = within_limit(stride);
    }
}

bool sp_call_exact(const sp_call_arguments *arguments, sp_problem *problem) {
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
        .alpha = kind_of(arguments, call->alpha),
        .beta = kind_of(arguments, call->beta),
    };
    if (arguments->likeness == SP_UNLIKE)
        return true;
    take_shape(arguments, problem);
    sp_problem_normalize(problem);
    take_places(arguments, problem);
    sp_problem_normalize(problem);
    return problem->m && problem->n && problem->k && call->m <= SP_DIMENSION_MAX &&
           call->n <= SP_DIMENSION_MAX && call->k <= SP_DIMENSION_MAX &&
           arguments->batch <= SP_DIMENSION_MAX;
}
