/* The test for overlapping operands, against the elements that the operands of real problems cover.
 */
#include "runtime/overlap.h"
#include "base/random.h"
#include "blas/operands.h"
#include "runtime/call.h"
#include "support/unit.h"

#include <string.h>

enum { ELEMENTS = 4096 };
static char handles[SP_OPERANDS];
static const sp_origin one_buffer[SP_OPERANDS + 1] = {
    {(cl_mem)handles, 0}, {(cl_mem)handles, 0}, {(cl_mem)handles, 0}, {NULL, 0}};

static sp_call_arguments product(size_t a, size_t c) {
    return (sp_call_arguments){
        SP_GEMM,
        .gemm = {SP_SINGLE, CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, 10, 10,
                 10, .a = {(cl_mem)handles, a, 100}, .b = {(cl_mem)handles, 5000, 10},
                 .c = {(cl_mem)handles, c, 100}},
        .batch = 1};
}

static bool overlaps(const sp_call_arguments *x, const sp_origin *origins, size_t temporary_bytes) {
    sp_view views[SP_OPERANDS];
    sp_views_of_call(x, views);
    return sp_call_overlaps(x, views, origins, temporary_bytes);
}

TEST(blocks_side_by_side_in_one_matrix_do_not_overlap) {
    const struct {
        size_t a, c;
        bool apart;
    } cases[] = {{0, 0, false},  {0, 10, true},   {0, 9, false},   {95, 5, true},
                 {0, 910, true}, {0, 905, false}, {0, 1000, true}, {20, 111, false}};
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        sp_call_arguments x = product(cases[i].a, cases[i].c);
        assert_int_equal(!overlaps(&x, one_buffer, 0), cases[i].apart);
    }
}

TEST(a_buffers_origin_counts_and_so_does_the_temporary_buffer) {
    sp_call_arguments x = product(0, 0);
    sp_origin origins[SP_OPERANDS + 1];
    memcpy(origins, one_buffer, sizeof origins);
    origins[SP_C].start = 10 * sizeof(float);
    assert_false(overlaps(&x, origins, 0));
    origins[SP_C].start = 100 * sizeof(float);
    assert_true(overlaps(&x, origins, 0));
    origins[SP_C].root = (cl_mem)&handles[SP_C];
    assert_false(overlaps(&x, origins, 0));
    origins[SP_OPERANDS] = (sp_origin){(cl_mem)handles, 5099 * sizeof(float)};
    assert_true(overlaps(&x, origins, 64));
    origins[SP_OPERANDS].start += sizeof(float);
    assert_false(overlaps(&x, origins, 64));
}

TEST(the_outputs_of_a_batch_may_be_interleaved_and_in_any_order) {
    sp_call_arguments x = product(4000, 0);
    x.batch = 4;
    x.routine = SP_GEMM_STRIDED;
    const size_t strides[][2] = {{0, true},  {9, true},   {10, false}, {30, false},
                                 {31, true}, {900, true}, {910, false}};
    for (size_t i = 0; i < SP_COUNT(strides); i++) {
        x.strides[SP_C] = strides[i][0];
        assert_int_equal(overlaps(&x, one_buffer, 0), strides[i][1]);
    }
    x.routine = SP_GEMM_BATCHED;
    x.strides[SP_C] = 0;
    x.offsets[SP_C] = (const size_t[]){2000, 10, 1000, 0};
    assert_false(overlaps(&x, one_buffer, 0));
    x.offsets[SP_C] = (const size_t[]){2000, 10, 1000, 115};
    assert_true(overlaps(&x, one_buffer, 0));
}

/* The arguments that CLBlast gets for the operands. It has m and n of GEMV and OMATCOPY before the
 * transpose, and an increment for a vector. */
static sp_call_arguments arguments_of(const sp_operands *operands) {
    const sp_problem *p = &operands->problem;
    sp_call_arguments x = {p->routine,
                           .gemm = {SP_SINGLE, SP_LAYOUTS + (int)p->layout,
                                    SP_TRANSPOSES + (int)p->transa, SP_TRANSPOSES + (int)p->transb,
                                    p->m, p->n, .k = p->k},
                           .side = CLBlastSideLeft + (int)p->side, .batch = 1};
    sp_gemm_matrix *given[] = {&x.gemm.a, &x.gemm.b, &x.gemm.c};
    bool matrix_vector = sp_group_of(p->routine) == SP_GEMV_GROUP;
    for (int i = 0; i < SP_OPERANDS; i++) {
        const sp_matrix *m = &operands->matrices[i];
        bool vector = matrix_vector ? i != SP_A
                      : sp_group_of(p->routine) == SP_GER_GROUP
                          ? i != SP_C
                          : p->routine >= SP_AXPY && p->routine != SP_OMATCOPY;
        *given[i] = (sp_gemm_matrix){m->length ? (cl_mem)handles : NULL, m->offset,
                                     vector && m->lines == 1 ? 1 : m->ld};
    }
    size_t *other = p->routine == SP_OMATCOPY ? &x.gemm.n : &x.gemm.k;
    if (p->transa && (p->routine == SP_GEMV_ROUTINE || p->routine == SP_OMATCOPY)) {
        x.gemm.m = *other;
        *other = p->m;
    }
    return x;
}

static bool share_an_element(const sp_operands *operands) {
    bool written[ELEMENTS] = {false}, shared = false;
    for (int i = SP_C; i >= SP_A; i--) {
        const sp_matrix *m = &operands->matrices[i];
        for (size_t at = 0; at < m->lines * m->line_length; at++) {
            bool *element =
                &written[sp_matrix_line(m, 0, at / m->line_length) + at % m->line_length];
            shared |= i != SP_C && *element;
            *element |= i == SP_C;
        }
    }
    return shared;
}

TEST(no_routine_hides_an_overlap_and_most_calls_without_one_are_known) {
    uint64_t random = 1;
    size_t apart = 0, known = 0, shared = 0;
    for (int i = 0; i < 40000; i++) {
        sp_problem p = {sp_random_below(&random, SP_OMATCOPY + 1), .precision = SP_SINGLE};
        for (sp_field field = SP_F_M; field <= SP_F_K; field++)
            sp_problem_set(&p, field, 1 + sp_random_below(&random, 9));
        for (sp_field field = SP_F_LAYOUT; field <= SP_F_SIDE; field++)
            sp_problem_set(&p, field, sp_random_below(&random, 2));
        for (int operand = 0; operand < SP_OPERANDS; operand++) {
            p.offsets[operand] = sp_random_below(&random, 120);
            p.pads[operand] = sp_random_below(&random, 4);
        }
        if (p.routine == SP_AMAX)
            continue;
        sp_problem_normalize(&p);
        sp_operands operands;
        sp_operands_lay_out(&operands, &p);
        sp_call_arguments x = arguments_of(&operands);
        bool found = overlaps(&x, one_buffer, 0), really = share_an_element(&operands);
        assert_true(found || !really);
        shared += really;
        apart += !really;
        known += !found;
    }
    assert_true(shared > 4000 && known > apart * 8 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_side_by_side_in_one_matrix_do_not_overlap),
        cmocka_unit_test(a_buffers_origin_counts_and_so_does_the_temporary_buffer),
        cmocka_unit_test(the_outputs_of_a_batch_may_be_interleaved_and_in_any_order),
        cmocka_unit_test(no_routine_hides_an_overlap_and_most_calls_without_one_are_known)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
