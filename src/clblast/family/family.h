/* A family is one of CLBlast's tunable kernels: the values that a search tries, the rules that they
 * must keep, the calls that launch the kernel, and the file that CLBlast's tuner writes for it. */
#ifndef SP_CLBLAST_FAMILY_FAMILY_H
#define SP_CLBLAST_FAMILY_FAMILY_H

#include "clblast/kernels.h"
#include "workload/workload.h"

/* A size is above 0, a width is that of an OpenCL vector, a switch is 0 or 1, and a padding is any
 * number. */
typedef enum sp_parameter_kind { SP_SIZE, SP_WIDTH, SP_SWITCH, SP_PADDING } sp_parameter_kind;

/* The values of one parameter that a search tries: the powers of two in a range, and 0 if the range
 * starts there. */
typedef struct sp_span {
    const char *name;
    sp_parameter_kind kind;
    uint32_t on_gpu[2];
    uint32_t on_cpu[2];  /* all zeros for the same as on a GPU */
    const char *same_as; /* another parameter whose value it takes, or NULL */
} sp_span;

/* What a kernel with given parameters asks of the device and of a call. */
typedef struct sp_demands {
    double group[2]; /* work-items in each dimension of a work-group */
    double work[2];  /* elements that one work-item computes, in each dimension */
    double local;    /* elements of local memory */
    double block;    /* only sizes that are multiples of this launch it; 0 for any size */
} sp_demands;

enum { SP_VARIANTS = 2, SP_FAMILY_CALLS = 5, SP_FAMILY_FILES = 2 };

typedef struct sp_family {
    const char *kernel;
    /* Variants are different algorithms under one name, and each is searched by itself. */
    struct {
        const sp_span *spans; /* ends with one that has no name; NULL for no such variant */
    } variants[SP_VARIANTS];
    /* Configurations that a search on a CPU tries first, where CLBlast's tables say little about
     * CPUs. The list ends with NULL, and may be NULL. */
    const char *const *cpu_starts;
    const char *selector; /* the parameter that tells the variants apart, or NULL */
    /* Returns false with the first rule between the parameters that they break. May be NULL. */
    bool (*consistent)(const sp_parameters *parameters, char reason[SP_REASON_SIZE]);
    sp_demands (*demands)(const sp_parameters *parameters);
    const char *group_names[2];
    double most_work; /* a search gives a work-item no more elements, or compiling takes minutes */

    /* The calls that a search times, heaviest first. The first has CLBlast's own arguments. */
    sp_problem calls[SP_FAMILY_CALLS];
    bool direct;           /* those calls take the direct path */
    const char *arguments; /* CLBlast's, as in "m=1024 alpha" */
    struct sp_family_file {
        const char *stem;
        /* Where CLBlast tunes the parameters one by one: its name for the result, and which one. */
        const char *tuned, *parameter;
    } files[SP_FAMILY_FILES];
    uint32_t budget;  /* evaluations at normal effort */
    double compile_s; /* of one candidate, roughly, from a cold kernel cache */
} sp_family;

/* In the order of tuning: a kernel comes after those that its calls also launch. */
enum { SP_FAMILIES = 14 };
extern const sp_family *const sp_families[SP_FAMILIES];
extern const sp_family sp_family_copy, sp_family_pad, sp_family_transpose, sp_family_padtranspose,
    sp_family_xgemm, sp_family_xgemm_direct, sp_family_xgemv, sp_family_xgemv_fast,
    sp_family_xgemv_fast_rot, sp_family_xger, sp_family_xaxpy, sp_family_xdot, sp_family_invert,
    sp_family_xconvgemm;

/* By the kernel's name. It is NULL for T, TRSV's block and a user's own kernel. */
const sp_family *sp_family_find(const char *kernel);
/* Returns false past the last call. */
bool sp_family_call(const sp_family *family, size_t number, uint32_t precision, sp_problem *call);
sp_status sp_family_add_calls(const sp_family *family, uint32_t precision, sp_workload *calls,
                              sp_error *error);
/* Whether the parameters are in their ranges and consistent, whatever the device. */
bool sp_family_allows(const sp_family *family, const sp_parameters *parameters,
                      char reason[SP_REASON_SIZE]);

/* For the families themselves. */
#define sp_reject(reason, ...) (sp_text_format(reason, SP_REASON_SIZE, __VA_ARGS__), false)
/* Returns 0 for a parameter that is absent. */
double sp_value(const sp_parameters *parameters, const char *name);
/* In each rule, the first must be a multiple of the second times the third over the fourth. */
bool sp_multiples_hold(const sp_parameters *parameters, const char *const rules[][4], size_t count,
                       char reason[SP_REASON_SIZE]);

#endif
