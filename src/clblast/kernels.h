/* CLBlast's tunable kernels. Each has a file in clblast/family, with the routines that launch it,
 * the values that a search tries, the rules that they must keep, and what CLBlast's tuner writes.
 */
#ifndef SP_CLBLAST_KERNELS_H
#define SP_CLBLAST_KERNELS_H

#include "clblast/parameters.h"
#include "clblast/path.h"

#define SP_XGEMM "Xgemm"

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

typedef struct sp_kernel {
    const char *name;                         /* for overriding */
    const char *family;                       /* in files and the database */
    const char *tuned;                        /* the name that CLBlast's tuner gives its results */
    sp_routine_set reaches[SP_CLBLAST_PATHS]; /* for each path, the routines that launch it */

    /* The parameters, sorted by name and ended by one without a name. A second list is another
     * algorithm under the same name, with the same parameters, and is searched by itself. */
    const sp_span *spans[SP_VARIANTS];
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
    uint32_t budget;  /* a search's evaluations at normal effort */
    double compile_s; /* of one candidate, roughly, from a cold kernel cache */
} sp_kernel;

/* The first SP_GEMM_KERNELS are those whose parameters decide how fast each path is. The kernel
 * that holds T comes next. */
enum {
    SP_XGEMM_INDEX = 0,
    SP_GEMM_KERNELS = 6,
    SP_SWITCH_INDEX = 6,
    SP_TRSV_INDEX = 7,
    SP_INVERT_INDEX = 8,
    SP_XGEMV_FAST_INDEX = 13,
    SP_KERNELS = 16
};
/* Bit sets of those kernels. */
enum { SP_GEMM_KERNEL_SET = (1 << SP_GEMM_KERNELS) - 1, SP_EVERY_KERNEL = (1 << SP_KERNELS) - 1 };

extern const sp_kernel *const sp_kernels[SP_KERNELS];
/* The kernel's place in that table, which is also its bit in a set of kernels. */
unsigned sp_kernel_index(const sp_kernel *kernel);
/* Returns NULL past the last parameter. */
static inline const char *sp_kernel_parameter(const sp_kernel *kernel, size_t number) {
    return kernel->spans[0][number].name;
}
/* By name or family, in any letter case; NULL if CLBlast has no such kernel. */
const sp_kernel *sp_kernel_find(const char *name);
/* The first of the kernel's parameters that is absent, or NULL. */
const char *sp_kernel_missing(const sp_kernel *kernel, const sp_parameters *parameters);
/* Only the parameters that CLBlast reads, since a database can list more for a kernel. */
sp_parameters sp_kernel_select(const sp_kernel *kernel, const sp_parameters *given);
/* The bit set of the kernels that the routines of a group compile. */
unsigned sp_kernels_of_group(int group);
/* The routines that launch it, leaving aside GEMM's GEMV path. */
sp_routine_set sp_kernel_routines(const sp_kernel *kernel);
/* The bit set of the kernels that the routine launches on that path. */
unsigned sp_kernels_reaching(uint32_t routine, int path);

/* The bit set of CLBlast's kernels that the settings have. */
unsigned sp_settings_kernels(const sp_settings *settings);
/* Leaves only the kernels in the bit set. */
void sp_settings_keep(sp_settings *settings, unsigned kernels);
/* Lists the names in a bit set, between commas. */
void sp_kernels_format(unsigned kernels, char *text, size_t size);

#endif
