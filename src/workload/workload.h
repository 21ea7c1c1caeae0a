/* The distinct calls of a program, with how often each is made. */
#ifndef SP_WORKLOAD_WORKLOAD_H
#define SP_WORKLOAD_WORKLOAD_H

#include "base/array.h"
#include "blas/problem.h"
#include "clblast/device.h"
#include "workload/program.h"

enum { SP_WORKLOAD_MAX = 250000, SP_OMISSIONS_NAMED = 1000 };

typedef struct sp_call {
    sp_problem problem;
    uint64_t count;
    double ms; /* of one call in the recorded program; 0 if that is not known */
} sp_call;

/* A call that was asked for and cannot be tuned. */
typedef struct sp_omission {
    size_t line;        /* in the file; 0 if it was the device that could not take the call */
    uint32_t precision; /* SP_PRECISIONS for one that CLBlast lacks */
    double flops;
    char label[SP_PROBLEM_TEXT], reason[256];
} sp_omission;

/* A zeroed struct is an empty workload. */
typedef struct sp_workload {
    sp_call *calls;
    size_t count;
    sp_index index;
    sp_program *program; /* if the calls were recorded from one; or NULL. It has no name. */
    /* Sentences on how its file was read. */
    char **notes;
    size_t note_count;
    struct sp_left_out {
        sp_omission *named; /* the first SP_OMISSIONS_NAMED */
        size_t count;
        double flops[SP_PRECISIONS + 1]; /* of all, by precision */
    } left_out;
} sp_workload;

sp_status sp_workload_add(sp_workload *workload, const sp_problem *problem, uint64_t count,
                          sp_error *error);
/* Puts the most flops first. Nothing can be added afterwards. */
void sp_workload_sort(sp_workload *workload);
sp_status sp_workload_note(sp_workload *workload, const char *text, sp_error *error);
sp_status sp_workload_omit(sp_workload *workload, const sp_omission *omission, sp_error *error);
/* Leaves out the calls that the device cannot run or CLBlast always computes wrongly, in a bit set
 * of precisions. Fails if that is all of them. Nothing can be added afterwards. */
sp_status sp_workload_fit(sp_workload *workload, const sp_device_info *info, unsigned precisions,
                          sp_error *error);
/* Leaves out the calls that have one path only. Fails if that is all of them. Nothing can be added
 * afterwards. */
sp_status sp_workload_keep_switching(sp_workload *workload, sp_error *error);
/* Whether any call in the precision has two paths. */
bool sp_workload_switches(const sp_workload *workload, uint32_t precision);
/* Identifies the calls, their counts and their order. */
uint64_t sp_workload_hash(const sp_workload *workload);
double sp_call_flops(const sp_call *call);
void sp_workload_free(sp_workload *workload);

#endif
