#include "verify/validation.h"

#include "base/text.h"

#include <stdlib.h>

const char *const sp_symptom_names[SP_SYMPTOMS] = {
    [SP_WRONG_VALUE] = "wrong value", [SP_NOT_FINITE] = "NaN or infinity",
    [SP_OVERWRITTEN] = "stray write", [SP_CALL_FAILED] = "failed call",
    [SP_NOT_BUILT] = "failed build",  [SP_TIMED_OUT] = "timeout"};

sp_status sp_validation_verdict(const sp_validation *validation, sp_error *error) {
    size_t count = validation->wrong + validation->failed, known = 0;
    if (!count)
        return SP_OK;
    for (size_t i = 0; i < count; i++)
        known += validation->failures[i].fault != SP_NO_FAULT;
    char explained[80] = "";
    if (known)
        sp_text_format(explained, sizeof explained, "; known faults of CLBlast explain %zu", known);
    return sp_fail(error, SP_WRONG_RESULT, "%zu checks gave a wrong result and %zu gave none%s",
                   validation->wrong, validation->failed, explained);
}

void sp_validation_free(sp_validation *validation) {
    free(validation->failures);
    free(validation->groups);
    for (size_t i = 0; i < SP_PRECISIONS; i++)
        free(validation->setups[i]);
    *validation = (sp_validation){0};
}
