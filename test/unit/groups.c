/* How the failures of a validation are grouped. */
#include "support/rig.h"
#include "support/unit.h"
#include "verify/validation.h"

#include <stdlib.h>

static const struct sp_validation_failure *smallest(const sp_validation *v, size_t group) {
    return &v->failures[v->groups[group].smallest];
}

/* Every failure is in one group, agrees with it, and is no smaller than its smallest. */
static void assert_partition(const sp_validation *v) {
    size_t total = 0;
    for (size_t g = 0; g < v->group_count; g++) {
        const sp_problem *least = &smallest(v, g)->problem;
        size_t members = 0;
        for (size_t i = 0; i < v->wrong + v->failed; i++) {
            const struct sp_validation_failure *f = &v->failures[i];
            if (f->group != g)
                continue;
            members++;
            assert_int_equal(f->path, smallest(v, g)->path);
            assert_int_equal(f->problem.routine, least->routine);
            assert_true(sp_problem_flops(&f->problem) >= sp_problem_flops(least));
            for (sp_field field = 0; field < SP_FIELDS; field++)
                if (v->groups[g].shared >> field & 1)
                    assert_int_equal(sp_problem_get(&f->problem, field),
                                     sp_problem_get(least, field));
        }
        assert_int_equal(members, v->groups[g].count);
        assert_true(members <= v->groups[g].alike);
        total += members;
    }
    assert_int_equal(total, v->wrong + v->failed);
}

static void validate(uint32_t precision, const rig_fault *faults, size_t count, sp_validation *v) {
    rig *r = rig_create();
    r->no_save = true;
    r->precision = precision;
    for (size_t i = 0; i < count; i++)
        rig_inject(r, faults[i]);
    rig_validation(r, 1U << SP_GEMM | 1U << SP_GEMM_BATCHED | 1U << SP_GEMM_STRIDED, NULL, v);
    assert_string_equal(r->notes, "");
    rig_destroy(r);
    assert_partition(v);
}

TEST(a_known_fault_is_one_group_on_each_path) {
    sp_validation v;
    validate(SP_HALF, NULL, 0, &v);
    assert_int_equal(v.group_count, 2);
    for (size_t path = 0; path < SP_PATHS; path++) {
        assert_int_equal(smallest(&v, path)->path, path);
        assert_int_equal(smallest(&v, path)->fault, SP_FAULT_HALF_BATCHED);
        assert_int_equal(smallest(&v, path)->problem.m, 1);
        assert_true(v.groups[path].count > 100);
        assert_int_equal(v.groups[path].shared, 0);
    }
    sp_validation_free(&v);
}

TEST(groups_differ_in_routine_and_symptom_and_name_what_they_share) {
    const rig_fault faults[] = {
        {SP_WRONG, SP_DIRECT, 7, 7, .routines = 1U << SP_GEMM | 1U << SP_GEMM_STRIDED},
        {SP_BROKE, SP_DIRECT, 128, 128, .routines = 1U << SP_GEMM, .waited_ms = 500}};
    sp_validation v;
    validate(SP_SINGLE, faults, SP_COUNT(faults), &v);
    assert_int_equal(v.group_count, 3);
    for (size_t g = 0; g < v.group_count; g++) {
        const sp_failure_group *group = &v.groups[g];
        assert_int_equal(smallest(&v, g)->problem.m, group->symptom == SP_TIMED_OUT ? 128 : 7);
        assert_int_equal(smallest(&v, g)->fault, SP_NO_FAULT);
        assert_true(group->shared >> SP_F_M & 1);
        assert_false(group->shared & (1U << SP_F_SEED | 1U << SP_F_PRECISION | 1U << SP_F_N));
        assert_int_equal(group->alike, group->count);
    }
    sp_validation_free(&v);
}

TEST(a_known_fault_does_not_hide_a_failure_that_it_cannot_cause) {
    const rig_fault crash = {SP_BROKE, SP_DIRECT, 7, 7, .routines = 1U << SP_GEMM_BATCHED};
    sp_validation v;
    validate(SP_HALF, &crash, 1, &v);
    assert_int_equal(v.group_count, 3);
    for (size_t g = 0; g < v.group_count; g++)
        assert_int_equal(smallest(&v, g)->fault == SP_NO_FAULT,
                         v.groups[g].symptom == SP_CALL_FAILED);
    sp_validation_free(&v);
}

TEST(stray_writes_are_grouped_by_their_zone_and_not_their_place) {
    static const sp_sample samples[] = {
        {SP_WRONG, .cause = "the guard zone of C was overwritten, at element -1 of the buffer"},
        {SP_WRONG, .cause = "the input A was overwritten, at element 3 of the buffer"},
        {SP_WRONG, .cause = "the guard zone of C was overwritten, at element 250 of the buffer"}};
    enum { COUNT = SP_COUNT(samples) };
    sp_call checked[COUNT];
    sp_validation v = {.failures = calloc(COUNT, sizeof *v.failures), .wrong = COUNT};
    assert_non_null(v.failures);
    for (uint32_t i = 0; i < COUNT; i++) {
        checked[i].problem = sp_problem_square(&(sp_problem){0}, 9 - i);
        v.failures[i].problem = checked[i].problem;
        v.failures[i].sample = samples[i];
    }
    assert_ok(sp_validation_group(&v, 0, checked, COUNT, NULL));
    assert_partition(&v);
    assert_int_equal(v.group_count, 2);
    assert_int_equal(v.groups[0].symptom, SP_OVERWRITTEN);
    assert_int_equal(v.groups[0].smallest, 2);
    sp_validation_free(&v);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_fault_is_one_group_on_each_path),
        cmocka_unit_test(groups_differ_in_routine_and_symptom_and_name_what_they_share),
        cmocka_unit_test(a_known_fault_does_not_hide_a_failure_that_it_cannot_cause),
        cmocka_unit_test(stray_writes_are_grouped_by_their_zone_and_not_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
