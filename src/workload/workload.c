#include "workload/workload.h"

#include "base/text.h"
#include "clblast/faults.h"

#include <stdlib.h>
#include <string.h>

sp_status sp_workload_add(sp_workload *workload, const sp_problem *problem, uint64_t count,
                          sp_error *error) {
    workload->index.item_size = sizeof(sp_call);
    workload->index.key_size = sizeof(sp_problem);
    if (workload->count == SP_WORKLOAD_MAX &&
        sp_index_find(&workload->index, workload->calls, problem) == SP_ABSENT)
        return sp_fail(error, SP_BAD_INPUT, "more than the limit of %d distinct calls",
                       SP_WORKLOAD_MAX);
    size_t at;
    sp_call *grown = sp_index_obtain(&workload->index, workload->calls, problem, &at);
    if (!grown)
        return sp_fail_memory(error);
    workload->calls = grown;
    workload->count = workload->index.count;
    workload->calls[at].count += count;
    return SP_OK;
}

sp_status sp_workload_note(sp_workload *workload, const char *text, sp_error *error) {
    SP_GROW(workload->notes, workload->note_count, error);
    workload->notes[workload->note_count] = strdup(text);
    if (!workload->notes[workload->note_count])
        return sp_fail_memory(error);
    workload->note_count++;
    return SP_OK;
}

sp_status sp_workload_omit(sp_workload *workload, const sp_omission *omission, sp_error *error) {
    struct sp_left_out *all = &workload->left_out;
    if (all->count < SP_OMISSIONS_NAMED) {
        SP_GROW(all->named, all->count, error);
        all->named[all->count] = *omission;
    }
    all->count++;
    all->flops[omission->precision] += omission->flops;
    return SP_OK;
}

static sp_status check_call(const sp_device_info *info, const sp_problem *problem,
                            sp_error *error) {
    if (!info->supports[problem->precision])
        return sp_fail(
            error, SP_BAD_INPUT,
            "the device does not support precision %s; 'switchpoint devices' lists those it "
            "has",
            sp_precision_names[problem->precision]);
    SP_TRY(sp_fault_check_tunable(problem, error));
    return sp_device_check_memory(info, problem, error);
}

static sp_status omit_call(sp_workload *workload, const sp_call *call, const char *reason,
                           sp_error *error) {
    sp_omission omission = {.precision = call->problem.precision, .flops = sp_call_flops(call)};
    sp_problem_label(&call->problem, true, omission.label);
    /* A reason that starts with the call's label would name it twice. */
    size_t length = strlen(omission.label);
    bool repeats = strncmp(reason, omission.label, length) == 0;
    sp_text_format(omission.reason, sizeof omission.reason, "%s%s", repeats ? "it" : "",
                   repeats ? reason + length : reason);
    return sp_workload_omit(workload, &omission, error);
}

sp_status sp_workload_fit(sp_workload *workload, const sp_device_info *info, unsigned precisions,
                          sp_error *error) {
    sp_error cause = {""};
    size_t kept = 0, fitting = 0;
    sp_index_free(&workload->index);
    for (size_t i = 0; i < workload->count; i++) {
        const sp_call *call = &workload->calls[i];
        bool wanted = precisions >> call->problem.precision & 1;
        if (wanted && check_call(info, &call->problem, &cause) != SP_OK) {
            SP_TRY(omit_call(workload, call, cause.message, error));
            continue;
        }
        fitting += wanted;
        workload->calls[kept++] = *call;
    }
    workload->count = kept;
    return fitting || !*cause.message ? SP_OK : sp_fail(error, SP_BAD_INPUT, "%s", cause.message);
}

sp_status sp_workload_keep_switching(sp_workload *workload, sp_error *error) {
    size_t kept = 0;
    sp_index_free(&workload->index);
    for (size_t i = 0; i < workload->count; i++) {
        const sp_call *call = &workload->calls[i];
        if (sp_routines[call->problem.routine].switches)
            workload->calls[kept++] = *call;
        else
            SP_TRY(omit_call(workload, call,
                             "it has one path only, and --kernel all tunes its kernels", error));
    }
    if (kept == 0 && workload->count)
        return sp_fail(error, SP_BAD_INPUT,
                       "%s in precision %s has one path only; add --kernel all to "
                       "tune its kernels",
                       sp_routine_names[workload->calls->problem.routine],
                       sp_precision_names[workload->calls->problem.precision]);
    workload->count = kept;
    return SP_OK;
}

bool sp_workload_switches(const sp_workload *workload, uint32_t precision) {
    for (size_t i = 0; i < workload->count; i++) {
        const sp_problem *problem = &workload->calls[i].problem;
        if (problem->precision == precision && sp_routines[problem->routine].switches)
            return true;
    }
    return false;
}

uint64_t sp_workload_hash(const sp_workload *workload) {
    uint64_t hash = SP_HASH_START;
    for (size_t i = 0; i < workload->count; i++) {
        const sp_call *call = &workload->calls[i];
        hash = sp_hash(sp_problem_hash(hash, &call->problem), &call->count, sizeof call->count);
    }
    return hash;
}

double sp_call_flops(const sp_call *call) {
    return sp_problem_flops(&call->problem) * (double)call->count;
}

static int heaviest_first(const void *a, const void *b) {
    double x = sp_call_flops(a), y = sp_call_flops(b);
    return x != y ? (x < y) - (x > y) : memcmp(a, b, sizeof(sp_problem));
}

void sp_workload_sort(sp_workload *workload) {
    sp_index_free(&workload->index);
    if (workload->count)
        qsort(workload->calls, workload->count, sizeof(sp_call), heaviest_first);
}

void sp_workload_free(sp_workload *workload) {
    sp_index_free(&workload->index);
    free(workload->calls);
    for (size_t i = 0; i < workload->note_count; i++)
        free(workload->notes[i]);
    free(workload->notes);
    free(workload->program);
    free(workload->left_out.named);
    *workload = (sp_workload){0};
}
