/* cmocka, with the headers that it needs first. */
#ifndef SP_TEST_SUPPORT_UNIT_H
#define SP_TEST_SUPPORT_UNIT_H

#include "blas/operands.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define assert_ok(call) assert_int_equal(call, SP_OK)
#define assert_near(value, expected, within)                                                       \
    assert_true(fabs((double)(value) - (expected)) <= (within))
#define assert_has(text, part) assert_non_null(strstr(text, part))

static inline sp_operands fresh_operands(const sp_problem *problem) {
    sp_operands operands = {0};
    assert_ok(sp_operands_renew(&operands, problem, NULL));
    return operands;
}

#endif
