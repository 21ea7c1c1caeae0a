/* Usage: check KIND SIZE... For each square problem of that kind, prints the host's time for the
 * operands, and for both references their time, that of the check, and the least error in one
 * element that the check catches. CBLAS stands in for the device. */
#include "measure/device/check.h"

#include "base/clock.h"
#include "base/text.h"
#include "routine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 3 };

static sp_status compute(const sp_operands *operands, void *output, sp_error *error) {
    if (operands->problem.precision != SP_HALF) {
        memcpy(output, operands->matrices[SP_C].data, sp_operands_bytes(operands, SP_C));
        sp_host_call(operands, output);
        return SP_OK;
    }
    sp_operands wide;
    SP_TRY(sp_operands_widen(&wide, operands, error));
    sp_host_call(&wide, wide.matrices[SP_C].data);
    sp_halves_from_floats(output, wide.matrices[SP_C].data, wide.matrices[SP_C].length);
    sp_operands_free(&wide);
    return SP_OK;
}

/* Bisects on the logarithm of an error in the last element of the first line. */
static double least_caught(const sp_operands *operands, const sp_reference *reference,
                           void *output) {
    const sp_precision *precision = &sp_precisions[operands->problem.precision];
    size_t at = (sp_operands_written(operands, 0).to - 1) * precision->parts;
    double right = sp_part_get(output, precision->part_size, at), low = -60, high = 10;
    while (high - low > 0.01) {
        double middle = (low + high) / 2;
        sp_sample sample = {0};
        sp_part_set(output, precision->part_size, at, right + exp2(middle));
        sp_check_operand(operands, reference, SP_C, output, &sample);
        *(sample.outcome == SP_WRONG ? &high : &low) = middle;
    }
    sp_part_set(output, precision->part_size, at, right);
    return exp2(high);
}

/* `found` holds what a device would give back for each operand. */
static sp_status report(const sp_operands *operands, void *found[SP_OPERANDS], bool full,
                        sp_error *error) {
    sp_reference reference = {0};
    sp_sample sample = {0};
    double reference_ms = HUGE_VAL, check_ms = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        sp_reference_free(&reference);
        double start = sp_clock_ms();
        SP_TRY(
            sp_reference_create(&reference, operands, (sp_reference_terms){.full = full}, error));
        double middle = sp_clock_ms();
        for (int i = 0; i < SP_OPERANDS; i++)
            sp_check_operand(operands, &reference, i, found[i], &sample);
        check_ms = fmin(check_ms, sp_clock_ms() - middle);
        reference_ms = fmin(reference_ms, middle - start);
    }
    printf("; %s: reference %.2f ms, check %.2f ms, catches %.3g", full ? "full" : "pattern",
           reference_ms, check_ms, least_caught(operands, &reference, found[SP_C]));
    sp_reference_free(&reference);
    return sample.outcome == SP_PASSED ? SP_OK : sp_fail(error, SP_FAILED, "%s", sample.cause);
}

static sp_status measure(sp_operands *operands, const char *kind, const char *size,
                         sp_error *error) {
    char text[SP_PROBLEM_TEXT];
    sp_problem problem;
    sp_text_format(text, sizeof text, "%s,m=%s,n=%s,k=%s", kind, size, size, size);
    SP_TRY(sp_problem_parse(text, &problem, error));
    double first_ms = 0, ms = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        double start = sp_clock_ms();
        SP_TRY(sp_operands_renew(operands, &problem, error));
        ms = fmin(ms, sp_clock_ms() - start);
        first_ms = round ? first_ms : ms;
    }
    printf("%s at %s: operands %.2f ms (%.2f in new memory)", kind, size, ms, first_ms);
    void *found[SP_OPERANDS] = {0};
    sp_status status = SP_OK;
    for (int i = 0; i < SP_OPERANDS && status == SP_OK; i++)
        if ((found[i] = malloc(sp_operands_bytes(operands, i) + 1)))
            memcpy(found[i], operands->matrices[i].data, sp_operands_bytes(operands, i));
        else
            status = sp_fail_memory(error);
    if (status == SP_OK && found[SP_C])
        status = compute(operands, found[SP_C], error);
    for (int full = 1; full >= 0 && status == SP_OK; full--)
        status = report(operands, found, full, error);
    putchar('\n');
    for (int i = 0; i < SP_OPERANDS; i++)
        free(found[i]);
    return status;
}

int main(int argc, char **argv) {
    sp_error error;
    sp_status status = SP_OK;
    sp_host_threads(1);
    for (int i = 2; i < argc && status == SP_OK; i++) {
        sp_operands operands = {0};
        status = measure(&operands, argv[1], argv[i], &error);
        sp_operands_free(&operands);
    }
    if (status != SP_OK)
        fprintf(stderr, "%s\n", error.message);
    return status != SP_OK;
}
