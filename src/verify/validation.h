/* The outcome of a validation, with its failures grouped by what they share. */
#ifndef SP_VERIFY_VALIDATION_H
#define SP_VERIFY_VALIDATION_H

#include "clblast/setup.h"
#include "measure/series.h"
#include "workload/workload.h"

/* The kind of a failure's cause. */
typedef enum sp_symptom {
    SP_WRONG_VALUE,
    SP_NOT_FINITE,
    SP_OVERWRITTEN, /* an input, padding or a guard zone */
    SP_CALL_FAILED, /* with an error or a crash */
    SP_NOT_BUILT,
    SP_TIMED_OUT,
    SP_SYMPTOMS
} sp_symptom;
extern const char *const sp_symptom_names[SP_SYMPTOMS];

/* The failures of one routine, precision and path that have the same symptom and known fault. */
typedef struct sp_failure_group {
    sp_symptom symptom;
    size_t count;
    size_t smallest; /* the number of the failure with the least arithmetic */
    /* The bit set of the fields on which all of the group agree, and some checked case differs. */
    unsigned shared;
    size_t alike; /* the checked cases with those values, the group's own included */
} sp_failure_group;

/* Start with a zeroed struct. */
typedef struct sp_validation {
    struct sp_validation_cell {
        uint32_t routine, precision;
        int path;
        size_t cases, failures;
        size_t too_long;    /* cases that were not checked, because of the call limit */
        size_t on_fallback; /* cases that a known fault moved to other Xgemm parameters */
        unsigned
            known_faults; /* the bit set of those that it has and no case counts as a failure */
        double worst_ratio;
    } cells[SP_ROUTINES * SP_PRECISIONS * SP_PATH_KINDS];
    size_t cell_count;
    struct sp_validation_failure {
        sp_problem problem;
        int path;
        sp_fault fault; /* the known fault that explains it */
        sp_sample sample;
        size_t group;
    } * failures;
    size_t wrong, failed;
    sp_failure_group *groups;
    size_t group_count;
    /* What was checked in each precision. */
    sp_setup *setups[SP_PRECISIONS];
    bool complete;
} sp_validation;

/* SP_WRONG_RESULT, with the counts in the message, if any check failed. */
sp_status sp_validation_verdict(const sp_validation *validation, sp_error *error);
void sp_validation_free(sp_validation *validation);

/* In verify/groups.c. */
sp_symptom sp_symptom_of(const sp_sample *sample);
/* Whether a call that meets the fault can fail in that way because of it. */
bool sp_fault_explains(sp_fault fault, sp_symptom symptom);

/* Appends the groups of the failures from number `first` on. Those came from checking the calls,
 * which have one routine and precision, on every path. */
sp_status sp_validation_group(sp_validation *validation, size_t first, const sp_call *checked,
                              size_t count, sp_error *error);

#endif
